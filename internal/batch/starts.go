package batch

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"goal-lsp/internal/check"
	"goal-lsp/objectives"
)

// Starts holds what each command shows on the snapshot itself, so that it runs there once for the whole batch, and
// once more if any run needs a control. It is safe for concurrent use.
type Starts struct {
	Engine *check.Engine
	// results maps a startKey to its *start.
	results sync.Map
	drifted atomic.Bool
}

type startKey struct {
	question string
	repeat   bool
}

type start struct {
	sync.Mutex
	result *objectives.Result
}

// keyOf is equal for two questions that have one answer.
func keyOf(q check.Question) string {
	key := q.Objective.Path + "\x00" + q.Criterion.ID + "\x00" + q.Invocation()
	if q.Objective.Path == "" || !q.Criterion.Kind.IsCommand() {
		key += "\x00" + q.File
	}
	return key
}

// Saw keeps a shared command's result as a whole that is already known.
func (s *Starts) Saw(q check.Question, whole objectives.Result) {
	if IsShared(*q.Criterion) {
		s.results.Store(startKey{keyOf(q), false}, &start{result: &whole})
	}
}

// Prepare runs the commands, that many at a time. It returns an error if one of them could never check a result.
func (s *Starts) Prepare(ctx context.Context, questions []check.Question, jobs int) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(jobsFor(questions, jobs))
	asked := map[string]bool{}
	for _, q := range questions {
		if asked[keyOf(q)] {
			continue
		}
		asked[keyOf(q)] = true
		group.Go(func() error {
			r, err := s.First(ctx, q)
			return cmp.Or(err, check.Missing(q, r))
		})
	}
	return group.Wait()
}

// jobsFor is 1 beside a measure, since timings that are taken side by side disturb each other.
func jobsFor(questions []check.Question, jobs int) int {
	if slices.ContainsFunc(questions, func(q check.Question) bool { return q.Criterion.Kind == objectives.Measure }) {
		return 1
	}
	return jobs
}

// Drifted reports whether a command of the start, or of the results together, did not see the snapshot.
func (s *Starts) Drifted() bool { return s.drifted.Load() }

// close ends a session of the batch's own.
func (s *Starts) close(session *check.Session) {
	if session.Close(); len(session.Drifted) > 0 {
		s.drifted.Store(true)
	}
}

// First returns the command's result as a whole. One that timed out is repeated, since the build may have been cold.
func (s *Starts) First(ctx context.Context, q check.Question) (objectives.Result, error) {
	r, err := s.get(ctx, q, false)
	if err == nil && r.TimedOut {
		return s.Repeat(ctx, q)
	}
	return r, err
}

// Repeat returns the result of a second execution.
func (s *Starts) Repeat(ctx context.Context, q check.Question) (objectives.Result, error) {
	return s.get(ctx, q, true)
}

func (s *Starts) get(ctx context.Context, q check.Question, repeat bool) (objectives.Result, error) {
	entry, _ := s.results.LoadOrStore(startKey{keyOf(q), repeat}, &start{})
	known := entry.(*start)
	known.Lock()
	defer known.Unlock()
	if known.result == nil {
		session := s.Engine.Open()
		defer s.close(session)
		r, err := session.Try(nil, []check.Question{q}).Run(ctx, q)
		if err != nil {
			return r, err
		}
		known.result = &r
	}
	return *known.result, nil
}
