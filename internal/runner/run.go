package runner

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/check"
	"goal-lsp/internal/store"
	"goal-lsp/internal/text"
	"goal-lsp/internal/words"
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
}

// A Result is how a run ended.
type Result struct {
	Report agent.Report
	// Objectives are those that the report's verdicts are on: the pursued ones, then the guards.
	Objectives []objectives.Objective
	// Original is the user's text at the start, and Shown the text of [agent.Report.Shown]. Both are clean.
	Original, Shown string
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
	run := &Run{runner: r, request: req, record: record, lock: r.lockFor(record.Path), done: make(chan struct{}), began: time.Now()}
	if err := run.lock.acquire(req.File.Path); err != nil {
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
	r.mu.Lock()
	r.live[record.Path] = run
	r.mu.Unlock()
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

func (run *Run) work(ctx context.Context) (report agent.Report) {
	failed := func(err error) agent.Report {
		report := run.record.Report
		report.Outcome, report.Reason = agent.Failed, err.Error()
		return report
	}
	defer func() {
		if cause := recover(); cause != nil {
			report = failed(panicked(cause))
		}
	}()
	r, req := run.runner, run.request
	checker := r.checker(req.File, req.Text)
	defer checker.Close()
	checker.Header, checker.Guarding, run.checker = req.Header, run.guards, checker
	roles := &cast{runner: r, checker: checker}
	task := roles.task(ctx, run.record.Original, run.brief)
	task.Listener = run

	objs := slices.Concat(run.record.Pursued, run.record.Guards)
	var warning string
	err := checker.Ready(ctx, objs, checker.File)
	if err == nil {
		checker.Personal, err = r.personalBeside(req.File)
	}
	if err == nil && req.Resume {
		warning, err = r.resume(ctx, &task, req.File, checker)
	}
	if err != nil {
		return failed(err)
	}
	if run.record.NoFile {
		task.Text, task.Resume = "", ""
	}
	report, err = agent.Run(ctx, task)
	if err != nil {
		report.Problem = problemOf(err)
	}
	if warning != "" {
		report.Warnings = append(report.Warnings, warning)
	}
	if len(checker.Drifted) > 0 {
		withholdProof(&report, "not every check saw the same project")
		report.Warnings = append(report.Warnings, "Not every check saw the same project, since both you and a check changed "+listOf(checker.Drifted)+". So nothing is proven.")
	}
	report.Warnings = append(report.Warnings, slices.Concat(r.confinementWarnings(objs, checker.Escaped), roles.report())...)
	return report
}

func panicked(cause any) error {
	slog.Error("a run panicked", "cause", cause, "stack", string(debug.Stack()))
	return fmt.Errorf("internal error: %v", cause)
}

// brief takes up the user's notes and changes to the personal objective. If they cannot be read, the last ones hold.
func (run *Run) brief() agent.Brief {
	r, record := run.runner, &run.record
	if notes, err := r.store.Notes(record.Path); err == nil {
		run.notes = notes
	}
	if record.PursuesStored() {
		if stored, _ := r.personal(run.request.File, record.Original); stored != nil {
			record.Pursued = slices.Concat([]objectives.Objective{stored.Objective}, record.Pursued[1:])
		}
	}
	brief := agent.Brief{
		Pursued: record.Pursued, Guards: record.Guards, Notes: run.notes,
		Budget: r.budget(run.request.Budget, record.Pursued), Edit: record.Edit, Allow: record.Allow,
	}
	if !record.NoFile {
		brief.File = run.request.File.Path
	}
	return brief
}

// Stage implements [agent.Listener].
func (run *Run) Stage(progress agent.Progress) {
	progress.Tally = words.Tally(run.record.Report.Criteria)
	run.request.Listener.Stage(progress)
}

// Iteration implements [agent.Listener].
func (run *Run) Iteration(it agent.Iteration, report agent.Report, best string) error {
	if run.record.NoFile { // The file that it was started from stays as it is.
		if best = run.record.Original; it.Text != nil {
			it.Text = &best
		}
	}
	for file := range it.Others {
		run.record.Originals[file] = run.checker.Original(file)
	}
	if it.N == report.Best {
		run.best = it
	}
	if it.N == report.Shown() && it.Text != nil {
		run.shown = it
	} else if report.Shown() == report.Best {
		run.shown = run.best
	}
	run.take(report)
	if err := run.runner.store.SaveRun(run.record, &it); err != nil {
		return err
	}
	return run.request.Listener.Iteration(it, run.record.Report, best)
}

// take makes the report the run's.
func (run *Run) take(report agent.Report) {
	if report.Run = run.ID; !isWhole(run.request.File) {
		report.File = run.request.File.Path
	}
	run.record.Report = report
	run.record.Offered = run.shown.Text != nil && len(report.Files) > 0
	if run.checker != nil {
		run.record.Snapshot = around(run.checker, nil)
	}
}
