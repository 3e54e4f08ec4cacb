package runner

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/batch"
	"goal-lsp/internal/check"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

// This file makes the run of each piece of a batch.

const (
	// maxFaults is how many runs in a row must fail to work before the fault is taken for the batch's, and not a file's.
	maxFaults = 3
	// A later file is shown maxExamples accepted diffs, of exampleBytes each at most.
	maxExamples, exampleBytes = 2, 1200
)

// An example is a model's accepted diff, and the criteria that it mended.
type example struct {
	patch    string
	criteria []string
}

// A comeback sends a piece back to the loop, since its result did not hold together with the others.
// It has the objection, and in under the results that were taken, with which the piece's next one must hold.
type comeback struct {
	batch.Objection
	under tree.Change
}

func (f *fixing) work(ctx context.Context, todo []*piece) {
	f.update(func() { f.progress.Stage, f.progress.Total = batch.Fixing, len(todo) })
	f.rounds.Each(ctx, len(todo), func(i int) {
		p := todo[i]
		if p.earlier == 0 {
			f.update(func() {
				if f.workBegan.IsZero() {
					f.workBegan = time.Now()
				}
			})
		}
		ran := f.runPiece(ctx, p, nil)
		f.update(func() {
			if f.progress.Done++; p.entry.Left == "" {
				f.progress.Met++
			}
			if ran && p.earlier == 0 {
				f.fresh, f.lastEnded = f.fresh+1, time.Now()
			}
			if ran {
				f.Listener.Ended(p.entry)
			}
		})
	})
}

// runPiece makes one run and takes in its end. It reports false if the batch can no longer afford one.
func (f *fixing) runPiece(ctx context.Context, p *piece, back *comeback) (ran bool) {
	if why := f.mayNotStart(ctx, p, back); why != nil {
		p.leave(causeOf(why), "")
		return false
	}
	req, record, err := f.request(p, back)
	var run *Run
	if err == nil {
		run, err = f.launch(ctx, req, record)
	}
	if err != nil {
		p.leave(batch.Fault, err.Error())
		return true
	}
	result := run.Wait()
	f.takeIn(ctx, p, run, result)
	f.update(func() {
		f.progress.Live = slices.DeleteFunc(f.progress.Live, func(live batch.Live) bool { return live.File == p.entry.Name() })
		f.drifted = f.drifted || len(run.checker.Drifted) > 0
		if len(run.checker.Escaped) > 0 {
			f.warnings = append(f.warnings, escapedWarning(run.checker.Escaped))
		}
		f.learn(p, result)
	})
	return true
}

// mayNotStart says why the piece gets no run, or returns nil. Reusing an earlier result needs no model call, so it goes on
// when none may be made. So do fixers, unless a fault has halted the batch.
func (f *fixing) mayNotStart(ctx context.Context, p *piece, back *comeback) error {
	closed := f.total.Spent()
	hasFixers := slices.ContainsFunc(p.objectives(), func(o objectives.Objective) bool { return len(o.Fix) > 0 })
	isFree := p.earlier != 0 || hasFixers && !errors.As(closed, new(fault))
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case back == nil && isFree:
		return nil
	}
	return closed
}

func causeOf(why error) batch.Cause {
	if errors.As(why, new(batch.Spent)) {
		return batch.OverBudget
	}
	return batch.Stopped
}

func (f *fixing) examplesFor(p *piece) (hints []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, e := range f.examples {
		if len(hints) < maxExamples && slices.Contains(e.criteria, p.entry.Criteria[0]) {
			hints = append(hints, "For example, this change to another file was accepted:\n"+text.Fenced(".diff", e.patch))
		}
	}
	return hints
}

// learn keeps a result as an example, and halts the batch on a fault that no other file would escape. It needs the lock.
func (f *fixing) learn(p *piece, result Result) {
	report := result.Report
	known := 0
	for _, e := range f.examples {
		if slices.Contains(e.criteria, p.entry.Criteria[0]) {
			known++
		}
	}
	// A file that belongs to a hidden check must not be shown to the runs of others.
	hides := slices.ContainsFunc(allQuestions(p.objectives(), ""), func(q check.Question) bool { return q.Criterion.Hidden })
	if p.result != nil && p.entry.By != batch.ByFixer && known < maxExamples && !hides && !isWhole(p.file) {
		if shown := patch(p.result.Before, p.result.After); len(shown) <= exampleBytes {
			f.examples = append(f.examples, example{shown, p.entry.Criteria})
		}
	}

	if report.Outcome != agent.Failed && report.Problem == "" {
		if report.Usage.Calls > 0 {
			f.faults = 0
		}
		return
	}
	f.faults++
	why := errors.New(report.Reason)
	switch {
	case f.halted != nil:
	case report.Problem == "no_model", report.Problem == "no_agent": // The fixers can still work.
		f.halted = &report
		f.total.Close(why)
	case f.faults >= maxFaults, slices.Contains([]string{"bad_key", "logged_out", "out_of_quota", "unreachable"}, report.Problem):
		f.halted = &report
		f.total.Close(fault{why})
	}
}

// A pieceListener shows one run in the batch's progress.
type pieceListener struct {
	*fixing
	name string
}

func (l pieceListener) Stage(progress agent.Progress) {
	l.update(func() {
		i, isLive := slices.BinarySearchFunc(l.progress.Live, l.name, func(live batch.Live, name string) int { return strings.Compare(live.File, name) })
		if !isLive {
			l.progress.Live = slices.Insert(l.progress.Live, i, batch.Live{File: l.name})
		}
		l.progress.Live[i].Progress = progress
	})
}

func (pieceListener) Iteration(agent.Iteration, agent.Report, string) error { return nil }
