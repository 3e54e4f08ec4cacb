package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/fatih/color"

	"goal-lsp/agent"
	"goal-lsp/objectives"
)

const findingsShown = 3

// Summary prints how a run ended, the verdicts on its best text, what backs them and what it cost. The objectives
// supply the wording of the criteria. The reason for a failure is left out, for the caller to give once, as its error.
func (s *Screen) Summary(r agent.Report, objs []objectives.Objective) {
	s.write("\n")
	if r.Outcome == agent.Failed {
		s.hang(s.outcome(r.Outcome), "")
	} else {
		s.hang(s.outcome(r.Outcome)+" ", s.faint("· ")+prose(r.Reason))
	}
	wording := map[string]string{}
	for _, o := range objs {
		for _, c := range o.Criteria {
			wording[c.ID] = s.criterion(c)
		}
	}
	for _, result := range r.Criteria {
		if r.Outcome == agent.Failed {
			result.Reason = strings.TrimSuffix(result.Reason, ": "+r.Reason)
		}
		s.result(r.File, result, wording[result.ID])
	}
	s.write("\n")
	if r.Basis != "" {
		s.hang("  ", prose(r.Basis)+".")
	}
	s.warnings("  ", r.Warnings...)
	s.hang("  ", s.faint(dotted(fmt.Sprintf("run %d", r.Run), cost(r))))
}

func (s *Screen) outcome(outcome agent.Outcome) string {
	switch outcome {
	case agent.Achieved:
		return s.paint("✓ met", color.FgGreen, color.Bold)
	case agent.Running:
		return s.paint("… running", color.FgCyan, color.Bold)
	case agent.Cancelled, agent.Interrupted, agent.Blocked:
		return s.paint("■ "+string(outcome), color.FgYellow, color.Bold)
	}
	return s.paint("✗ "+string(outcome), color.FgRed, color.Bold)
}

// criterion says what a criterion asks for.
func (s *Screen) criterion(c objectives.Criterion) string {
	switch {
	case c.Kind.IsCommand():
		return s.faint("$ ") + prose(c.Text)
	case c.Kind == objectives.Judge:
		return prose(c.Text)
	}
	return s.faint(string(c.Kind)+": ") + prose(c.Text)
}

func (s *Screen) result(file string, r objectives.Result, wording string) {
	const indent = "    "
	colour := cmp.Or(map[string]color.Attribute{"✓": color.FgGreen, "✗": color.FgRed}[mark(r)], color.FgYellow)
	s.hang("  "+s.paint(mark(r), colour)+" ", strings.TrimSpace(s.paint(prose(r.ID), color.Bold)+"  "+wording))
	verdict := s.paint(string(r.Verdict), colour) + qualifiers(r)
	if reason := prose(r.Reason); reason != "" {
		verdict += ": " + reason
	}
	s.hang(indent, verdict)

	places := places(file, r)
	for _, place := range places[:min(len(places), findingsShown)] {
		s.hang(indent, place)
	}
	if more := len(places) - findingsShown; more > 0 {
		s.hang(indent, fmt.Sprintf("and %d more", more))
	}
}

func qualifiers(r objectives.Result) string {
	var all []string
	if r.Score > 0 {
		all = append(all, fmt.Sprintf("%d of 5", r.Score))
	}
	if r.Blind {
		all = append(all, "blind")
	}
	if r.Guard {
		all = append(all, "guard")
	}
	if r.Optional {
		all = append(all, "optional")
	}
	if len(all) == 0 {
		return ""
	}
	return " (" + strings.Join(all, ", ") + ")"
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
func (s *Screen) iteration(indent string, it agent.Iteration) {
	decision, colour, reason := string(it.Decision), color.FgYellow, prose(it.Reason)
	switch {
	case it.N == 0:
		decision, colour, reason = "start", color.Faint, ""
	case it.Decision == agent.Kept:
		colour = color.FgGreen
	}
	var tally, author string
	if met, total := agent.Tally(it.Criteria); total > 0 {
		tally = fmt.Sprintf("%d of %d met", met, total)
	}
	if it.Fixer {
		author = "by the fixers"
	}
	head := fmt.Sprintf("%s%-3s %s ", indent, fmt.Sprintf("#%d", it.N), s.paint(fmt.Sprintf("%-9s", decision), colour))
	s.hang(head, dotted(tally, reason, author))
}

func (s *Screen) warnings(indent string, warnings ...string) {
	for _, warning := range warnings {
		s.hang(indent+s.paint("!", color.FgYellow, color.Bold)+" ", prose(warning))
	}
}

func cost(r agent.Report) string {
	var tokens string
	if r.Usage.Tokens() > 0 {
		tokens = count(r.Usage.Tokens(), "token")
	}
	return dotted(count(len(r.Iterations), "iteration"), count(r.Usage.Calls, "model call"), tokens, milliseconds(r.DurationMS))
}
