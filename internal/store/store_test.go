package store

import (
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"goal-lsp/agent"
	"goal-lsp/objectives"
)

func at(t *testing.T, path string) *Store {
	s := New(path)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func fresh(t *testing.T) *Store { return at(t, filepath.Join(t.TempDir(), "goals.db")) }

func ok(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

var (
	personal = must(objectives.Parse("", []byte("objective: Café's \"cents\"\nlines: {start: 1, end: 2}\ncriteria: [{run: make, expect: ok, timeout: 1m}]")))
	team     = must(objectives.Parse("sub/.goals/team.yaml", []byte("criteria: [{forbid: panic}]")))
)

func begin(t *testing.T, s *Store, file string) Run {
	t.Helper()
	r := Run{
		Root: "/p", Path: "/p/" + file, Original: "old\n", Report: agent.NewReport(file),
		Pursued: []objectives.Objective{personal}, Guards: []objectives.Objective{team},
	}
	ok(t, s.BeginRun(&r))
	return r
}

func ids(runs []Run, err error) []int64 {
	all := []int64{}
	for _, r := range must(runs, err) {
		all = append(all, r.Report.Run)
	}
	return all
}

func TestARunComesBackAsItWasSaved(t *testing.T) {
	s := fresh(t)
	r := begin(t, s, "dé/a b.go")
	results := []objectives.Result{{ID: "personal/c1", Verdict: objectives.Unmet, Value: new(1.5), Findings: []objectives.Finding{{Line: 2, Message: "m"}}}}
	iterations := []agent.Iteration{{N: 1, Decision: agent.Kept, Review: "r", Criteria: results}, {N: 2, From: 1, Decision: agent.Discarded}}
	withText := iterations[0]
	withText.Text = new("néw '); --\n")
	ok(t, s.SaveRun(r, &agent.Iteration{Text: new("")}), s.SaveRun(r, &withText))
	r.Offered = true
	ok(t, s.SaveRun(r, &iterations[1]))
	equal(t, ids(s.Running()), []int64{1})
	equal(t, must(s.Offer(r.Path)), nil)

	r.Report.Outcome, r.Report.Best, r.Report.Criteria = agent.Stalled, 1, results
	ok(t, s.SaveRun(r, nil), s.Close())

	s = at(t, s.path)
	equal(t, must(s.Run(1)), &r)
	equal(t, must(s.Iterations(1)), iterations)
	for n, want := range []*string{new(""), withText.Text, nil, nil} {
		equal(t, must(s.Text(1, n)), want)
	}
	equal(t, ids(s.Running()), []int64{})
	equal(t, must(s.Run(9)), nil)

	later := begin(t, s, "dé/a b.go")
	begin(t, s, "other.go")
	equal(t, must(s.LastRun(r.Path)), &later)
	equal(t, ids(s.RunsOf(r.Path)), []int64{2, 1})
	equal(t, ids(s.RunsIn("/p")), []int64{3, 2, 1})
	equal(t, must(s.Offer(r.Path)), &r)
	last, offer, err := s.Latest(r.Path)
	ok(t, err)
	equal(t, []agent.Report{last.Report, offer.Report}, []agent.Report{later.Report, r.Report})
	ok(t, s.CloseOffers(r.Path))
	equal(t, must(s.Offer(r.Path)), nil)
}

func TestAPersonalObjectiveKeepsItsCountersAcrossRuns(t *testing.T) {
	s, path := at(t, ":memory:"), "/p/a.go"
	state := func() Personal {
		p := *must(s.Personal(path))
		if p.UpdatedAt.IsZero() {
			t.Error("it has no time")
		}
		p.UpdatedAt = time.Time{}
		return p
	}
	ok(t, s.SetPersonal(path, personal, "first"), s.AddNote(path, "one"), s.AddNote(path, "two"))
	for _, oneOff := range []bool{false, false, true} {
		r := begin(t, s, "a.go")
		r.OneOff = oneOff
		for _, it := range []agent.Iteration{{N: 0}, {N: 1, Fixer: true}, {N: 2}} {
			r.Report.DurationMS += 10
			ok(t, s.SaveRun(r, &it))
		}
	}
	changed := personal
	changed.Guidance = "Be kind."
	ok(t, s.SetStatus(path, Paused, "why"), s.UpdatePersonal(path, changed, "second"))
	equal(t, state(), Personal{Objective: changed, Anchor: "second", Status: Paused, Reason: "why", IterationsUsed: 2, ActiveMS: 60})
	equal(t, must(s.Notes(path)), []string{"one", "two"})
	equal(t, must(s.AnchoredTo("second")), []string{path})

	ok(t, s.SetPersonal(path, personal, "third"))
	equal(t, state(), Personal{Objective: personal, Anchor: "third", Status: Active})
	equal(t, must(s.Notes(path)), []string{})

	ok(t, s.AddNote(path, "three"), s.ClearPersonal(path))
	equal(t, must(s.Personal(path)), nil)
	equal(t, must(s.Notes(path)), []string{})
	equal(t, ids(s.RunsOf(path)), []int64{3, 2, 1})
}

func TestRename(t *testing.T) {
	files := []string{"b.go", "é_/a.go", "é_x/a.go", "éx/a.go"}
	for _, c := range []struct {
		from, to string
		// want maps each file afterwards to the one whose objective and note it has.
		want map[string]string
	}{
		{"é_", "new", map[string]string{"b.go": "b.go", "new/a.go": "é_/a.go", "é_x/a.go": "é_x/a.go", "éx/a.go": "éx/a.go"}},
		{"é_/a.go", "b.go", map[string]string{"b.go": "é_/a.go", "é_x/a.go": "é_x/a.go", "éx/a.go": "éx/a.go"}},
		{"b.go", "b.go", map[string]string{"b.go": "b.go", "é_/a.go": "é_/a.go", "é_x/a.go": "é_x/a.go", "éx/a.go": "éx/a.go"}},
	} {
		s := at(t, ":memory:")
		for _, file := range files {
			ok(t, s.SetPersonal("/p/"+file, personal, file), s.AddNote("/p/"+file, file))
			begin(t, s, file)
		}
		ok(t, s.SetPersonal("/p2/z.go", personal, ""), s.Rename("/p/"+c.from, "/p/"+c.to, "/p"))
		got := map[string]string{}
		for _, file := range must(s.PersonalUnder("/p")) {
			got[file] = must(s.Personal("/p/" + file)).Anchor
			equal(t, must(s.Notes("/p/"+file)), []string{got[file]})
			equal(t, must(s.Run(int64(1+slices.Index(files, got[file])))).Report.File, file)
		}
		equal(t, got, c.want)
	}
}

func TestApprovalsBelongToOneRoot(t *testing.T) {
	s, commands := fresh(t), []Command{{".", "make"}, {"sub", "make"}}
	ok(t, s.Approve("/p", commands), s.Approve("/p", commands[:1]), s.Approve("/q", commands), s.Revoke("/q"))
	equal(t, must(s.Approved("/p")), commands)
	equal(t, must(s.Approved("/p/sub")), []Command{})
	equal(t, must(s.Approved("/q")), []Command{})
}

func verdict(t *testing.T, s *Store, key string) string {
	t.Helper()
	answer, found, err := s.Verdict(key)
	ok(t, err)
	equal(t, found, answer != "")
	return answer
}

func TestTheFirstVerdictStands(t *testing.T) {
	s := fresh(t)
	ok(t, s.SaveVerdict("key", "unmet"), s.SaveVerdict("key", "met"))
	equal(t, verdict(t, s, "key"), "unmet")
	equal(t, verdict(t, s, "other"), "")
}

func TestRetention(t *testing.T) {
	s := at(t, ":memory:")
	ok(t, s.SetPersonal("/p/old.go", personal, ""))
	for file, age := range map[string]time.Duration{"old.go": keepFor + time.Hour, "recent.go": keepFor - time.Hour} {
		r, then := begin(t, s, file), now()-age.Milliseconds()
		ok(t, s.SaveRun(r, &agent.Iteration{N: 1}), s.SaveVerdict(file, "met"),
			s.exec(`UPDATE runs SET started_at = ? WHERE id = ?; UPDATE verdicts SET created_at = ? WHERE key = ?`, then, r.Report.Run, then, file))
	}
	for range keepPerFile + 1 {
		ok(t, s.SaveRun(begin(t, s, "busy.go"), &agent.Iteration{N: 1}))
	}
	busy := ids(s.RunsOf("/p/busy.go"))
	equal(t, []int64{busy[0], busy[len(busy)-1]}, []int64{keepPerFile + 3, 4})
	equal(t, ids(s.RunsOf("/p/old.go")), []int64{})
	equal(t, must(query(s, column[int], `SELECT count(*) FROM iterations`)), []int{keepPerFile + 1})
	equal(t, verdict(t, s, "old.go")+"|"+verdict(t, s, "recent.go"), "|met")
	equal(t, must(s.PersonalUnder("/p")), []string{"old.go"})
}
