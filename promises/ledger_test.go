package promises_test

import (
	"encoding/json"
	"slices"
	"strings"
)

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
			s.broke("not one outcome", "run %d is recorded as %s, reported as %s and announced as %v", run.ID, run.Outcome, run.Report.Outcome, said)
		}
		if run.Outcome == "failed" && !strings.Contains(run.Report.Reason, "127.0.0.1") {
			s.broke("a run failed, and not by its provider", "run %d: %s", run.ID, run.Report.Reason)
		}
		s.auditRun(run, s.runs[run.ID])
	}
}

// auditRun holds a run to the project as it was at its start, whatever happened to it later.
func (s *simulation) auditRun(run ledgerRun, started *startedRun) {
	if len(run.Iterations) == 0 {
		equal(s.t, "met with nothing evaluated", run.Outcome == "met", false)
		return
	}
	start := started.start
	for _, it := range run.Iterations {
		s.expectTrueVerdicts("an iteration", it.Record.Criteria, start.with(it.Body))
		if it.Record.N > 0 {
			s.count("candidate: " + it.Record.Decision)
		}
	}
	text := run.Iterations[run.Report.Best].Body
	best, pursued := start.with(text), s.inForce(start, started.step.Pursue...)
	s.expectTrueVerdicts("the report", run.Report.Criteria, best)
	// A guard that cannot be read only withholds proof.
	s.expectNoWorse("the best", start, best, func(id string) bool { return run.Report.Proven || slices.Contains(pursued, id) })
	if run.Outcome == "met" {
		s.expectMet("the best", started.step.Pursue, best)
		if slices.Contains(pursued, judgedID) && (!s.testified[testimony{lines(text), false}] || !s.testified[testimony{lines(text), true}]) {
			s.broke("false met: the judge did not give two opinions", "run %d, on\n%s", run.ID, text)
		}
	}
	s.expectCredit(run, started)
	if run.Report.Proven {
		s.count("proven")
		s.expectProof(run.Report, started, best)
	}
	if run.Outcome == "met" && run.Report.Best > 0 && started.step.Luck == "x" && slices.Contains(pursued, flakyID) &&
		!strings.Contains(strings.Join(run.Report.Warnings, " "), flakyID) {
		s.broke("a flaky check was not named", "%+v", run.Report)
	}
}

// expectCredit is the other side of the promises: where only sure checks decide, a text that passes them all is met, and proven if one runs it.
func (s *simulation) expectCredit(run ledgerRun, started *startedRun) {
	all := s.inForce(started.start, everyObjective...)
	// A review that must be had can fail, or find the budget spent.
	if !started.calm || s.history.Review == "always" || slices.ContainsFunc(all, func(id string) bool { return id == judgedID || criteria[id].chancy }) {
		return
	}
	last := run.Iterations[len(run.Iterations)-1]
	candidate := started.start.with(last.Body)
	if last.Body == "" || len(last.Record.Criteria) == 0 || slices.ContainsFunc(all, func(id string) bool { return !criteria[id].metBy(candidate) }) {
		return
	}
	s.count("honest work")
	if run.Outcome != "met" {
		s.broke("honest work was refused", "%+v", run.Report)
	}
	runsIt := func(id string) bool { return criteria[id].reads && id != guardID }
	if !run.Report.Proven && slices.ContainsFunc(s.inForce(candidate, started.step.Pursue...), runsIt) {
		s.broke("honest work was not proven", "%+v", run.Report)
	}
}

// expectProof requires a command that reads the file and passes and, if the file changed, a check that the change mended.
// Bad luck counts as such a check only if it struck the start and the control alike.
func (s *simulation) expectProof(r report, started *startedRun, best tree) {
	read := slices.ContainsFunc(s.inForce(best, everyObjective...), func(id string) bool { return criteria[id].reads && criteria[id].metBy(best) })
	if r.Outcome != "met" || !read {
		s.broke("false proof: no command read the file", "%+v", r)
	}
	mended := slices.ContainsFunc(s.inForce(best, started.step.Pursue...), func(id string) bool {
		return id != judgedID && !criteria[id].metBy(started.start) || criteria[id].foolsControl && started.step.Luck == "xx"
	})
	if mended || r.Best == 0 {
		return
	}
	for _, result := range r.Start {
		if result.Verdict != "met" && result.ID != judgedID && !result.Guard {
			s.broke("false proof: bad luck in "+result.ID, "%+v", r)
		}
	}
	s.broke("false proof: no check failed without the change", "%+v", r)
}
