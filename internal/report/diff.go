package report

import (
	"strings"

	"github.com/fatih/color"

	"goal-lsp/internal/text"
)

// Diff prints the change from a file as saved to a clean text. What a pipe gets applies to that file with git apply.
func (s *Screen) Diff(name, saved, clean string) {
	patch := text.Unified(name, saved, text.SavedLike(saved, clean))
	if !s.terminal || patch == "" {
		s.write(patch)
		return
	}
	changes := hunks(patch)
	s.write("\n")
	for line := range strings.Lines(strings.TrimSuffix(patch, changes)) {
		s.write(s.paint(visible(line), color.Bold) + "\n")
	}
	s.patch(changes, "")
}

// hunks drops the two lines that name the file.
func hunks(patch string) string {
	if at := strings.Index(patch, "\n@@"); at >= 0 {
		return patch[at+1:]
	}
	return ""
}

func (s *Screen) patch(hunks, indent string) {
	colours := map[byte]color.Attribute{'+': color.FgGreen, '-': color.FgRed, '@': color.FgCyan}
	for line := range strings.Lines(hunks) {
		shown := visible(line)
		if colour, marked := colours[line[0]]; marked {
			shown = s.paint(shown, colour)
		}
		s.write(indent + shown + "\n")
	}
}
