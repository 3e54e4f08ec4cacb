package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"goal-lsp/agent"
	"goal-lsp/internal/check"
	"goal-lsp/internal/llm"
	"goal-lsp/internal/survey"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// Survey evaluates team objectives on many files, and records no run. With trust, their commands need no approval.
func (r *Runner) Survey(ctx context.Context, req survey.Request, trust bool) (survey.Report, error) {
	approve := func(objs []objectives.Objective) error {
		if trust {
			return nil
		}
		return r.requireTrust(req.Root, objs)
	}
	engine := r.Engine(req.Root)
	judge := func(ctx context.Context, file workspace.File, clean string, objs []objectives.Objective, checked []objectives.Result) ([]objectives.Result, error) {
		checker := r.checker(file, clean)
		defer checker.Close()
		if req.Staged {
			// The judge's context files are then the staged ones too.
			_, overlay, err := engine.Snapshot(ctx)
			if err != nil {
				return nil, err
			}
			checker.Engine, checker.Edited = engine, func() tree.Change { return overlay }
		}
		return r.judgeAlone(ctx, checker, clean, objs, checked)
	}
	host := survey.Host{Engine: engine, Approve: approve, Judge: judge}
	if req.Recorded != nil {
		return surveyForHook(ctx, req, host)
	}
	report, err := survey.Run(ctx, req, host)
	report.Warnings = slices.Concat(report.Warnings, r.confinementWarnings(report.Objectives, report.Escaped))
	return report, err
}

// judgeAlone judges one text on a budget of its own, with none of the user's notes: a check is the same for the whole team.
func (r *Runner) judgeAlone(ctx context.Context, checker *check.Checker, clean string, objs []objectives.Objective, checked []objectives.Result) ([]objectives.Result, error) {
	brief := agent.Brief{File: checker.File, Pursued: objs, Budget: r.budget(objectives.Budget{}, objs)}
	limit := brief.Budget.Resolved().Time
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the judge gave no answer within the time budget (%v)", limit))
	defer cancel()
	results, err := agent.Evaluate(ctx, r.task(ctx, checker, clean, func() agent.Brief { return brief }), checked)
	switch {
	case err != nil && ctx.Err() != nil && !errors.Is(err, context.Cause(ctx)):
		err = context.Cause(ctx)
	case errors.Is(err, llm.ErrNoModel):
		err = fmt.Errorf("%w; or leave judged criteria out with --no-judge", err)
	}
	return results, err
}
