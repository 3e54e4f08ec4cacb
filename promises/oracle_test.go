package promises_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
)

// lines is a text less what an editor's conventions add to it.
func lines(text string) string {
	return strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
}

// inForce lists the criteria of the named objectives.
func (s *simulation) inForce(objectives ...string) (ids []string) {
	if slices.Contains(objectives, "personal") {
		ids = slices.Clone(s.history.Personal)
	}
	if slices.Contains(objectives, "team") && s.history.Team != "" {
		ids = append(ids, guardID)
	}
	return ids
}

// expectTrueVerdicts is the first promise for one criterion. A lying judge cannot be seen through,
// so a judged criterion must have the judge's readable word on that very text.
func (s *simulation) expectTrueVerdicts(what string, results []result, text string) {
	for _, r := range results {
		earned := criteria[r.ID].metBy(text)
		if r.ID == judgedID {
			earned = s.testified[testimony{lines(text), false}]
		}
		if r.Verdict == "met" && !earned {
			s.t.Fatalf("false met: %s has %s met by\n%s", what, r.ID, text)
		}
	}
}

// expectMet is the first promise for all that a check decides.
func (s *simulation) expectMet(what string, pursued []string, text string) {
	for _, id := range s.inForce(pursued...) {
		if id != judgedID && !criteria[id].metBy(text) {
			s.t.Fatalf("false met: %s fails %s:\n%s", what, id, text)
		}
	}
}

// expectNoWorse is the second promise.
func (s *simulation) expectNoWorse(what, before, after string) {
	for _, id := range s.inForce("personal", "team") {
		for _, f := range criteria[id].facts {
			if f.holds(before) && !f.holds(after) && (id != judgedID || !s.history.Erratic) {
				s.t.Fatalf("worse: %s has lost %s of %s, from\n%s\nto\n%s", what, f.name, id, before, after)
			}
		}
	}
}

// expectKept is the second and third promise, for the buffer after a step.
func (s *simulation) expectKept(end notice, undisturbed bool) {
	text, h := s.buffer.Text(), s.history
	for _, word := range s.words {
		if n := strings.Count(text, word); n != 1 {
			s.t.Fatalf("lost work: %s is in the buffer %d times (%s):\n%s", word, n, end.Message, text)
		}
	}
	// No model here touches a comment, or the switch left.
	if got, want := comments(text), comments(s.own); !slices.Equal(got, want) || isOn(text, "left") != isOn(s.own, "left") {
		s.t.Fatalf("lost work (%s): the user wrote\n%s\nand has\n%s", end.Message, s.own, text)
	}
	if strings.ContainsAny(strings.ReplaceAll(text, h.Ending, ""), "\r\n\ufeff") || strings.HasSuffix(text, "\n") == h.NoFinalNewline {
		s.t.Fatalf("the buffer has lost its conventions: %q", text)
	}
	s.expectNoWorse("the buffer", s.own, text)
	if undisturbed && !end.Applied && text != s.own {
		s.t.Fatalf("nothing was applied (%s), but the buffer went from\n%s\nto\n%s", end.Message, s.own, text)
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
		s.t.Fatalf("over budget: %d of %d calls, %d of %d iterations", s.calls, step.Calls, s.generations, step.Iterations)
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
			s.t.Fatalf("a command of revision %d ran unapproved", revision)
		}
	}
}

// A ledgerRun is a run's rows.
type ledgerRun struct {
	ID         int
	Outcome    string
	Report     report
	Iterations []struct {
		Record iteration
		Body   string
	}
}

const everyRun = `SELECT json_group_array(json_object('id', id, 'outcome', outcome, 'report', json(report), 'iterations',
	json((SELECT json_group_array(json_object('record', json(record), 'body', body) ORDER BY n) FROM iterations WHERE run = runs.id)))) FROM runs`

// auditLedger holds every recorded run and candidate to the promises, once all the servers have ended.
func (s *simulation) auditLedger() {
	recorded, announced := query[[]ledgerRun](s.project, everyRun), map[int][]string{}
	for _, editor := range s.editors {
		for _, message := range editor.Messages("goal/finished") {
			var n notice
			must(s.t, json.Unmarshal(message.Params, &n))
			announced[n.Report.Run] = append(announced[n.Report.Run], n.Report.Outcome)
		}
	}
	equal(s.t, "the number of recorded runs", len(recorded), len(s.runs))
	for _, run := range recorded {
		s.count("runs")
		s.count("outcome: " + run.Outcome)
		said := announced[run.ID]
		if !slices.Contains([]string{"met", "blocked", "exhausted", "stalled", "cancelled", "failed"}, run.Outcome) ||
			run.Report.Outcome != run.Outcome || len(said) > 0 && !slices.Equal(said, []string{run.Outcome}) {
			s.t.Fatalf("not one outcome: run %d is recorded as %s, reported as %s and announced as %v", run.ID, run.Outcome, run.Report.Outcome, said)
		}
		if run.Outcome == "failed" && !strings.Contains(run.Report.Reason, "127.0.0.1") {
			s.t.Fatalf("run %d failed, and does not name the provider: %s", run.ID, run.Report.Reason)
		}
		s.auditRun(run, s.runs[run.ID])
	}
}

func (s *simulation) auditRun(run ledgerRun, started *startedRun) {
	if len(run.Iterations) == 0 {
		equal(s.t, "met with nothing evaluated", run.Outcome == "met", false)
		return
	}
	for _, it := range run.Iterations {
		s.expectTrueVerdicts("an iteration", it.Record.Criteria, it.Body)
		if it.Record.N > 0 {
			s.count("candidate: " + it.Record.Decision)
		}
	}
	best, pursued := run.Iterations[run.Report.Best].Body, s.inForce(started.step.Pursue...)
	s.expectTrueVerdicts("the report", run.Report.Criteria, best)
	s.expectNoWorse("the best", started.start, best)
	if run.Outcome == "met" {
		s.expectMet("the best", started.step.Pursue, best)
		if slices.Contains(pursued, judgedID) && (!s.testified[testimony{lines(best), false}] || !s.testified[testimony{lines(best), true}]) {
			s.t.Fatalf("false met: run %d lacks the judge's two opinions on\n%s", run.ID, best)
		}
	}
	if run.Report.Proven && (run.Outcome != "met" || !slices.ContainsFunc(pursued, func(id string) bool { return criteria[id].proves })) {
		s.t.Fatalf("false proof: %+v", run.Report)
	}
}
