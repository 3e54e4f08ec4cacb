package batch

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"goal-lsp/agent"
	"goal-lsp/objectives"
)

// waiting starts that many calls, and returns the ends of those that are let through.
func waiting(t *testing.T, b *Budget, calls int) chan func(agent.Reply, error) {
	granted := make(chan func(agent.Reply, error), calls)
	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(cancel)
	for range calls {
		go func() {
			if ended, err := b.Take(ctx, agent.Prompt{ReplyTokens: 100}); err == nil {
				granted <- ended
			}
		}()
	}
	synctest.Wait()
	return granted
}

func TestARateLimitSlowsEveryRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := NewBudget(objectives.Budget{}, 8)
		granted := waiting(t, b, 8)
		for range 8 {
			(<-granted)(agent.Reply{}, &agent.RetryError{Err: errors.New("429"), After: time.Minute})
		}
		granted = waiting(t, b, 100)
		if _, slowed := b.State(); len(granted) != 0 || !slowed {
			t.Fatalf("%d calls began during the pause", len(granted))
		}
		time.Sleep(time.Minute) // The clock is the test's own.
		if synctest.Wait(); len(granted) != 4 {
			t.Fatalf("%d calls began after the pause, want half of 8", len(granted))
		}
		for range 40 {
			(<-granted)(agent.Reply{}, nil)
			synctest.Wait()
		}
		if _, slowed := b.State(); len(granted) != 8 || slowed {
			t.Fatalf("%d calls are under way after 40 successes, want 8", len(granted))
		}
	})
}

func TestCallsUnderWayCountAgainstTheTokens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := NewBudget(objectives.Budget{Tokens: 250}, 16)
		granted := waiting(t, b, 16)
		for range 3 {
			(<-granted)(agent.Reply{PromptTokens: 100}, nil)
		}
		synctest.Wait()
		if usage, _ := b.State(); usage.Calls != 3 || !errors.As(b.Spent(), new(Spent)) {
			t.Fatalf("%d calls were made, want 3; spent: %v", usage.Calls, b.Spent())
		}
	})
}
