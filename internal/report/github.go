package report

import (
	"fmt"
	"strings"

	"goal-lsp/internal/survey"
)

// The escapes of GitHub Actions' workflow commands, without which a name or a message could start a command of its own.
var (
	githubData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub prints the report as annotations for GitHub Actions. It shows only the first few, so errors come first.
func (s *Screen) GitHub(r survey.Report) {
	for _, m := range r.Mistakes {
		s.annotate("error", m.Path, m.Line, "Mistake in an objective", m.Message)
	}
	for _, fault := range r.Faults {
		s.annotate("error", "", 0, "goal-lsp", fault)
	}
	problems := r.Problems()
	for _, fails := range []bool{true, false} {
		for _, p := range problems {
			if p.Fails == fails {
				s.annotate(level(p), p.File, max(1, p.Line), p.ID, messageWithOutput(p))
			}
		}
	}
	for _, w := range r.ObjectiveWarnings {
		s.annotate("warning", w.Path, w.Line, "Warning about an objective", w.Message)
	}
	for _, file := range skippedFiles(r) {
		s.annotate("notice", file.Path, 1, "Skipped", file.Skipped)
	}
}

// level is the word for a problem's weight, on which GitHub and SARIF agree.
func level(p survey.Problem) string {
	if p.Fails {
		return "error"
	}
	return "warning"
}

func (s *Screen) annotate(level, file string, line int, title, message string) {
	var place string
	if file != "" {
		place = fmt.Sprintf("file=%s,line=%d,", githubProperty.Replace(file), line)
	}
	s.Text(fmt.Sprintf("::%s %stitle=%s::%s\n", level, place, githubProperty.Replace(title), githubData.Replace(message)))
}
