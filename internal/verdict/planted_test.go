package verdict

import (
	"testing"

	"goal-lsp/internal/evidence"
	"goal-lsp/objectives"
)

func TestAnotherSampleOfFaultsIsNoLoss(t *testing.T) {
	c := objectives.Criterion{Kind: objectives.Catches, AtLeast: true}
	share := func(value float64, faults string) objectives.Result {
		r := objectives.Result{Kind: c.Kind, Verdict: objectives.Unmet, Value: &value, Evidence: &evidence.Evidence{Planted: faults, Ended: true, Complete: true}}
		if value >= 80 {
			r.Verdict = objectives.Met
		}
		return r
	}
	for _, each := range []struct {
		was, now float64
		faults   string
		want     Answer
	}{
		{50, 45, "same", Worse}, {50, 45, "other", Same}, {50, 30, "other", Worse}, {50, 55, "other", Better},
		{85, 75, "same", Worse}, {85, 75, "other", CannotTell}, {85, 60, "other", Worse},
	} {
		if got := Compare(c, share(each.was, "same"), share(each.now, each.faults), Change{}); got.Answer != each.want {
			t.Errorf("%v: got %v", each, got)
		}
	}
}

func TestNothingToPlant(t *testing.T) {
	c := objectives.Criterion{Kind: objectives.Catches, AtLeast: true}
	result := func(verdict objectives.Verdict, value *float64, exit int) objectives.Result {
		return objectives.Result{Kind: c.Kind, Verdict: verdict, Value: value, Evidence: &evidence.Evidence{Exit: exit, Ended: exit == 0, Complete: exit == 0}}
	}
	nothing, failing := result(objectives.Skipped, nil, 0), result(objectives.Unmet, nil, 1)
	strong, weak := result(objectives.Met, new(90.0), 0), result(objectives.Unmet, new(40.0), 0)
	for i, each := range []struct {
		was, now objectives.Result
		want     Answer
	}{
		{nothing, nothing, Same}, {failing, nothing, Better}, {nothing, failing, Worse},
		{strong, nothing, Same}, {weak, nothing, Worse}, {nothing, weak, Worse},
	} {
		if got := Compare(c, each.was, each.now, Change{}); got.Answer != each.want {
			t.Errorf("case %d: got %v", i, got)
		}
	}
}
