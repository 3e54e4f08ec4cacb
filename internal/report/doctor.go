package report

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"goal-lsp/internal/runner"
)

// Doctor prints what each self-check found, with its mend below it.
func (s *Screen) Doctor(checks []runner.Diagnosis) {
	widest := 0
	for _, check := range checks {
		widest = max(widest, len(check.Name))
	}
	indent := strings.Repeat(" ", widest+4)
	for _, check := range checks {
		mark := s.paint("✓", color.FgGreen)
		switch check.Status {
		case runner.Warn:
			mark = s.paint("!", color.FgYellow, color.Bold)
		case runner.Fail:
			mark = s.paint("✗", color.FgRed, color.Bold)
		}
		head := mark + " " + s.paint(fmt.Sprintf("%-*s", widest, check.Name), color.Bold) + "  "
		for line := range strings.Lines(check.Detail) {
			s.hang(head, visible(line))
			head = indent
		}
		if check.Mend != "" {
			s.hang(indent+s.faint("mend: "), visible(check.Mend))
		}
	}
}
