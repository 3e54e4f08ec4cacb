package runner

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"goal-lsp/agent"
	"goal-lsp/internal/batch"
	"goal-lsp/internal/check"
	"goal-lsp/internal/survey"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// This file decides what a batch works on.

// A piece is one file with findings of its own, or one failure that all of a command's files share.
type piece struct {
	// file is [WholeProject] for a shared failure. Subject is then the file whose folder the command names, if it names one.
	file            workspace.File
	subject         string
	pursued, guards []objectives.Objective
	// key identifies the work across batches: the text, and the objectives.
	key string
	// earlier, unless it is 0, is a run of an earlier batch whose best this one starts from.
	earlier int64
	entry   batch.File

	// These come from the piece's latest run. stamps are those of the objectives of each file that the result touches.
	result *batch.Result
	stamps map[string]string
	usage  agent.Usage
}

func (p *piece) objectives() []objectives.Objective { return slices.Concat(p.pursued, p.guards) }

func (f *fixing) pursues(o objectives.Objective) bool { return o.Path != "" && isNamed(o, f.Pursue) }

// choose surveys the project, and makes the pieces. Those that are not to be worked on have their cause already.
func (f *fixing) choose(ctx context.Context) error {
	if err := f.requireObjectives(ctx); err != nil {
		return err
	}
	_, edited, err := f.engine.Snapshot(ctx)
	if err != nil {
		return err
	}
	found, err := f.survey(ctx, survey.Request{
		Root: f.Root, Paths: f.Paths, Shard: f.Shard, Jobs: f.Jobs, Progress: f.Listener.Surveying,
		Wants: func(o objectives.Objective, _ objectives.Criterion) bool { return f.pursues(o) },
	}, surveying{engine: f.engine, trust: f.Trust, allowance: &batch.Share{Budget: f.total}, saw: f.starts.Saw, edited: edited})
	switch {
	case err != nil:
		return err
	case len(found.Mistakes) > 0:
		return found.Mistakes
	case len(found.Faults) > 0 && f.total.Spent() != nil:
		return fmt.Errorf("%w while the files were judged", f.total.Spent())
	case len(found.Faults) > 0:
		return fault{errors.New(strings.Join(found.Faults, "\n"))}
	}
	f.warnings = found.Warnings
	shared := map[string]bool{}
	for _, file := range found.Files {
		if err := f.addPieces(file, found.Elsewhere, shared); err != nil {
			return err
		}
	}
	if err := f.recall(ctx); err != nil || f.Trust {
		return err
	}
	var all []objectives.Objective
	for _, p := range f.pieces {
		for _, o := range p.objectives() {
			if !slices.ContainsFunc(all, func(known objectives.Objective) bool { return known.Path == o.Path }) {
				all = append(all, o)
			}
		}
	}
	return f.requireTrust(f.Root, all)
}

func (f *fixing) requireObjectives(ctx context.Context) error {
	all, mistakes, err := f.RootObjectives(ctx, f.Root)
	if err != nil {
		return err
	}
	return requireNamed(all, mistakes, f.Pursue)
}

// addPieces makes one for the file's own findings, and one for each shared failure that has none yet.
func (f *fixing) addPieces(surveyed survey.File, elsewhere, shared map[string]bool) error {
	failing := slices.DeleteFunc(slices.Clone(surveyed.Criteria), func(r survey.Result) bool { return !r.Fails })
	if len(failing) == 0 {
		return nil
	}
	objs, stamp, err := f.guardsOf(f.Root, surveyed.Path)
	if err != nil {
		return err
	}
	own := &piece{file: workspace.File{Root: f.Root, Path: surveyed.Path}, subject: surveyed.Path, stamps: map[string]string{surveyed.Path: stamp}}
	own.entry = batch.File{File: surveyed.Path, Outcome: batch.Skipped}
	for _, q := range allQuestions(objs, surveyed.Path) {
		i := slices.IndexFunc(failing, func(r survey.Result) bool { return r.ID == q.Criterion.ID })
		switch perFolder := check.RunsPerFolder(q.Criterion.Text); {
		case i < 0:
		case !batch.IsShared(*q.Criterion) || failing[i].Evidence != nil && failing[i].Evidence.Divisible:
			own.entry.Criteria = append(own.entry.Criteria, q.Criterion.ID)
			own.entry.Findings += max(1, len(failing[i].Findings))
		case !shared[q.Invocation()] && (perFolder || !elsewhere[q.Objective.Path]):
			shared[q.Invocation()] = true
			f.pieces = append(f.pieces, f.sharedPiece(q, failing[i].Result, perFolder))
		}
	}
	for _, o := range objs {
		o.KeepLast = false
		if f.pursues(o) && slices.ContainsFunc(o.Criteria, own.failed) {
			own.pursued = append(own.pursued, o)
		} else {
			own.guards = append(own.guards, o)
		}
	}
	if len(own.pursued) > 0 {
		f.pieces = append(f.pieces, own)
	}
	return nil
}

