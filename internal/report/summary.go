package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/fatih/color"

	"goal-lsp/agent"
	"goal-lsp/internal/words"
	"goal-lsp/objectives"
)

const findingsShown = 3

// Summary prints how a run ended, the verdicts on its best text, what backs them and what it cost. The objectives
// supply the wording of the criteria. The reason for a failure is left out, for the caller to give once, as its error.
func (s *Screen) Summary(r agent.Report, objs []objectives.Objective) {
	w := wording(objs)
	s.write("\n")
	if why := w.ending(r); r.Outcome == agent.Failed || why == "" {
		s.hang(s.outcome(r), "")
	} else {
		s.hang(s.outcome(r)+" ", s.faint("· ")+why)
	}
	for _, result := range r.Criteria {
		if r.Outcome == agent.Failed {
			result.Reason = strings.TrimSuffix(result.Reason, ": "+r.Reason)
		}
		s.result(r.File, result, w)
	}
	s.write("\n")
	if isWide(r) && len(r.Files) > 0 {
		s.Files("  ", r.Files)
		s.write("\n")
	}
	if r.Basis != "" {
		s.hang("  ", w.sentence(r.Basis)+".")
	}
	if r.Strength != nil {
		s.hang("  ", words.Strength(*r.Strength))
		for _, place := range places(r.File, objectives.Result{Findings: r.Strength.Survivors}) {
			s.hang("    ", place)
		}
	}
	s.warnings("  ", w.sentences(r.Warnings)...)
	s.hang("  ", s.faint(dotted(fmt.Sprintf("run %d", r.Run), cost(r))))
}

func (s *Screen) outcome(r agent.Report) string {
	switch title := words.Outcome(r); r.Outcome {
	case agent.Achieved:
		return s.paint("✓ "+title, color.FgGreen, color.Bold)
	case agent.Running:
		return s.paint("… "+title, color.FgCyan, color.Bold)
	case agent.Cancelled, agent.Interrupted, agent.Blocked:
		return s.paint("■ "+title, color.FgYellow, color.Bold)
	default:
		return s.paint("✗ "+title, color.FgRed, color.Bold)
	}
}

func (s *Screen) result(file string, r objectives.Result, w wording) {
	const indent = "    "
	colour := cmp.Or(map[string]color.Attribute{"✓": color.FgGreen, "✗": color.FgRed}[mark(r)], color.FgYellow)
	s.hang("  "+s.paint(mark(r), colour)+" ", w.heading(r.ID))
	short, why := w.verdict(r)
	s.hang(indent, s.paint(short, colour)+why)

	places := places(file, r)
	for _, place := range places[:min(len(places), findingsShown)] {
		s.hang(indent, place)
	}
	if more := len(places) - findingsShown; more > 0 {
		s.hang(indent, fmt.Sprintf("and %d more", more))
	}
}

// places lists the findings that have a line, less the words that the reason has already given.
func places(file string, r objectives.Result) []string {
	var all []string
	for _, f := range r.Findings {
		if f.File == "" {
			f.File = file
		}
		switch {
		case f.Line == 0:
		case strings.Contains(r.Reason, f.Message):
			all = append(all, prose(fmt.Sprintf("at %s:%d", f.File, f.Line)))
		default:
			all = append(all, prose(fmt.Sprintf("at %s:%d: %s", f.File, f.Line, f.Message)))
		}
	}
	return all
}

// iteration prints a candidate's line: its number, what became of it and why.
func (s *Screen) iteration(indent string, it agent.Iteration, w wording) {
	decision, colour, reason := string(it.Decision), color.FgYellow, prose(words.Iteration(it, w))
	switch {
	case it.N == 0:
		decision, colour, reason = "start", color.Faint, ""
	case it.Decision == agent.Kept:
		colour = color.FgGreen
	}
	tally := words.Tally(it.Criteria)
	if it.Decision == agent.Discarded && tally == "met" {
		tally = "" // It lost on something else, which the reason names.
	}
	var author string
	if it.Fixer {
		author = "by the fixers"
	} else if it.Escalated {
		author = "escalated"
	}
	if len(it.Afresh) > 0 {
		author = strings.TrimSpace(author + " afresh: " + strings.Join(it.Afresh, ", "))
	}
	head := fmt.Sprintf("%s%-3s %s ", indent, fmt.Sprintf("#%d", it.N), s.paint(fmt.Sprintf("%-9s", decision), colour))
	s.hang(head, dotted(tally, reason, author, s.faint(prose(words.Changes(it.Files)))))
}

func (s *Screen) warnings(indent string, warnings ...string) {
	for _, warning := range warnings {
		s.hang(indent+s.paint("!", color.FgYellow, color.Bold)+" ", prose(warning))
	}
}

func cost(r agent.Report) string {
	var attempts, tokens string
	if !r.IsBatch {
		attempts = words.Count(len(r.Iterations), "attempt")
	}
	if r.Usage.Tokens() > 0 {
		tokens = words.Count(r.Usage.Tokens(), "token")
	}
	return dotted(attempts, words.Count(r.Usage.Calls, "model call"), tokens, milliseconds(r.DurationMS))
}
