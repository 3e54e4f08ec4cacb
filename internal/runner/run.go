package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/evaluate"
	"goal-lsp/internal/llm"
	"goal-lsp/internal/shadow"
	"goal-lsp/internal/store"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// A Request asks for one run.
type Request struct {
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
	Applied         bool
	Delivery        Delivery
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

	// Only the run's goroutine touches these until done is closed.
	record store.Run
	notes  []string
	result Result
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
	run := &Run{runner: r, request: req, record: record, lock: r.lockFor(record.Path), done: make(chan struct{})}
	if err := run.lock.acquire(req.File.Path); err != nil {
		return nil, err
	}
	if err := r.store.BeginRun(&run.record); err != nil {
		run.lock.release()
		return nil, err
	}
	run.ID = run.record.Report.Run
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

// Wait returns once the run's delivery, ledger and status are settled and another may start.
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

	run.finish(run.work(working))
	if working.Err() == nil {
		ctx = working
	}
	run.deliver(ctx)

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
	checker.Header = req.Header
	task := r.task(checker, run.record.Original, run.brief)
	task.Listener = run

	objs := slices.Concat(run.record.Pursued, run.record.Guards)
	var warning string
	err := cmp.Or(checker.Ready(ctx, objs), r.setStatus(run.record, store.Active, ""))
	if err == nil && req.Resume {
		task.Resume, warning, err = r.resumable(req.File, task.Text)
	}
	if err != nil {
		return failed(err)
	}
	report, err = agent.Run(ctx, task)
	if errors.Is(err, llm.ErrNoModel) {
		report.Problem = "no_model"
	}
	if warning != "" {
		report.Warnings = append(report.Warnings, warning)
	}
	report.Warnings = append(report.Warnings, r.confinementWarnings(objs, checker)...)
	return report
}

func panicked(cause any) error {
	slog.Error("a run panicked", "cause", cause, "stack", string(debug.Stack()))
	return fmt.Errorf("internal error: %v", cause)
}

func (r *Runner) confinementWarnings(objs []objectives.Objective, checker *evaluate.Checker) []string {
	if !slices.ContainsFunc(objs, func(o objectives.Objective) bool { return len(o.Commands()) > 0 }) {
		return nil
	}
	var warnings []string
	if confined, why := shadow.Confinement(r.shadowOptions()); !confined {
		warnings = append(warnings, "Checks were not confined: "+why)
	}
	if escaped := slices.Compact(slices.Sorted(slices.Values(checker.Escaped))); len(escaped) > 0 {
		warnings = append(warnings, "These real files changed while a check ran: "+text.OneLine(strings.Join(escaped, ", "), 300))
	}
	return warnings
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
	return agent.Brief{
		File: run.request.File.Path, Pursued: record.Pursued, Guards: record.Guards, Notes: run.notes,
		Budget: r.budget(run.request.Budget, record.Pursued),
	}
}

// Stage implements [agent.Listener].
func (run *Run) Stage(progress agent.Progress) { run.request.Listener.Stage(progress) }

// Iteration implements [agent.Listener].
func (run *Run) Iteration(it agent.Iteration, report agent.Report, best string) error {
	if it.N == report.Shown() && it.Text != nil {
		run.result.Shown = *it.Text
	} else if report.Shown() == report.Best {
		run.result.Shown = best
	}
	if err := run.save(report, &it); err != nil {
		return err
	}
	return run.request.Listener.Iteration(it, run.record.Report, best)
}

func (run *Run) save(report agent.Report, finished *agent.Iteration) error {
	report.Run = run.ID
	run.record.Report = report
	run.record.Offered = run.result.Shown != "" && run.result.Shown != run.record.Original
	return run.runner.store.SaveRun(run.record, finished)
}

// finish records the outcome and the status that follows from it.
func (run *Run) finish(report agent.Report) {
	r := run.runner
	err := run.save(report, nil)
	switch {
	case err != nil:
	case report.Outcome != agent.Achieved:
		err = r.setStatus(run.record, store.Paused, fmt.Sprintf("%s: %s", report.Outcome, report.Reason))
	case !run.record.Offered:
		err = r.delivered(run.record, report.Best, run.record.Original)
	}
	if err != nil {
		run.record.Report.Outcome, run.record.Report.Reason, run.record.Report.Proven = agent.Failed, err.Error(), false
	}
	run.result.Report, run.result.Original = run.record.Report, run.record.Original
	run.result.Objectives = slices.Concat(run.record.Pursued, run.record.Guards)
	if !run.record.Offered {
		run.result.Shown = run.record.Original
	}
}

func (run *Run) deliver(ctx context.Context) {
	defer func() {
		if cause := recover(); cause != nil {
			run.result.Undelivered = panicked(cause)
		}
	}()
	req, report := run.request, run.record.Report
	if !run.record.Offered || req.Deliver == nil || !req.Deliver(report) {
		return
	}
	best, err := run.runner.candidate(&run.record, report.Best)
	if err == nil && best == run.record.Original {
		return
	}
	if err == nil {
		run.result.Delivery, err = run.runner.deliver(ctx, run.record, report.Best, best, req.To, req.Trust)
	}
	run.result.Applied, run.result.Undelivered = err == nil, err
}
