package batch

import (
	"context"
	"sync"
	"time"

	"goal-lsp/agent"
)

// A Share is one run's [agent.Allowance]. It counts how long the run waits on the others, which its `time` does not pay for.
type Share struct {
	Budget *Budget

	mu     sync.Mutex
	waited time.Duration
	// waits counts those that are under way, of which the first began at since.
	waits int
	since time.Time
}

// Take implements [agent.Allowance].
func (s *Share) Take(ctx context.Context, prompt agent.Prompt) (ended func(agent.Reply, error), err error) {
	defer s.wait()()
	return s.Budget.Take(ctx, prompt)
}

// Waited implements [agent.Allowance].
func (s *Share) Waited() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waits > 0 {
		return s.waited + time.Since(s.since)
	}
	return s.waited
}

func (s *Share) wait() (over func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waits++; s.waits == 1 {
		s.since = time.Now()
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.waits--; s.waits == 0 {
			s.waited += time.Since(s.since)
		}
	}
}
