package report

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"

	"goal-lsp/agent"
	"goal-lsp/internal/text"
	"goal-lsp/internal/words"
	"goal-lsp/objectives"
)

const (
	whenLayout  = "2006-01-02 15:04"
	reviewShown = 300
)

// ObjectivesOf returns the objectives that a run had, which give its criteria their words.
type ObjectivesOf func(run int64) []objectives.Objective

// Runs prints a table with a line for each run.
func (s *Screen) Runs(runs []agent.Report) {
	rows := [][]string{{s.faint("RUN"), s.faint("STARTED"), s.faint("OUTCOME"), s.faint("FILE"), s.faint("SPENT")}}
	for _, r := range runs {
		rows = append(rows, []string{fmt.Sprint(r.Run), when(r), s.outcome(r), visible(words.Subject(r)), cost(r)})
	}
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	for _, row := range rows {
		var head strings.Builder
		last := len(row) - 1
		for i, cell := range row[:last] {
			head.WriteString(cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2))
		}
		s.hang(head.String(), row[last])
	}
}

// History prints each run with its iterations, their decisions and the reasons for them.
func (s *Screen) History(runs []agent.Report, objectivesOf ObjectivesOf) {
	for i, r := range runs {
		w := wording(objectivesOf(r.Run))
		if i > 0 {
			s.write("\n")
		}
		s.hang(s.paint(fmt.Sprintf("run %d", r.Run), color.Bold)+"  ", dotted(s.outcome(r), w.ending(r)))
		if r.IsBatch {
			s.hang("  ", s.faint(dotted(when(r), cost(r))))
			continue
		}
		s.iteration("  ", agent.Iteration{Criteria: r.Start}, w)
		for _, it := range r.Iterations {
			const underReason = "                "
			s.iteration("  ", it, w)
			if it.Review != "" {
				s.hang(underReason, s.faint("review: ")+text.OneLine(prose(it.Review), reviewShown))
			}
			s.warnings(underReason, w.sentences(it.Flags)...)
		}
		if isWide(r) {
			s.Files("  ", r.Files)
		}
		if r.Basis != "" {
			s.hang("  ", w.sentence(r.Basis)+".")
		}
		var last string
		if r.Last > r.Best {
			last = fmt.Sprintf("shown: last #%d", r.Last)
		}
		s.hang("  ", s.faint(dotted(when(r), fmt.Sprintf("best #%d", r.Best), last, cost(r))))
	}
}

func when(r agent.Report) string { return r.StartedAt.Local().Format(whenLayout) }
