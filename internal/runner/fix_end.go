package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/batch"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/words"
)

// This file checks a batch's results together, and records its end.

// combine returns the pieces whose results hold together. One that is at fault goes back to the loop once, for as long
// as working lasts.
func (f *fixing) combine(ctx, working context.Context, todo []*piece) (taken []*piece, err error) {
	taken, rejected, err := f.sift(ctx, nil, todo)
	if err != nil || len(rejected) == 0 {
		return taken, err
	}
	_, under, _ := batch.Combine(resultsOf(taken))
	var again []*piece
	for _, p := range todo {
		objection, isRejected := rejected[p]
		if !isRejected {
			continue
		}
		switch limit := f.budget(f.Budget, p.pursued).Resolved(); {
		case len(under.Only(p.result.After.Files()...)) > 0:
			p.leave(batch.Conflict, objection.Why)
		case p.usage.Calls >= limit.Calls || p.usage.Tokens() >= limit.Tokens:
			f.giveUp(p, batch.NotTogether, objection.Why)
		default:
			again = append(again, p)
		}
	}
	f.update(func() { f.progress.Stage = batch.Mending })
	f.rounds.Each(working, len(again), func(i int) {
		p := again[i]
		f.runPiece(working, p, &comeback{rejected[p], under})
		switch p.entry.Left {
		case batch.NotMet, batch.Blocked:
			f.giveUp(p, batch.NotTogether, rejected[p].Why)
		case batch.OverBudget, batch.Stopped, batch.Fault:
			p.leave(batch.NotTogether, rejected[p].Why)
		}
	})
	more, rejected, err := f.sift(ctx, taken, again)
	for p, objection := range rejected {
		f.giveUp(p, batch.NotTogether, objection.Why)
	}
	return append(taken, more...), err
}

// sift checks the results of some pieces beside those that are taken. On an error it takes none of them.
func (f *fixing) sift(ctx context.Context, taken, pieces []*piece) (kept []*piece, rejected map[*piece]batch.Objection, err error) {
	f.update(func() { f.progress.Stage = batch.Combining })
	pieces = withoutConflicts(taken, pieces)
	objections, err := batch.Referee{Starts: f.starts, Jobs: f.Jobs}.Sift(ctx, resultsOf(taken), resultsOf(pieces))
	rejected = map[*piece]batch.Objection{}
	for _, p := range pieces {
		switch objection, isRejected := objections[p.result]; {
		case err != nil && ctx.Err() != nil:
			p.leave(batch.Stopped, "")
		case err != nil:
			p.leave(batch.Fault, err.Error())
		case isRejected:
			rejected[p] = objection
		default:
			kept = append(kept, p)
		}
	}
	return kept, rejected, err
}

// withoutConflicts returns the pieces that have a result, and leaves each that cannot be merged with those before it.
// A merged text has not been judged, so a judged file takes one result only.
func withoutConflicts(taken, pieces []*piece) (fitting []*piece) {
	byFile := map[string][]*piece{}
	for i, p := range slices.Concat(taken, pieces) {
		if p.result == nil {
			continue
		}
		for _, file := range p.result.After.Files() {
			all := append(slices.Clip(byFile[file]), p)
			if len(all) == 1 || i < len(taken) {
				continue
			}
			if _, _, merged := batch.Combine(resultsOf(all)); !merged || slices.ContainsFunc(all, (*piece).isJudged) {
				p.leave(batch.Conflict, fmt.Sprintf("the result for %s changes %s too; save that, and fix again", all[0].entry.Name(), file))
				break
			}
		}
		if p.result == nil {
			continue
		}
		for file := range p.result.After {
			byFile[file] = append(byFile[file], p)
		}
		if i >= len(taken) {
			fitting = append(fitting, p)
		}
	}
	return fitting
}

func (p *piece) isJudged() bool { return slices.ContainsFunc(p.objectives(), isJudged) }

func resultsOf(pieces []*piece) (results []*batch.Result) {
	for _, p := range pieces {
		results = append(results, p.result)
	}
	return results
}

