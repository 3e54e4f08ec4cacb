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

func TestCompare(t *testing.T) {
	run := objectives.Criterion{ID: "p/x", Kind: objectives.Run}
	atMost := objectives.Criterion{ID: "p/x", Kind: objectives.Measure, Limit: objectives.Amount{Number: 50}, Noise: objectives.Amount{Number: 5, Percent: true}}
	atLeast := objectives.Criterion{ID: "p/x", Kind: objectives.Measure, Limit: objectives.Amount{Number: 200}, AtLeast: true}
	for _, c := range []struct {
		criterion objectives.Criterion
		was, now  string
		want      direction
	}{
		{run, "x", "x", tied}, {run, "x:A", "x", better}, {run, "x", "x:A", worse}, {run, "x", "", worse},
		{run, "x:A,B", "x:B", better}, {run, "x:A,A", "x:A", better}, {run, "x:A,B", "x:B,A", tied},
		{run, "x:A", "x:A,B", worse}, {run, "x:A", "x:A,A", worse}, {run, "x:A,B,C", "x:D", moved},
		{run, "x:A", "", tied}, {run, "", "x:A", tied},
		{run, "x:unbuilt", "x:A,B,C", better}, {run, "x:A,B,C", "x:unbuilt", worse}, {run, "x:unbuilt", "x:unbuilt", tied},
		{run, "x:A", "x:slow", worse}, {run, "x:unbuilt", "x:slow", worse}, {run, "x:slow", "x:A", tied},
		{run, "x", "x:none", worse}, {run, "x:A", "x:none", worse}, {run, "x:unbuilt", "x:none", better}, {run, "x:none", "x:none", tied},
		{atMost, "x=100", "x=96", tied}, {atMost, "x=100", "x=104", tied}, {atMost, "x=100", "x=95", better}, {atMost, "x=100", "x=105", worse},
		{atMost, "x=51", "x=50", better}, {atMost, "x=50", "x=51", worse}, {atMost, "x=10", "x=50", tied}, {atMost, "x=100", "", worse},
		{atLeast, "x=100", "x=101", better}, {atLeast, "x=100", "x=99", worse}, {atLeast, "x=100", "x=100", tied},
	} {
		if got, what := compare(c.criterion, checked(c.criterion, c.was), checked(c.criterion, c.now)); got != c.want {
			t.Errorf("%q to %q: got %d (%s), want %d", c.was, c.now, got, what, c.want)
		}
	}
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
