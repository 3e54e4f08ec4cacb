package text

import "strings"

// PasteDamage names what pasting has left in a line of YAML, counted from 1, and how to mend it. It is "" if there is none.
// A parser's own error does not name these characters, and an editor does not show them all.
func PasteDamage(source string, line int) string {
	lines := Lines(Clean(source))
	if line < 1 || line > len(lines) {
		return ""
	}
	switch found := lines[line-1]; {
	case strings.HasPrefix(strings.TrimLeft(found, " "), "\t"):
		return "this line is indented with a tab; use spaces"
	case strings.HasPrefix(found, "```"):
		return "this line is a Markdown fence; remove it"
	case strings.Contains(strings.Join(lines[max(0, line-2):line], ""), "\u00a0"):
		return "this line or the one above holds a no-break space; type a plain one"
	}
	return ""
}
