package runner

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"goal-lsp/internal/check"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/verdict"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// guardsOf returns the objectives that guard a file which a run changes beside its own, and a stamp that changes when they do.
func (r *Runner) guardsOf(root, file string) (objs []objectives.Objective, stamp string, err error) {
	place := workspace.File{Root: root, Path: file}
	objs, mistakes := r.Team(place)
	if len(mistakes) > 0 {
		return nil, "", fmt.Errorf("its objectives cannot be read: %w", mistakes)
	}
	stored, err := r.store.Personal(place.Abs())
	if stored != nil {
		objs = slices.Insert(objs, 0, stored.Objective)
	}
	encoded, _ := json.Marshal(objs)
	return objs, fmt.Sprintf("%.8x", sha256.Sum256(encoded)), err
}

// approvedGuardsOf is [Runner.guardsOf] for objectives that are about to run. Unless trusted, their commands need approval.
func (r *Runner) approvedGuardsOf(root, file string, trusted bool) (objs []objectives.Objective, stamp string, err error) {
	objs, stamp, err = r.guardsOf(root, file)
	if err == nil && !trusted {
		err = r.requireTrust(root, objs)
	}
	return objs, stamp, err
}

// personalBeside returns the personal objectives of the project's other files.
func (r *Runner) personalBeside(file workspace.File) (objs []objectives.Objective, err error) {
	others, err := r.store.PersonalUnder(file.Root)
	for _, other := range slices.DeleteFunc(others, func(other string) bool { return other == file.Path }) {
		stored, err := r.store.Personal(workspace.File{Root: file.Root, Path: other}.Abs())
		if err != nil {
			return nil, err
		}
		if stored != nil {
			objs = append(objs, stored.Objective)
		}
	}
	return objs, err
}

// guards is the run's [check.Checker.Guarding]. It records which objectives it saw, for the delivery to compare.
func (run *Run) guards(file string) ([]objectives.Objective, error) {
	objs, stamp, err := run.runner.approvedGuardsOf(run.record.Root, file, run.request.Trust)
	if _, known := run.record.Guarded[file]; err == nil && !known {
		run.record.Guarded[file] = stamp
	}
	return objs, err
}

// guardsMoved reports whether the objectives of any other file of the candidate are not those that its run saw.
func (r *Runner) guardsMoved(c Candidate) (bool, error) {
	for _, edit := range tree.Edits(c.OthersBefore, c.Others) {
		if _, stamp, err := r.guardsOf(c.File.Root, edit.File); err != nil || stamp != c.record.Guarded[edit.File] {
			return true, err
		}
	}
	return false, nil
}

// recheckGuards holds a merged change to today's objectives of each other file that it touches.
func (r *Runner) recheckGuards(ctx context.Context, d *Delivery, k *check.Checker, users, merged tree.Change, t terms) error {
	edits := tree.Edits(users, merged)
	others := tree.Edits(users, merged.Without(k.File))
	guards, err := verdict.Guards(others, func(file string) ([]objectives.Objective, error) {
		objs, _, err := r.approvedGuardsOf(k.Root, file, t.trusted)
		return objs, err
	})
	if err != nil {
		return err
	}
	between, newTests := verdict.Between("", edits), verdict.NewTests(others)
	for _, g := range guards {
		before, err := k.Check(ctx, g.File, g.Objectives, users, nil)
		if err != nil {
			return err
		}
		after, doubts, err := g.Check(merged, newTests, func(change tree.Change) ([]objectives.Result, error) {
			return k.Check(ctx, g.Later, g.Objectives, change, before)
		})
		if err != nil {
			return err
		}
		if d.Notes = append(d.Notes, doubts...); slices.ContainsFunc(g.Objectives, isJudged) {
			d.Unjudged = d.notJudgedAgain()
		}
		for _, q := range check.Questions(g.Objectives, g.Later) {
			c := *q.Criterion
			compared := verdict.Compare(c, resultOf(before, c.ID), resultOf(after, c.ID), between.For(g.Later))
			switch said := c.ID + " on " + g.Later + " " + compared.String(); {
			case compared.Answer == verdict.Worse && !d.discarded:
				return unfit(d.where + ", " + said)
			case compared.Answer == verdict.Worse, compared.Answer.IsUnclear():
				d.Notes = append(d.Notes, said+".")
			}
		}
	}
	return nil
}
