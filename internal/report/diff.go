package report

import (
	"strings"

	"github.com/fatih/color"

	"goal-lsp/internal/text"
)

// Diff prints the change from a file as saved to a clean text. What a pipe gets applies to that file with git apply.
func (s *Screen) Diff(name, saved, clean string) {
	patch := text.Unified(name, saved, text.Like(saved, clean))
	if !s.terminal || patch == "" {
		s.write(patch)
		return
	}
	const headerLines = 2
	s.write("\n")
	for i, line := range text.Lines(patch) {
		line = visible(line)
		switch {
		case i < headerLines:
			line = s.paint(line, color.Bold)
		case strings.HasPrefix(line, "@"):
			line = s.paint(line, color.FgCyan)
		case strings.HasPrefix(line, "+"):
			line = s.paint(line, color.FgGreen)
		case strings.HasPrefix(line, "-"):
			line = s.paint(line, color.FgRed)
		}
		s.write(line + "\n")
	}
}
