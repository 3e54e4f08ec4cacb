package locate

import (
	"iter"
	"strings"
	"unicode"
)

func isNameByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c >= 0x80
}

// identifiers yields each name in a text, after its offset.
func identifiers(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i := 0; i < len(s); i++ {
			start := i
			for i < len(s) && isNameByte(s[i]) {
				i++
			}
			if i > start && s[start] > '9' && !yield(start, s[start:i]) {
				return
			}
		}
	}
}

func holdsName(s, name string) bool {
	if strings.Contains(s, name) {
		for _, held := range identifiers(s) {
			if held == name {
				return true
			}
		}
	}
	return false
}

// nameParts splits parseHTTPHeader or parse_http_header into its words, in lower case.
func nameParts(name string) []string {
	var parts []string
	isLower := func(i int) bool { return i < len(name) && name[i] >= 'a' && name[i] <= 'z' }
	start := 0
	for i := 0; i <= len(name); i++ {
		isBreak := i == len(name) || name[i] == '_'
		if isBreak || i > start && name[i] >= 'A' && name[i] <= 'Z' && (isLower(i-1) || isLower(i+1)) {
			if i > start {
				parts = append(parts, strings.ToLower(name[start:i]))
			}
			if start = i; isBreak {
				start++
			}
		}
	}
	return parts
}

// termsOf returns what a name is matched by: its words without their endings, and itself if it has several.
func termsOf(name string) []string {
	parts := nameParts(name)
	var terms []string
	if len(parts) > 1 {
		terms = append(terms, strings.Join(parts, "_"))
	}
	for _, part := range parts {
		if len(part) > 1 && !isFiller(part) {
			terms = append(terms, stem(part))
		}
	}
	return terms
}

func stem(word string) string {
	for _, ending := range []string{"ing", "ed", "s", "e"} {
		if len(word) >= len(ending)+3 {
			word = strings.TrimSuffix(word, ending)
		}
	}
	return word
}

// isFiller reports whether a word in lower case is common in any code, test or sentence, whatever its subject.
func isFiller(word string) bool {
	switch word {
	case "a", "an", "the", "to", "of", "in", "is", "it", "be", "and", "or", "not", "for", "with", "when", "that", "this", "as", "if", "on",
		"should", "must", "does", "test", "tests", "expect", "expected", "assert", "want", "got", "fail", "failed", "pass", "make",
		"def", "func", "function", "return", "self", "const", "let", "var", "do", "end":
		return true
	}
	return false
}

// looksLikeCode reports whether the name at an offset of a sentence is written as code, and not as a plain word.
func looksLikeCode(sentence string, at int, name string) bool {
	after := sentence[at+len(name):]
	return strings.Contains(name, "_") || strings.ContainsFunc(name[1:], unicode.IsUpper) && strings.ContainsFunc(name, unicode.IsLower) ||
		strings.HasPrefix(after, "(") || strings.HasPrefix(after, "`")
}
