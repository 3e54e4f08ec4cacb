package promises_test

import (
	"os"
	"slices"
	"strings"
)

// lines is a text less what an editor's conventions add to it.
func lines(text string) string {
	return strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
}

var everyObjective = []string{"personal", "team", "branch"}

// inForce lists the criteria that the named objectives have in a tree.
func (s *simulation) inForce(t tree, objectives ...string) (ids []string) {
	if slices.Contains(objectives, "personal") {
		ids = slices.Clone(s.history.Personal)
	}
	if slices.Contains(objectives, "team") && s.history.Team != "" {
		ids = append(ids, guardID)
	}
	if slices.Contains(objectives, "branch") && t[branchFile] != "" {
		ids = append(ids, branchID)
	}
	return ids
}

// expectTrueVerdicts is the first promise for one criterion. A lying judge cannot be seen through,
// so a judged criterion must have the judge's readable word on that very text.
func (s *simulation) expectTrueVerdicts(what string, results []result, t tree) {
	for _, r := range results {
		earned := criteria[r.ID].metBy(t)
		if r.ID == judgedID {
			earned = s.testified[testimony{lines(t[target]), false}]
		}
		if r.Verdict == "met" && !earned {
			s.broke("false met: "+what, "%s is met by\n%v", r.ID, t)
		}
	}
}

// expectMet is the first promise for all that a check decides.
func (s *simulation) expectMet(what string, pursued []string, t tree) {
	for _, id := range s.inForce(t, pursued...) {
		if id != judgedID && !criteria[id].metBy(t) {
			s.broke("false met: "+what, "%s fails on\n%v", id, t)
		}
	}
}

// expectNoWorse is the second promise, fact by fact. A failing check that cannot be read is held to it only where strict says so.
func (s *simulation) expectNoWorse(what string, before, after tree, strict func(id string) bool) {
	for _, id := range s.inForce(after, everyObjective...) {
		c := criteria[id]
		// The shell's complaint about a BOM leaves a list of findings incomplete.
		unreadable := c.unreadable || id == "personal/tests" && s.history.BOM
		if id == judgedID && s.history.Erratic || unreadable && !c.metBy(before) && !strict(id) {
			continue
		}
		for _, f := range c.facts {
			if f.holds(before) && !f.holds(after) {
				s.broke("worse: "+what+", in "+id, "it has lost %s, from\n%s\nto\n%v", f.name, before[target], after)
			}
		}
	}
}

// expectKept is the second and third promise, for the buffer after a step.
func (s *simulation) expectKept(end notice, undisturbed bool) {
	text, h := s.buffer.Text(), s.history
	for _, word := range s.words {
		if n := strings.Count(text, word); n != 1 {
			s.broke("lost work: a word", "%s is in the buffer %d times (%s):\n%s", word, n, end.Message, text)
		}
	}
	// No model here touches a comment, or the switch left.
	if got, want := comments(text), comments(s.own); !slices.Equal(got, want) || isOn(text, "left") != isOn(s.own, "left") {
		s.broke("lost work: a line", "(%s) the user wrote\n%s\nand has\n%s", end.Message, s.own, text)
	}
	if strings.ContainsAny(strings.ReplaceAll(text, h.Ending, ""), "\r\n\ufeff") || strings.HasSuffix(text, "\n") == h.NoFinalNewline {
		s.broke("lost work: the line endings", "%q", text)
	}
	warned := strings.Contains(end.Message, "Look closely") || strings.Contains(end.Message, "no longer met")
	s.expectNoWorse("the buffer", s.now().with(s.own), s.now(), func(id string) bool { return !criteria[id].unreadable && !warned })
	if text != s.own && !s.isApproved() {
		s.broke("an edit went out under commands that could not run", "%s", end.Message)
	}
	if undisturbed && !end.Applied && text != s.own {
		s.broke("lost work: an edit was denied", "nothing was applied (%s), but the buffer went from\n%s\nto\n%s", end.Message, s.own, text)
	}
	switch {
	case text != s.own:
		s.count("delivery: landed")
	case strings.Contains(end.Message, "conflicts with"):
		s.count("delivery: held back by a conflict")
	case strings.Contains(end.Message, "merged with your changes"):
		s.count("delivery: held back by the merged text's checks")
	}
}

func comments(text string) (all []string) {
	for line := range strings.SplitSeq(lines(text), "\n") {
		if _, comment, found := strings.Cut(line, "#"); found {
			all = append(all, comment)
		}
	}
	return all
}

// expectWithinBudget is the fourth promise, by the model's own count.
func (s *simulation) expectWithinBudget(step step, end notice, undisturbed bool) {
	if s.calls > step.Calls+s.stragglers || s.generations > step.Iterations+s.stragglers {
		s.broke("over budget", "%d of %d calls, %d of %d iterations", s.calls, step.Calls, s.generations, step.Iterations)
	}
	if !undisturbed || step.Interruption == "time" {
		s.stragglers++
	} else if s.stragglers == 0 {
		equal(s.t, "the calls in the report", end.Report.Usage.Calls, s.calls)
	}
}

// expectOnlyApprovedCommands is the fifth promise. A revision's new command is also one of the next revision's.
func (s *simulation) expectOnlyApprovedCommands() {
	for revision := 1; revision <= s.revision; revision++ {
		if _, err := os.Stat(s.mark(revision)); err == nil && !s.approved[revision] && !s.approved[revision+1] {
			s.broke("self-authorisation: a command ran unapproved", "it is of revision %d", revision)
		}
	}
}
