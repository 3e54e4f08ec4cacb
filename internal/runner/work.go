package runner

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"

	"goal-lsp/agent"
	"goal-lsp/internal/check"
	"goal-lsp/internal/words"
	"goal-lsp/objectives"
)

// This file is a run's side of the loop: it gives the loop its task, and keeps what the loop reports.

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
	checker := r.checkerFor(req)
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
	if err == nil && req.part != nil {
		err = req.part.join(r, run.ID, &task)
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
	if req.part != nil {
		req.part.qualify(&report)
	}
	return report
}

func (r *Runner) checkerFor(req Request) *check.Checker {
	if req.part != nil {
		return req.part.project.Checker
	}
	return r.checker(req.File, req.Text)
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
	if part := run.request.part; part != nil {
		brief.Hints = part.hints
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
	// A result that was checked on top of others has no snapshot, so that it is checked again when it is applied alone.
	if part := run.request.part; run.checker != nil && (part == nil || len(part.project.Under) == 0) {
		run.record.Snapshot = around(run.checker, nil)
	}
}
