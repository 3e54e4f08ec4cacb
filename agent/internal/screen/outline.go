package screen

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
)

const modifiers = `(?:(?:export|default|async|pub(?:\([\w ]+\))?|public|private|protected|internal|static|final|abstract|unsafe|inline|override|data)\s+)*`

// The groups of these three patterns hold the name that is declared.
var (
	keywordDeclaration = lazyregexp.New(`^\s*` + modifiers +
		`(?:func \(\w* ?\*?([\w\[\], ]+)\) |(?:func|def|fun|(?:const )?fn|function\*?|class|module|type|struct|enum|interface|trait|impl(?:<[^>]*>)?)\s+(?:self\.)?)([\pL_$][\pL\d_$]*)`)
	bareFunction = lazyregexp.New(`^\s*(?:[\w<>\[\]:,*&]+\s+)*[*&]*([\w:~$-]+)\s*\((?:[^;]*\)[^;=()]*\{.*|[^;()]*[,)]?)\s*$`)
	variable     = lazyregexp.New(`^(?:` + modifiers + `(?:const|let|var|static|readonly|#define)\s+(?:\w+\s+)??(\w+)\s*(?:[=:;(]|\S+\s*(?:=|$))|(\w+)\s*(?::[^=]+)?=[^=])|` +
		`^\s*(?:private|static)\b[^=(]*\b(\w+)\s*[=;]`)

	controlWord = lazyregexp.New(`^\s*(?:if|else|for|foreach|while|do|switch|case|catch|try|return|throw|new|await|with|using|synchronized|delete|goto)\b`)
	importLine  = lazyregexp.New(`^\s*(?:import\b|from \S+ import\b|(?:pub )?use |extern crate |#\s*include\b|using [\w. =:]+;|` +
		`require(?:_relative)?[ (]"|(?:source|\.) +["$./\w]|(?:const|let|var) [^=]+= require\()`)
	closesBlock = lazyregexp.New(`^\s*(?:[)\]{}]|(?:end|rescue|ensure|where)\b)`)
)

// declared returns the function or type that lines[i] declares, or "".
func declared(lines []line, i int, lang *language) string {
	l := lines[i]
	if !lang.program || !l.isStatement() {
		return ""
	}
	if m := keywordDeclaration.FindStringSubmatch(l.code); m != nil {
		return strings.TrimPrefix(m[1]+"."+m[2], ".")
	}
	if lang == golang || lang == python || lang == ruby || lang == rust || controlWord.MatchString(l.code) {
		return ""
	}
	m := bareFunction.FindStringSubmatch(l.code)
	if m == nil || strings.Contains(l.code, "function") {
		return ""
	}
	// Without its brace or a type, the line may as well be a call.
	head, _, _ := strings.Cut(l.code, "(")
	typed := lang != javascript && len(strings.Fields(head)) > 1
	if typed || strings.Contains(l.code, "{") || i+1 < len(lines) && strings.TrimSpace(lines[i+1].code) == "{" {
		return m[1]
	}
	return ""
}

// defined is declared, and also takes in constants and variables outside functions.
func defined(lines []line, i int, lang *language) string {
	if name := declared(lines, i, lang); name != "" || !lang.program || !lines[i].isStatement() {
		return name
	}
	if code := strings.TrimRight(lines[i].code, " "); (code == "const (" || code == "var (") && i+1 < len(lines) {
		return lines[i+1].folded()
	}
	if m := variable.FindStringSubmatch(lines[i].code); m != nil {
		return strings.Join(m[1:], "")
	}
	return ""
}

// names returns what name gives for each line, in order.
func names(lines []line, lang *language, name func([]line, int, *language) string) []string {
	var found []string
	for i := range lines {
		if n := name(lines, i, lang); n != "" {
			found = append(found, n)
		}
	}
	return found
}

// blockEnd returns the index after the block that lines[i] opens. No line is blank.
func blockEnd(lines []line, i int) int {
	depth, end := len(lines[i].indent()), i+1
	for ; end < len(lines); end++ {
		l := lines[end]
		if d := len(l.indent()); !l.continued && (d < depth || d == depth && !closesBlock.MatchString(l.code)) {
			break
		}
	}
	return end
}

// withoutImports drops the imports, however many lines they take, and blank lines.
func withoutImports(lines []line, lang *language) []line {
	depth := 0
	return filter(lines, func(l line) bool {
		if depth > 0 || lang.program && importLine.MatchString(l.code) {
			depth += nesting(l.code)
			return false
		}
		return l.hasText()
	})
}

func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
