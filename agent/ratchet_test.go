package agent

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"goal-lsp/objectives"
)

// TestMain seeds the property tests; -rapid.seed on the command line overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestMet(t *testing.T) {
	const met, unmet, unknown, skipped = objectives.Met, objectives.Unmet, objectives.Unknown, objectives.Skipped
	for _, c := range []struct {
		verdicts [3]objectives.Verdict // of a command and two judged criteria
		all, any bool
	}{
		{[3]objectives.Verdict{met, met, met}, true, true},
		{[3]objectives.Verdict{met, met, unknown}, false, true},
		{[3]objectives.Verdict{met, met, ""}, false, true},
		{[3]objectives.Verdict{met, skipped, skipped}, true, true},
		{[3]objectives.Verdict{unmet, met, met}, false, false},
		{[3]objectives.Verdict{unknown, met, met}, false, false},
		{[3]objectives.Verdict{skipped, unmet, unknown}, false, false},
	} {
		o := objective(t, "", criteria(tests, "One", "Two"))
		var results []objectives.Result
		for i, verdict := range c.verdicts {
			results = append(results, objectives.Result{ID: o.Criteria[i].ID, Verdict: verdict})
		}
		all := Met(o, results)
		if o.MetByAny = true; all != c.all || Met(o, results) != c.any {
			t.Errorf("%q: got %v by all and %v by any", c.verdicts, all, Met(o, results))
		}
	}
}

func TestNothingKeptRegressesTheStart(t *testing.T) {
	command := rapid.SampledFrom(list("", "", ":A", ":B", ":A,B", ":A,A", ":A,B,C", ":unbuilt", ":slow", ":none", "-"))
	texts := rapid.Custom(func(t *rapid.T) string {
		return fmt.Sprintf("t%s u%s m=%d j%s", command.Draw(t, "t"), rapid.SampledFrom(list("", "", ":A")).Draw(t, "u"),
			rapid.SampledFrom([]int{100, 104, 108, 90, 40}).Draw(t, "m"), rapid.SampledFrom(list("", "", "?", "!", "-")).Draw(t, "j"))
	})
	rapid.Check(t, func(t *rapid.T) {
		calls := rapid.IntRange(1, 120).Draw(t, "calls")
		w := &world{start: texts.Draw(t, "start"), replies: rapid.SliceOfN(texts, 25, 25).Draw(t, "replies")}
		w.intercept = failingCall(rapid.IntRange(1, 200).Draw(t, "failing call"), errBroken)
		w.pursue(t, criteria(tests, opinion, "{id: m, run: x, measure: '(.)', at_most: 50, noise: 5%}")+
			fmt.Sprintf("budget: {iterations: 25, patience: 25, calls: %d}\nkeep: %s", calls, rapid.SampledFrom(list("best", "last")).Draw(t, "keep")), criteria(lint))
		r, _ := Run(t.Context(), w.task())

		objs := w.brief.Objectives()
		before, _ := w.Check(t.Context(), objs, w.start, nil)
		for _, it := range slices.DeleteFunc(r.Iterations, func(it Iteration) bool { return it.Decision != Kept }) {
			after, _ := w.Check(t.Context(), objs, *it.Text, nil)
			if lost := Regression(objs, before, after); lost != "" {
				t.Fatalf("iteration %d was kept, but %s", it.N, lost)
			}
			if find(r.Start, "personal/j").Verdict == objectives.Met && strings.Contains(*it.Text, "j-") {
				t.Fatalf("iteration %d was kept against both of the judge's opinions", it.N)
			}
		}
		words := strings.Fields(w.best)
		trulyMet := (words[0] == "t" || words[0] == "t:none") && words[2] == "m=40" && words[3] == "j"
		if r.Outcome == Achieved && !trulyMet || r.Outcome == Running || len(w.calls) > calls {
			t.Fatalf("ended %s on %q after %d calls", r.Outcome, w.best, len(w.calls))
		}
	})
}
