package findings

import (
	"strconv"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

// A line is one line of output, as plain text.
type line struct {
	text string
	// place is the first place in the project that text names; before and after are the text around it.
	place         place
	before, after string
	// foreign marks a line that starts with a place outside the project. The rest of it is in after.
	foreign bool
}

func (l *line) starts(prefix string) bool { return strings.HasPrefix(l.text, prefix) }

func (l *line) indented() bool { return l.starts(" ") || l.starts("\t") }

// remark is what the line says about its place.
func (l *line) remark() string {
	if message, ok := strings.CutPrefix(l.after, ": "); ok {
		return strings.TrimSpace(message)
	}
	return strings.TrimSpace(l.text)
}

// A pattern is a regular expression behind a cheap test, since every line meets dozens of them.
type pattern struct {
	prefix, part string
	*lazyregexp.Regexp
}

// starting is a pattern for lines that start with the literal prefix and go on as the expression rest says.
func starting(prefix, rest string) pattern {
	return pattern{prefix: prefix, Regexp: lazyregexp.New("^" + rest)}
}

// holding is a pattern that only a line which holds the literal part can match.
func holding(part, expression string) pattern {
	return pattern{part: part, Regexp: lazyregexp.New(expression)}
}

// groups gives the pattern's submatches in the line, or nil.
func (p *pattern) groups(l *line) []string {
	if !strings.HasPrefix(l.text, p.prefix) || p.part != "" && !strings.Contains(l.text, p.part) {
		return nil
	}
	return p.FindStringSubmatch(l.text[len(p.prefix):])
}

func (p *pattern) matches(l *line) bool { return p.groups(l) != nil }

func clip(text string, length int) string {
	return strings.ToValidUTF8(text[:min(len(text), length)], "")
}

// number reads digits that a pattern matched. A group that took no part in the match is 0, and a number that
// is too large is the largest that fits.
func number(digits string) int {
	n, _ := strconv.ParseInt(digits, 10, 32)
	return int(n)
}

var counted = lazyregexp.New(`(\d+) ([a-z]+)`)

// countsIn reads a summary such as "2 failed, 1 passed" into a count for each word.
func countsIn(summary string) map[string]int {
	counts := map[string]int{}
	for _, m := range counted.FindAllStringSubmatch(summary, -1) {
		counts[m[2]] += number(m[1])
	}
	return counts
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isWordByte(c byte) bool { return isDigit(c) || isLetter(c) || c == '_' }
