package reply

import "strings"

// A fence is a line that opens or closes a Markdown code block.
type fence struct {
	indent, run string
	language    string // in lower case; a closing fence has none
}

func parseFence(line string) (fence, bool) {
	indent := indentOf(line)
	rest := line[len(indent):]
	if !strings.HasPrefix(rest, "```") && !strings.HasPrefix(rest, "~~~") {
		return fence{}, false
	}
	info := strings.TrimLeft(rest, rest[:1])
	language, _, _ := strings.Cut(strings.TrimSpace(info), " ")
	return fence{indent, rest[:len(rest)-len(info)], strings.ToLower(language)}, !strings.Contains(info, "`")
}

// rival parses line as a fence that could be confused with f's own: it is as
// long and is indented no further.
func (f fence) rival(line string) (fence, bool) {
	other, ok := parseFence(line)
	return other, ok && strings.HasPrefix(other.run, f.run) && len(other.indent) <= len(f.indent)
}

// fenceState follows the code blocks of a Markdown text, line by line.
type fenceState struct {
	open   fence
	inside bool
}

// step reports whether a block is open after line.
func (s *fenceState) step(line string) bool {
	if !s.inside {
		s.open, s.inside = parseFence(line)
	} else if f, ok := s.open.rival(line); ok && f.language == "" {
		s.inside = false
	}
	return s.inside
}

// balanced reports whether lines close every block that they open with a rival of outer.
func balanced(lines []string, outer fence) bool {
	var state fenceState
	for _, line := range lines {
		if _, ok := outer.rival(line); ok {
			state.step(line)
		}
	}
	return !state.inside
}

func indentOf(line string) string {
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }
