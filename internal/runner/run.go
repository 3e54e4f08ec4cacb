package runner

import (
	"context"
	"fmt"
	"sync"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/check"
	"goal-lsp/internal/shadow"
	"goal-lsp/internal/store"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// A Request asks for one run.
type Request struct {
	// File may be [WholeProject].
	File workspace.File
	// Text is the file as the user has it.
	Text string
	// OneOff stands in for the file's personal objective, in this run only.
	OneOff *objectives.Objective
	// Pursue names objectives. With none, the run pursues the personal objective unless it is done, else the team's.
	Pursue []string
	// Budget overrides the objectives' budgets where it is set.
	Budget objectives.Budget
	// Resume starts from the best text on offer and, unless told otherwise, pursues what the last run did.
	Resume bool
	// Trust runs team commands that the user has not approved.
	Trust bool
	// Edit and Allow widen the scope that the objectives give. The globs are relative to the root. A resumed run keeps its own too.
	Edit, Allow []string
	// KeepsTests means that File, if it is a test and the run may edit other files, is no more editable than any other test.
	KeepsTests bool
	// Header is put at the head of every candidate.
	Header string

	// Listener hears each iteration after the ledger has it.
	Listener agent.Listener
	// Deliver decides whether the best text goes to To. If it is nil or says no, the text stays on offer.
	Deliver func(agent.Report) bool
	To      Destination

	// part is set for a run of a batch.
	part *part
}

// A Result is how a run ended.
type Result struct {
	Report agent.Report
	// Objectives are those that the report's verdicts are on: the pursued ones, then the guards.
	Objectives []objectives.Objective
	// Candidate is all that the run shows, and Changed means that this differs from the user's files.
	Candidate Candidate
	Changed   bool
	// Snapshot identifies the project around the file on which the report's verdicts hold.
	Snapshot string
	Applied  bool
	Delivery Delivery
	// Undelivered says why a text that was to be delivered is still on offer.
	Undelivered error
}

// A Run is a run that has started.
type Run struct {
	ID int64

	runner  *Runner
	request Request
	lock    fileLock
	stop    context.CancelFunc
	done    chan struct{}
	began   time.Time
	// onDisk is the saved file as the run began.
	onDisk string

	// Only the run's goroutine touches these until done is closed.
	record  store.Run
	checker *check.Checker
	notes   []string
	// best and shown are the iterations of those names in the report.
	best, shown agent.Iteration
	result      Result
}

// Start checks the request, records a run and sets it going. Ending ctx ends the run and its delivery.
// Its errors are refusals, for which no run is recorded; what goes wrong later is in the report.
func (r *Runner) Start(ctx context.Context, req Request) (*Run, error) {
	r.probing.Go(func() { shadow.Confinement(r.shadowOptions()) }) // The first check would otherwise wait for it.
	if err := r.admit(req.File, req.Text); err != nil {
		return nil, err
	}
	if err := r.recoverInterrupted(); err != nil {
		return nil, err
	}
	record, err := r.plan(req, text.Clean(req.Text))
	if err != nil {
		return nil, err
	}
	return r.launch(ctx, req, record)
}

// launch records a run that has been planned, and sets it going.
func (r *Runner) launch(ctx context.Context, req Request, record store.Run) (*Run, error) {
	run := &Run{runner: r, request: req, record: record, done: make(chan struct{}), began: time.Now()}
	if req.part == nil || !isWhole(req.File) { // A batch holds its root's lock itself.
		run.lock = r.lockFor(record.Path)
	}
	if err := run.lock.acquire(req.File); err != nil {
		return nil, err
	}
	if err := r.store.BeginRun(&run.record); err != nil {
		run.lock.release()
		return nil, err
	}
	run.ID = run.record.Report.Run
	run.onDisk, _ = req.File.Read() // A buffer need not have a file that can be read.
	run.lock.sign(run.ID)

	working, stop := context.WithCancel(ctx)
	run.stop = stop
	if run.lock != nil {
		r.mu.Lock()
		r.live[record.Path] = run
		r.mu.Unlock()
	}
	go run.live(ctx, working)
	return run, nil
}

// Stop asks the run to end, and returns at once.
func (run *Run) Stop() { run.stop() }

// Wait returns once the run's delivery is over, its end is in the ledger, and another may start.
func (run *Run) Wait() Result {
	<-run.done
	return run.result
}

// Stop ends the file's run, in whichever process, and waits for it to let go. It reports whether there was one.
func (r *Runner) Stop(ctx context.Context, file workspace.File) (bool, error) {
	r.mu.Lock()
	own := r.live[file.Abs()]
	r.mu.Unlock()
	if own != nil {
		own.Stop()
		own.Wait()
		return true, nil
	}
	lock := r.lockFor(file.Abs())
	if !lock.held() {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if err := lock.evict(ctx); err != nil {
		return true, fmt.Errorf("the run on %s was asked to stop and has not yet: %w", file.Path, err)
	}
	return true, nil
}

// live is the run's goroutine. A stop ends working; a text that is to be delivered even so goes out under ctx.
func (run *Run) live(ctx, working context.Context) {
	var watcher sync.WaitGroup
	watcher.Go(func() { run.lock.watch(working, run.stop) })

	run.take(run.work(working))
	if working.Err() == nil {
		ctx = working
	}
	run.deliver(ctx)
	run.end()

	run.stop()
	watcher.Wait()
	run.runner.mu.Lock()
	delete(run.runner.live, run.record.Path)
	run.runner.mu.Unlock()
	run.lock.release()
	close(run.done)
}
