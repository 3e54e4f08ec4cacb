package runner

import (
	"context"
	"fmt"
	"slices"

	"goal-lsp/agent"
	"goal-lsp/internal/store"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// An Evaluation is the verdicts on one text of a file.
type Evaluation struct {
	Results []objectives.Result
	// Snapshot identifies the project around the file, as [tree.Snapshot.Around] does. A command's verdict holds on it alone.
	Snapshot string
}

// Evaluate gives the verdicts on a text by every objective that applies, and changes nothing in it.
// A personal objective that was done and is no longer met becomes active again. Beside an error there may still be verdicts.
func (r *Runner) Evaluate(ctx context.Context, file workspace.File, raw string) (Evaluation, error) {
	if err := r.admit(file, raw); err != nil {
		return Evaluation{}, err
	}
	clean := text.Clean(raw)
	objs, mistakes := r.Team(file)
	stored, err := r.personal(file, clean)
	switch {
	case err != nil:
		return Evaluation{}, err
	case stored != nil:
		objs = slices.Insert(objs, 0, stored.Objective)
	case len(objs) == 0 && len(mistakes) > 0:
		return Evaluation{}, mistakes
	case len(objs) == 0:
		return Evaluation{}, fmt.Errorf("%s has no objective: set one first", file.Path)
	}
	notes, err := r.store.Notes(file.Abs())
	if err != nil {
		return Evaluation{}, err
	}
	if err := r.requireTrust(file.Root, objs); err != nil {
		return Evaluation{}, err
	}
	checker := r.checker(file, raw)
	checked, err := checker.CheckAlone(ctx, objs, clean)
	if checker.Close(); err != nil {
		return Evaluation{}, err
	}
	brief := agent.Brief{File: file.Path, Pursued: objs, Notes: notes, Budget: r.Settings.Budget}
	results, err := agent.Evaluate(ctx, r.task(ctx, checker, clean, func() agent.Brief { return brief }), checked)
	if err == nil && stored != nil && stored.Status == Done && !agent.Met(stored.Objective, results) {
		err = r.store.SetStatus(file.Abs(), store.Active, "no longer met")
	}
	return Evaluation{results, around(checker, nil)}, err
}

// Check decides those of the objectives' criteria that need no model.
func (r *Runner) Check(ctx context.Context, file workspace.File, raw string, objs []objectives.Objective) (Evaluation, error) {
	if err := r.requireTrust(file.Root, objs); err != nil {
		return Evaluation{}, err
	}
	checker := r.checker(file, raw)
	defer checker.Close()
	results, err := checker.CheckAlone(ctx, objs, text.Clean(raw))
	return Evaluation{results, around(checker, nil)}, err
}
