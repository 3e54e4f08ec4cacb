package verdict

import (
	"testing"

	"goal-lsp/internal/evidence"
	"goal-lsp/objectives"
)

func TestMendingASuitesSetUpIsProgressUnlessAnotherTestBreaks(t *testing.T) {
	failure := func(suite, name string) evidence.Finding {
		return evidence.Finding{Kind: evidence.FailedTest, Test: evidence.Test{Suite: suite, Name: name}}
	}
	result := func(counts evidence.Counts, unloaded []string, findings ...evidence.Finding) objectives.Result {
		return objectives.Result{Verdict: objectives.Unmet, Evidence: &evidence.Evidence{
			Exit: 1, Ended: true, Complete: true, Counts: &counts, Unloaded: unloaded, Findings: findings,
		}}
	}
	was := result(evidence.Counts{Passed: 1}, []string{"m.T"}, failure("m.T", "setUpClass"))
	for name, c := range map[string]struct {
		now  objectives.Result
		want Answer
	}{
		"its own test fails":         {result(evidence.Counts{Passed: 2, Failed: 1}, nil, failure("m.T", "test_a")), Better},
		"another suite's test fails": {result(evidence.Counts{Passed: 2, Failed: 1}, nil, failure("m.U", "test_a")), Worse},
		"nothing changes":            {was, Same},
	} {
		if got := Compare(objectives.Criterion{}, was, c.now, Change{}); got.Answer != c.want {
			t.Errorf("%s: got %d (%s), want %d", name, got.Answer, got, c.want)
		}
	}
}