func (p *piece) failed(c objectives.Criterion) bool { return slices.Contains(p.entry.Criteria, c.ID) }

func allQuestions(objs []objectives.Objective, file string) (all []check.Question) {
	for i := range objs {
		for j := range objs[i].Criteria {
			all = append(all, check.Question{Objective: &objs[i], Criterion: &objs[i].Criteria[j], File: file})
		}
	}
	return all
}

func (f *fixing) sharedPiece(q check.Question, failure objectives.Result, perFolder bool) *piece {
	o := *q.Objective
	o.Statement, o.Criteria, o.KeepLast = "", []objectives.Criterion{*q.Criterion}, false
	p := &piece{file: WholeProject(f.Root), pursued: []objectives.Objective{o}, stamps: map[string]string{}}
	p.entry = batch.File{Outcome: batch.Skipped, Criteria: []string{q.Criterion.ID}, Findings: 1}
	if failure.Evidence != nil {
		p.entry.Findings = max(1, len(failure.Evidence.Findings))
	}
	if perFolder {
		p.subject = q.File
	}
	return p
}

// recall looks up what earlier batches made of each piece, puts the cheap ones first, and applies the limit.
func (f *fixing) recall(ctx context.Context) error {
	session := f.engine.Open()
	snapshot, _, err := f.engine.Snapshot(ctx)
	if err != nil {
		return err
	}
	f.record.Snapshot = snapshot.Around()
	for _, p := range f.pieces {
		state, saved := f.record.Snapshot, session.Saved(p.file.Path)
		if !isWhole(p.file) {
			state = text.Clean(saved.Content)
			if err := f.admit(p.file, saved.Content); err != nil {
				p.leave(batch.Fault, err.Error())
			} else if saved.Deleted {
				p.leave(batch.Fault, whyUnreadable(p.file))
			}
		}
		work, _ := json.Marshal([]any{p.file, p.subject, state, names(p.pursued), p.objectives()}) // Objectives always encode.
		p.key = fmt.Sprintf("%x", sha256.Sum256(work))
		if err := f.recallPiece(p); err != nil {
			return err
		}
	}
	// Those that have an earlier result come first.
	slices.SortStableFunc(f.pieces, func(a, b *piece) int { return cmp.Compare(min(b.earlier, 1), min(a.earlier, 1)) })
	chosen := 0
	for _, p := range f.pieces {
		if p.entry.Left != "" {
			continue
		}
		if chosen++; f.Limit > 0 && chosen > f.Limit {
			p.leave(batch.OverLimit, "")
		}
	}
	return nil
}

// whyUnreadable explains a file of which the snapshot has no text.
func whyUnreadable(file workspace.File) string {
	_, err := workspace.ReadText(file.FS(), file.Path)
	if err == nil {
		return "it changed as the batch began"
	}
	return err.Error()
}

// recallPiece goes back through the runs on the same work, as far as the last that failed.
func (f *fixing) recallPiece(p *piece) error {
	tries, err := f.store.Tries(p.key)
	for _, try := range tries {
		switch report := try.Report; {
		case try.GivenUp != "" || hasFailed(report):
			if !f.Retry && p.earlier == 0 && p.entry.Left == "" {
				p.entry.Run, p.entry.Outcome = report.Run, report.Outcome
				p.leave(batch.FailedBefore, cmp.Or(try.GivenUp, report.Reason))
			}
			return err
		case p.earlier == 0 && len(report.Files) > 0 && report.Usage.Calls > 0:
			p.earlier = report.Run // What only fixers made costs nothing to make again.
		}
	}
	return err
}

// hasFailed reports whether a run had its chance and missed it.
func hasFailed(report agent.Report) bool {
	return report.Problem == "" && slices.Contains([]agent.Outcome{agent.Stalled, agent.Exhausted, agent.Blocked}, report.Outcome)
}

func (p *piece) leave(cause batch.Cause, reason string) {
	p.entry.Fixed, p.entry.By, p.entry.Left, p.entry.Reason, p.result = false, "", cause, reason, nil
}

// summarize says what the work on those pieces may cost.
func (f *fixing) summarize(todo []*piece) batch.Plan {
	plan := batch.Plan{Files: len(todo), TimeMS: f.Total.Time.Milliseconds()}
	for _, p := range todo {
		own := f.budget(f.Budget, p.pursued).Resolved()
		plan.Findings += p.entry.Findings
		plan.Calls += own.Calls
		plan.Tokens += own.Tokens
		if p.earlier != 0 {
			plan.Reused++
		}
	}
	most := objectives.Budget{Calls: plan.Calls, Tokens: plan.Tokens}.Min(f.Total)
	plan.Calls, plan.Tokens = most.Calls, most.Tokens
	for _, p := range f.pieces {
		switch p.entry.Left {
		case batch.FailedBefore:
			plan.FailedBefore++
		case batch.OverLimit:
			plan.OverLimit++
		}
	}
	return plan
}
