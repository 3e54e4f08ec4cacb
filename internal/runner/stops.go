package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"goal-lsp/agent"
	"goal-lsp/internal/llm"
	"goal-lsp/internal/store"
	"goal-lsp/internal/survey"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// A Stop is the hook's verdict on a coding agent that wanted to stop.
type Stop = store.Stop

// AddStop puts a verdict in the root's history.
func (r *Runner) AddStop(root string, stop Stop) error { return r.store.AddStop(root, stop) }

// Stops returns the verdicts on changes to the file, or to the whole project, newest first.
func (r *Runner) Stops(file workspace.File) ([]Stop, error) {
	all, err := r.store.Stops(file.Root)
	return slices.DeleteFunc(all, func(stop Stop) bool {
		return !isWhole(file) && !slices.ContainsFunc(stop.Files, func(c agent.FileChange) bool { return c.File == file.Path })
	}), err
}

// surveyForHook has nobody to ask, so it leaves out a command that is not approved, and evaluates the rest.
func surveyForHook(ctx context.Context, req survey.Request, host survey.Host) (survey.Report, error) {
	approve, judge := host.Approve, host.Judge
	host.Approve = func([]objectives.Objective) error { return nil }
	host.MayRun = func(o objectives.Objective) error {
		err := approve([]objectives.Objective{o})
		if errors.As(err, new(*UntrustedError)) {
			return fmt.Errorf("`%s` is not approved, so it was not run; approve it with `goal-lsp trust`", o.Criteria[0].Text)
		}
		return err
	}
	host.Judge = func(ctx context.Context, file workspace.File, clean string, objs []objectives.Objective, checked []objectives.Result) ([]objectives.Result, error) {
		results, err := judge(ctx, file, clean, objs, checked)
		if errors.Is(err, llm.ErrNoModel) {
			err = errors.Unwrap(err) // The hook has no --no-judge to advise.
		}
		return results, err
	}
	report, err := survey.Run(ctx, req, host)
	if len(report.Escaped) > 0 {
		report.Warnings = append(report.Warnings, escapedWarning(report.Escaped))
	}
	return report, err
}

// ActivePersonal maps the root's files to their personal objectives, where those are active. One whose fix was undone is.
func (r *Runner) ActivePersonal(root string) (map[string]objectives.Objective, error) {
	files, err := r.store.PersonalUnder(root)
	active := map[string]objectives.Objective{}
	for _, name := range files {
		file := workspace.File{Root: root, Path: name}
		raw, _ := file.Read() // Without a text, a selection of lines stays where it was.
		clean := text.Clean(raw)
		stored, err := r.personal(file, clean)
		if err != nil {
			return nil, err
		}
		if r.reopenIfUndone(file, stored, clean); stored != nil && stored.Status == store.Active {
			active[name] = stored.Objective
		}
	}
	return active, err
}
