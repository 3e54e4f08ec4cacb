package batch

import (
	"testing"
	"testing/synctest"
	"time"

	"goal-lsp/agent"
	"goal-lsp/objectives"
)

func TestAShareCountsItsWaitAsItGoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget := NewBudget(objectives.Budget{}, 1)
		first, second := &Share{Budget: budget}, &Share{Budget: budget}
		ended, _ := first.Take(t.Context(), agent.Prompt{})
		go func() { _, _ = second.Take(t.Context(), agent.Prompt{}) }()
		time.Sleep(time.Minute) // The clock is synctest's.
		during := second.Waited()
		ended(agent.Reply{}, nil)
		time.Sleep(time.Hour) // The clock is synctest's.
		if during != time.Minute || second.Waited() != time.Minute || first.Waited() != 0 {
			t.Errorf("the first waited %v, and the second %v and then %v", first.Waited(), during, second.Waited())
		}
	})
}
