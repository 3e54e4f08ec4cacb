package source

import (
	"bytes"
	"strings"
	"unicode"
)

// A Line is one line of a text, without its ending.
type Line struct {
	Number    int // from 1
	Raw       string
	Code      string // Raw, byte for byte, with spaces over comments and quotes over literals
	Comment   string // its comments with their delimiters, trimmed
	Continued bool   // it starts inside a comment or a literal
}

// Indent returns the spaces and tabs that start the line.
func (l Line) Indent() string { return l.Raw[:len(l.Raw)-len(strings.TrimLeft(l.Raw, " \t"))] }

// HasText reports whether the line is not blank.
func (l Line) HasText() bool { return strings.TrimSpace(l.Raw) != "" }

// HasCode reports whether the line holds more than comments.
func (l Line) HasCode() bool { return strings.TrimSpace(l.Code) != "" }

// IsStatement reports whether the line's indentation says where it is nested.
func (l Line) IsStatement() bool { return l.HasCode() && !l.Continued }

// Words lists the names and numbers in the line's code.
func (l Line) Words() []string {
	return strings.FieldsFunc(l.Code, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Scan tells code from comments and literals. It is no parser: where it is
// wrong it mostly takes code for a literal.
func Scan(s string, lang Language) []Line {
	code, comments := []byte(s), bytes.Repeat([]byte{' '}, len(s))
	for at := 0; at < len(s); {
		m := syntaxes[lang].tokens.FindStringSubmatchIndex(s[at:])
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

	var lines []Line
	at := 0
	for raw := range strings.Lines(s) {
		raw = strings.TrimSuffix(raw, "\n")
		end := at + len(raw)
		lines = append(lines, Line{
			Number:    len(lines) + 1,
			Raw:       raw,
			Code:      string(code[at:end]),
			Comment:   string(bytes.TrimSpace(comments[at:end])),
			Continued: at > 0 && code[at-1] != '\n',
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

// Nesting is how many more brackets code opens than it closes.
func Nesting(code string) (depth int) {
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
