package batch

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"goal-lsp/internal/check"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

const (
	// maxRound is the most candidates that one execution checks, and so about the most that a kill can waste.
	maxRound = 64
	// A round waits for more candidates for waitFactor times as long as the last one took, within these bounds.
	waitFactor       = 10
	minWait, maxWait = 2 * time.Second, time.Minute
)

// Rounds does a batch's work, so many pieces at a time, and lets their runs share the executions of a command that
// reports on every file, such as a linter. A run that needs the command gives up its place and waits for the next round,
// in which the command runs once on all the waiting candidates together.
type Rounds struct {
	engine *check.Engine
	// places bounds the runs that are at work, and live those that are at work or waiting.
	places, live chan struct{}
	checking     sync.WaitGroup

	mu sync.Mutex
	// ctx ends the executions. It is that of the work in hand.
	ctx context.Context
	// expected counts the pieces of work that have not ended and are not waiting.
	expected int
	waiting  []*ticket
	timer    *time.Timer
	took     time.Duration
}

// A ticket is one candidate's wait for a round. Its answers are in the order of its questions.
type ticket struct {
	questions []check.Question
	change    tree.Change
	answers   []*answer
	err       error
	done      chan struct{}
}

// NewRounds returns rounds on a pinned engine, for that many runs at a time.
func NewRounds(engine *check.Engine, jobs int) *Rounds {
	return &Rounds{engine: engine, places: make(chan struct{}, jobs), live: make(chan struct{}, jobs+2*maxRound)}
}

// Each calls work with each number below n, starting them in order, and returns when all have ended.
func (r *Rounds) Each(ctx context.Context, n int, work func(i int)) {
	r.update(func() { r.ctx, r.expected = ctx, n })
	var all sync.WaitGroup
	for i := range n {
		r.live <- struct{}{}
		r.places <- struct{}{}
		all.Go(func() {
			work(i)
			<-r.places
			<-r.live
			r.update(func() { r.expected-- })
		})
	}
	all.Wait()
	r.checking.Wait()
}

// ask gives the answers of shared commands on a change to one file, which no other run of the batch changes. Other
// candidates may lie beside it, so only what an answer says of that file holds. It must be called from [Rounds.Each].
func (r *Rounds) ask(ctx context.Context, questions []check.Question, change tree.Change) ([]*answer, error) {
	t := &ticket{questions: questions, change: change, done: make(chan struct{})}
	<-r.places
	r.update(func() { r.waiting, r.expected = append(r.waiting, t), r.expected-1 })
	defer func() { r.places <- struct{}{} }()
	select {
	case <-t.done:
		return t.answers, t.err
	case <-ctx.Done():
		r.update(func() {
			if i := slices.Index(r.waiting, t); i >= 0 {
				r.waiting, r.expected = slices.Delete(r.waiting, i, i+1), r.expected+1
			}
		})
		return nil, context.Cause(ctx)
	}
}

// update makes a change, and starts a round if it is full or nobody else can join it.
func (r *Rounds) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch change(); {
	case len(r.waiting) == 0:
	case r.expected == 0, len(r.waiting) >= maxRound:
		r.start()
	case r.timer == nil:
		r.timer = time.AfterFunc(min(max(waitFactor*r.took, minWait), maxWait), func() { r.update(r.start) })
	}
}

// start needs the lock.
func (r *Rounds) start() {
	if r.timer != nil {
		r.timer.Stop()
	}
	ctx, round := r.ctx, r.waiting
	r.waiting, r.timer, r.expected = nil, nil, r.expected+len(round)
	if len(round) > 0 {
		r.checking.Go(func() { r.check(ctx, round) })
	}
}

// check answers the tickets. A failure that cannot be laid on single files, such as a broken build, halves the round
// until it is one candidate's own.
func (r *Rounds) check(ctx context.Context, round []*ticket) {
	began := time.Now()
	divisible := r.try(ctx, round)
	r.update(func() { r.took = time.Since(began) })
	if half := len(round) / 2; !divisible && half > 0 {
		r.check(ctx, round[:half])
		r.check(ctx, round[half:])
		return
	}
	for _, t := range round {
		close(t.done)
	}
}

func (r *Rounds) try(ctx context.Context, round []*ticket) (divisible bool) {
	change, questions := tree.Change{}, []check.Question(nil)
	for _, t := range round {
		maps.Copy(change, t.change)
		questions = append(questions, t.questions...)
	}
	session := r.engine.Open()
	defer session.Close()
	trial, known := session.Try(change, questions), map[string]*answer{}
	divisible = true
	for _, t := range round {
		t.answers, t.err = nil, nil
		for _, q := range t.questions {
			if known[keyOf(q)] == nil {
				whole, err := trial.Run(ctx, q)
				if t.err = err; err != nil {
					break
				}
				known[keyOf(q)] = newAnswer(whole)
				divisible = divisible && (whole.Verdict == objectives.Met || whole.Evidence.Divisible)
			}
			t.answers = append(t.answers, known[keyOf(q)])
		}
	}
	return divisible
}
