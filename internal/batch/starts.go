package batch

import (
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
	answer *answer
}

// An answer is a command's result as a whole. Its findings are sorted by file once, however many files ask for their own.
type answer struct {
	whole objectives.Result
	parts func() func(file string) objectives.Result
}

func newAnswer(whole objectives.Result) *answer {
	return &answer{whole, sync.OnceValue(func() func(string) objectives.Result { return check.Alone(whole) })}
}

func (a *answer) on(file string) objectives.Result { return a.parts()(file) }

// keyOf is equal for two questions that have one answer.
func keyOf(q check.Question) string {
	key := q.Objective.Path + "\x00" + q.Criterion.ID + "\x00" + q.Invocation()
	if q.Objective.Path == "" || !IsShared(*q.Criterion) {
		key += "\x00" + q.File
	}
	return key
}

// Saw keeps a shared command's result as a whole that is already known.
func (s *Starts) Saw(q check.Question, whole objectives.Result) {
	if IsShared(*q.Criterion) {
		s.results.Store(startKey{keyOf(q), false}, &start{answer: newAnswer(whole)})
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
			a, err := s.first(ctx, q)
			if err != nil {
				return err
			}
			return check.Missing(q, a.whole)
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

// first returns the command's first answer. One that timed out is repeated, since the build may have been cold.
func (s *Starts) first(ctx context.Context, q check.Question) (*answer, error) {
	a, err := s.get(ctx, q, false)
	if err == nil && a.whole.TimedOut {
		return s.repeat(ctx, q)
	}
	return a, err
}

// repeat returns the answer of a second execution.
func (s *Starts) repeat(ctx context.Context, q check.Question) (*answer, error) {
	return s.get(ctx, q, true)
}

func (s *Starts) get(ctx context.Context, q check.Question, repeat bool) (*answer, error) {
	entry, _ := s.results.LoadOrStore(startKey{keyOf(q), repeat}, &start{})
	known := entry.(*start)
	known.Lock()
	defer known.Unlock()
	if known.answer == nil {
		session := s.Engine.Open()
		defer s.close(session)
		r, err := session.Try(nil, []check.Question{q}).Run(ctx, q)
		if err != nil {
			return nil, err
		}
		known.answer = newAnswer(r)
	}
	return known.answer, nil
}