// end records the batch, with what it has taken as its offer. failure is what kept results from being checked together.
func (f *fixing) end(ctx, working context.Context, taken []*piece, failure error) FixResult {
	record := &f.record
	record.Guarded = map[string]string{}
	for _, p := range taken {
		p.entry.Fixed = true
		maps.Copy(record.Guarded, p.stamps)
	}
	if f.drifted || f.starts.Drifted() {
		record.Snapshot = "" // The result is then checked again when it is applied.
		f.warnings = append(f.warnings, "Not every check saw the same project, since it changed while they ran.")
	}
	result := FixResult{Cause: f.cause(ctx, working, failure)}
	result.Report = f.report(result.Cause)
	record.Report = ownReport(record.Report, result.Report, result.Cause)

	var change tree.Change
	record.Originals, change, _ = batch.Combine(resultsOf(taken))
	for _, edit := range tree.Edits(record.Originals, change) {
		record.Report.Files = append(record.Report.Files, agent.FileChange{File: edit.File, Change: edit.Kind()})
	}
	iterations := []agent.Iteration{{Decision: agent.Kept, Reason: "the starting text", Text: new("")}}
	if result.Changed = len(taken) > 0; result.Changed {
		record.Offered, record.Report.Best = true, 1
		iterations = append(iterations, agent.Iteration{
			N: 1, Decision: agent.Kept, Reason: "the results hold together", Text: new(""), Others: change, Files: record.Report.Files,
			Criteria: record.Report.Criteria, Flags: []string{},
		})
	}
	result.Candidate = Candidate{File: WholeProject(f.Root), Run: record.Report.Run, Iteration: record.Report.Best, OthersBefore: record.Originals, Others: change, record: *record}
	if err := f.store.EndBatch(*record, iterations, result.Report); err != nil {
		result.Cause, result.Report.Stopped = err, err.Error()
	}
	return result
}

// cause says why some piece did not get its chance, or returns nil.
func (f *fixing) cause(ctx, working context.Context, failure error) error {
	cutShort := slices.ContainsFunc(f.pieces, func(p *piece) bool { return p.entry.Left == batch.OverBudget || p.entry.Left == batch.Stopped })
	switch {
	case ctx.Err() != nil, errors.Is(context.Cause(working), ErrStopped):
		return ErrStopped
	case failure != nil:
		return fault{failure}
	case f.halted != nil:
		return fault{errors.New(f.halted.Reason)}
	case cutShort:
		return cmp.Or(context.Cause(working), f.total.Spent())
	}
	return nil
}

func (f *fixing) report(cause error) batch.Report {
	report := batch.Report{
		Run: f.record.Report.Run, Files: []batch.File{}, StartedAt: f.record.Report.StartedAt, DurationMS: time.Since(f.began).Milliseconds(),
		Warnings: append([]string{}, slices.Compact(slices.Sorted(slices.Values(f.warnings)))...),
	}
	if report.Usage, _ = f.total.State(); cause != nil {
		report.Stopped = cause.Error()
	}
	if f.halted != nil {
		report.Problem = f.halted.Problem
	}
	for _, p := range f.pieces {
		entry := p.entry
		if entry.Reason = words.Sentence(entry.Reason, p.objectives()); entry.Fixed {
			report.Summary.Fixed++
		} else {
			entry.Left = cmp.Or(entry.Left, batch.Stopped)
			report.Summary.Left++
		}
		report.Files = append(report.Files, entry)
	}
	slices.SortStableFunc(report.Files, func(a, b batch.File) int { return strings.Compare(a.File, b.File) })
	return report
}

// ownReport fills in the report of a batch's own run.
func ownReport(run agent.Report, report batch.Report, cause error) agent.Report {
	run.Usage, run.DurationMS, run.Warnings, run.Problem = report.Usage, report.DurationMS, report.Warnings, report.Problem
	run.Reason = fmt.Sprintf("a batch fixed %s of %s", words.Number(report.Summary.Fixed), words.Count(len(report.Files), "file"))
	switch {
	case report.Summary.Left == 0:
		run.Outcome = agent.Achieved
	case errors.Is(cause, ErrStopped):
		run.Outcome = agent.Cancelled
	case errors.As(cause, new(batch.Spent)):
		run.Outcome = agent.Exhausted
	case cause != nil:
		run.Outcome, run.Reason = agent.Failed, run.Reason+": "+cause.Error()
	default:
		run.Outcome = agent.Stalled
	}
	return run
}
