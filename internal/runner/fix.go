package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/batch"
	"goal-lsp/internal/check"
	"goal-lsp/internal/store"
	"goal-lsp/internal/survey"
	"goal-lsp/objectives"
)

// A FixRequest asks for a batch: a run on every file that has findings, all on one snapshot.
type FixRequest struct {
	Root string
	// Paths and Shard choose the files, as they do for a survey.
	Paths []string
	Shard survey.Shard
	// Pursue names objectives. With none, the batch pursues all of the team's.
	Pursue []string
	// Limit, unless it is zero, is the most files that are worked on. Jobs is how many are at a time.
	Limit, Jobs int
	// Trust runs team commands that the user has not approved, and Retry works on the files that failed before.
	Trust, Retry bool
	// Budget is each file's. Total bounds the calls, tokens and time of all together.
	Budget, Total objectives.Budget
	// Halt, once it is closed, ends the runs. The results that there are by then are still checked together.
	Halt     <-chan struct{}
	Listener FixListener
}

// A FixListener follows a batch. It is called by one goroutine at a time, and often.
type FixListener interface {
	Surveying(survey.Progress)
	// Planned is called before any run, if there is a file to work on. If it says no, the batch ends with [ErrDeclined].
	Planned(batch.Plan) (proceed bool)
	Progress(batch.Progress)
	// Ended is called when a file's run has ended. A result may still be left out afterwards.
	Ended(batch.File)
}

// A FixResult is how a batch ended.
type FixResult struct {
	Report batch.Report
	// Candidate holds the results that were taken, as the offer of the batch's own run. Changed means that there are any.
	Candidate Candidate
	Changed   bool
	// Cause is why the batch ended early: a [batch.Spent], [ErrStopped] or a fault.
	Cause error
}

// These end a batch at the user's wish.
var (
	ErrDeclined = errors.New("it was not started")
	ErrStopped  = errors.New("it was stopped")
)

// A fixing is the state of one batch.
type fixing struct {
	*Runner
	FixRequest
	began time.Time
	// engine is pinned to the batch's snapshot.
	engine *check.Engine
	total  *batch.Budget
	starts *batch.Starts
	rounds *batch.Rounds
	// record is the batch's own run, which has no file.
	record store.Run
	pieces []*piece

	// mu guards the rest, and the listener.
	mu       sync.Mutex
	progress batch.Progress
	// workBegan is when the first piece that is new was started, and fresh counts those that have ended, the last at lastEnded.
	workBegan, lastEnded time.Time
	fresh                int
	examples             []example
	// faults counts the runs in a row that could not work, and halted is the one that ended the batch.
	faults   int
	halted   *agent.Report
	warnings []string
	// drifted means that a check did not see the snapshot.
	drifted bool
}

// Fix works through a batch, and leaves its result on offer. Ending ctx abandons it; what its runs found is kept for the next.
// Its errors come before any run: refusals, or faults as [IsFault] tells.
func (r *Runner) Fix(ctx context.Context, req FixRequest) (FixResult, error) {
	if err := r.recoverInterrupted(); err != nil {
		return FixResult{}, err
	}
	lock := r.lockFor(req.Root)
	if err := lock.acquire(WholeProject(req.Root)); err != nil {
		return FixResult{}, err
	}
	defer lock.release()
	engine, release, err := r.Engine(req.Root).Pin(ctx, req.Jobs)
	if err != nil {
		return FixResult{}, err
	}
	defer release()
	f := &fixing{
		Runner: r, FixRequest: req, began: time.Now(), engine: engine,
		total: batch.NewBudget(req.Total, req.Jobs), starts: &batch.Starts{Engine: engine}, rounds: batch.NewRounds(engine, req.Jobs),
		record: store.Run{Root: req.Root, Path: req.Root, NoFile: true, Report: agent.NewReport("")},
	}
	f.record.Report.IsBatch = true
	working, done := f.bound(ctx, lock)
	defer done()

	err = f.choose(working)
	todo := slices.DeleteFunc(slices.Clone(f.pieces), func(p *piece) bool { return p.entry.Left != "" })
	if err == nil && len(todo) > 0 {
		err = f.begin(working, todo, lock)
	}
	switch {
	case err != nil && working.Err() != nil:
		return FixResult{}, context.Cause(working)
	case err != nil:
		return FixResult{}, err
	case len(todo) == 0:
		return FixResult{Report: f.report(nil)}, nil
	}
	f.work(working, todo)
	taken, err := f.combine(ctx, working, todo)
	return f.end(ctx, working, taken, err), nil
}

