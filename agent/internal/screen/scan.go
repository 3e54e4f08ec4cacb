package screen

import (
	"bytes"
	"strings"
	"unicode"
)

// A line is one line of a text, without its ending.
type line struct {
	number    int
	raw       string
	code      string // raw, with spaces over comments and quotes over literals
	comment   string // its comments with their delimiters, trimmed
	continued bool   // it starts inside a comment or a literal
}

func (l line) indent() string {
	return l.raw[:len(l.raw)-len(strings.TrimLeft(l.raw, " \t"))]
}

func (l line) folded() string { return strings.Join(strings.Fields(l.raw), " ") }
func (l line) hasText() bool  { return !isBlank(l.raw) }
func (l line) hasCode() bool  { return !isBlank(l.code) }
func (l line) hasWords() bool { return strings.ContainsFunc(l.raw, unicode.IsLetter) }

// isStatement reports whether the line's indentation says where it is nested.
func (l line) isStatement() bool { return l.hasCode() && !l.continued }

// scan tells code from comments and literals. It is no parser: where it is
// wrong it mostly takes code for a literal, which no screen objects to.
func scan(s string, lang *language) []line {
	code, comments := []byte(s), bytes.Repeat([]byte{' '}, len(s))
	for at := 0; at < len(s); {
		m := lang.tokens.FindStringSubmatchIndex(s[at:])
		if m == nil {
			break
		}
		start, end, cover := at+m[0], at+m[1], byte('"')
		switch {
		case m[2] >= 0:
			start = end - len(strings.TrimLeft(s[start:end], " \t\n"))
			copy(comments[start:], s[start:end])
			cover = ' '
		case m[4] >= 0:
			start, end = heredoc(s, end, s[at+m[4]:at+m[5]])
		case strings.ContainsRune("(,=:~!&|?", rune(s[start])):
			start++ // the operator that shows a slash to open a pattern
		}
		copy(code[start:], bytes.Repeat([]byte{cover}, end-start))
		at = end
	}

	var lines []line
	at := 0
	for raw := range strings.Lines(s) {
		raw = strings.TrimSuffix(raw, "\n")
		end := at + len(raw)
		lines = append(lines, line{
			number:    len(lines) + 1,
			raw:       raw,
			code:      string(code[at:end]),
			comment:   string(bytes.TrimSpace(comments[at:end])),
			continued: at > 0 && code[at-1] != '\n',
		})
		at = end + 1
	}
	return lines
}

// heredoc returns the span from the end of the line at opened to the end of the
// line that holds only name.
func heredoc(s string, opened int, name string) (start, end int) {
	rest, body, _ := strings.Cut(s[opened:], "\n")
	start = opened + len(rest)
	end = start
	for l := range strings.Lines(body) {
		if end += len(l); strings.TrimSpace(l) == name {
			break
		}
	}
	return start, end
}

// nesting is how many more brackets code opens than it closes.
func nesting(code string) (depth int) {
	for _, r := range code {
		switch r {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
	}
	return depth
}
