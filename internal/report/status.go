package report

import (
	"cmp"
	"fmt"

	"github.com/fatih/color"

	"goal-lsp/agent"
	"goal-lsp/internal/words"
	"goal-lsp/objectives"
)

// A Status is where a file stands.
type Status struct {
	// File is empty for the project as a whole.
	File       string
	Objectives []Standing
	Notes      []string
	// LastRun may be nil.
	LastRun *agent.Report
	// LastObjectives are those that the last run had.
	LastObjectives []objectives.Objective
	// Obstacles are what would keep a run from starting.
	Obstacles []string
}

// A Standing is where one objective stands on a file.
type Standing struct {
	Objective objectives.Objective
	// State and its Reason, and the counters, belong to a personal objective.
	State, Reason string
	Iterations    int
	ActiveMS      int64
	// Why says why the objective applies, and Pursued tells what a plain run pursues from what it guards.
	Why     string
	Pursued bool
}

// Status prints which objectives apply to a file and why, and how its last run went.
func (s *Screen) Status(status Status) {
	s.write(s.paint(visible(cmp.Or(status.File, "The project (runs with no FILE)")), color.Bold, color.Underline) + "\n")
	if len(status.Objectives) == 0 && status.File != "" {
		s.hang("  ", "No objective applies.")
	}
	for _, standing := range status.Objectives {
		s.standing(standing)
	}
	for _, note := range status.Notes {
		s.hang("  "+s.faint("note: "), prose(note))
	}
	if r := status.LastRun; r != nil {
		s.hang("  "+s.faint("last: "), dotted(fmt.Sprintf("run %d", r.Run), when(*r), s.outcome(*r), wording(status.LastObjectives).ending(*r)))
		if !r.IsBatch && (isWide(*r) || status.File == "") {
			s.Files("    ", r.Files)
		}
	}
	s.warnings("  ", status.Obstacles...)
}

func (s *Screen) standing(standing Standing) {
	const indent = "    "
	o, role := standing.Objective, ""
	w := wording{o}
	if !standing.Pursued && o.Name != objectives.Personal {
		role = mustHold
	}
	var lines string
	if o.Lines.Start > 0 {
		lines = fmt.Sprintf("lines %d-%d", o.Lines.Start, o.Lines.End)
	}
	s.hang("  "+s.paint(prose(words.Title(o)), color.Bold)+"  ", dotted(role, prose(standing.Why), lines))
	if o.Name == objectives.Personal {
		state := s.paint(standing.State, color.FgCyan)
		if standing.Reason != "" {
			state += " (" + w.sentence(standing.Reason) + ")"
		}
		s.hang(indent, dotted(state, words.Count(standing.Iterations, "attempt")+" used", milliseconds(standing.ActiveMS)))
	}
	for _, c := range o.Criteria {
		if heading := w.heading(c.ID); len(o.Criteria) > 1 || heading != words.Title(o) {
			s.hang(indent+s.faint("- "), heading)
		}
	}
}