// bound returns a context that ends when the user stops the batch, or its time runs out.
func (f *fixing) bound(ctx context.Context, lock fileLock) (working context.Context, done func()) {
	working, stop := context.WithCancelCause(ctx)
	var timeUp <-chan time.Time
	if f.Total.Time > 0 {
		timeUp = time.After(f.Total.Time)
	}
	var watchers sync.WaitGroup
	watchers.Go(func() { lock.watch(working, func() { stop(ErrStopped) }) })
	watchers.Go(func() {
		select {
		case <-f.Halt:
			stop(ErrStopped)
		case <-timeUp:
			stop(batch.Spent{Part: "time", Limit: f.Total.Time})
		case <-working.Done():
		}
	})
	return working, func() { stop(nil); watchers.Wait() }
}

// begin announces the plan, sees that the shared commands can run, and records the batch.
func (f *fixing) begin(ctx context.Context, todo []*piece, lock fileLock) error {
	if !f.Listener.Planned(f.summarize(todo)) {
		return ErrDeclined
	}
	var shared []check.Question
	for _, p := range todo {
		shared = append(shared, check.Questions(batch.Keep(p.objectives(), batch.IsShared), p.subject)...)
	}
	if len(shared) > 0 {
		f.update(func() { f.progress.Stage, f.progress.Total = batch.Starting, len(todo) })
	}
	if err := f.starts.Prepare(ctx, shared, f.Jobs); err != nil {
		return fault{err}
	}
	if err := f.store.BeginRun(&f.record); err != nil {
		return err
	}
	lock.sign(f.record.Report.Run)
	return f.store.SaveBatch(f.record.Report.Run, f.report(nil))
}

// update changes the batch's state, and tells the listener.
func (f *fixing) update(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
	now := f.progress
	now.Usage, now.Slowed = f.total.State()
	if now.Live = slices.Clone(now.Live); f.fresh > 0 && now.Stage == batch.Fixing {
		// The estimate falls while the next file is awaited, but by no more than that file's share.
		each := f.lastEnded.Sub(f.workBegan) / time.Duration(f.fresh)
		now.ToGoMS = max(0, each*time.Duration(now.Total-now.Done)-min(each, time.Since(f.lastEnded))).Milliseconds()
	}
	f.Listener.Progress(now)
}

// Batch returns the report of a run that is a batch, or nil for any other run.
func (r *Runner) Batch(run int64) (*batch.Report, error) {
	record, err := r.record(run)
	if err != nil {
		return nil, err
	}
	var report batch.Report
	if found, err := r.store.Batch(run, &report); !found {
		return nil, err
	}
	if outcome := record.Report.Outcome; outcome == agent.Interrupted || outcome == agent.Running {
		report.Stopped = fmt.Sprintf("it is %s, so this is what it set out to do", outcome)
	}
	return &report, nil
}

// forgetResults has later batches start afresh on the files that the run fixed, if it is a batch.
func (r *Runner) forgetResults(run int64) error {
	report, err := r.Batch(run)
	if report == nil {
		return err
	}
	runs := []int64{}
	for _, file := range report.Files {
		if file.Fixed {
			runs = append(runs, file.Run)
		}
	}
	return r.store.ForgetTries(runs)
}

// Only returns a batch's candidate with just those of its files. It is checked again when it is applied.
func (c Candidate) Only(files ...string) Candidate {
	if part := c.Others.Only(files...); len(part) < len(c.Others) {
		c.Others, c.OthersBefore, c.record.Snapshot = part, c.OthersBefore.Only(files...), ""
	}
	return c
}
