package report

import (
	"fmt"

	"github.com/fatih/color"

	"goal-lsp/internal/survey"
	"goal-lsp/internal/words"
)

const countedFilesShown = 20

// Statistics prints the findings of each criterion, and of the files that have the most. Name is as for [Screen.Check].
func (s *Screen) Statistics(counts survey.Statistics, name func(file string) string) {
	if counts.Findings == 0 {
		return
	}
	s.write(s.faint("FINDINGS    FILES  CRITERION") + "\n")
	for _, c := range counts.Criteria {
		id := s.paint(prose(c.ID), color.FgRed)
		if c.Optional {
			id = s.paint(prose(c.ID)+" (optional)", color.FgYellow)
		}
		s.write(fmt.Sprintf("%8s  %7s  %s\n", words.Number(c.Findings), words.Number(c.Files), id))
	}
	s.write("\n" + s.faint("FINDINGS  FILE") + "\n")
	for _, f := range counts.Files[:min(len(counts.Files), countedFilesShown)] {
		s.write(fmt.Sprintf("%8s  %s\n", words.Number(f.Findings), visible(name(f.File))))
	}
	if more := len(counts.Files) - countedFilesShown; more > 0 {
		s.write(s.faint(fmt.Sprintf("%8s  and %s, which --json lists", "", words.Count(more, "more file"))) + "\n")
	}
	s.write("\n")
}
