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
	return r.survey(ctx, req, surveying{engine: r.Engine(req.Root), trust: trust})
}

// A surveying says what a survey is a part of. Only its engine must be set.
type surveying struct {
	engine    *check.Engine
	trust     bool
	allowance agent.Allowance
	saw       func(check.Question, objectives.Result)
	edited    tree.Change
}

func (r *Runner) survey(ctx context.Context, req survey.Request, with surveying) (survey.Report, error) {
	approve := func(objs []objectives.Objective) error {
		if with.trust {
			return nil
		}
		return r.requireTrust(req.Root, objs)
	}
	engine := with.engine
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
		return r.judgeAlone(ctx, checker, clean, objs, checked, with.allowance)
	}
	host := survey.Host{Engine: engine, Approve: approve, Judge: judge, Saw: with.saw, Edited: with.edited}
	if req.Recorded != nil {
		return surveyForHook(ctx, req, host)
	}
	report, err := survey.Run(ctx, req, host)
	report.Warnings = slices.Concat(report.Warnings, r.confinementWarnings(report.Objectives, report.Escaped))
	return report, err
}

// judgeAlone judges one text on a budget of its own, with none of the user's notes: a check is the same for the whole team.
func (r *Runner) judgeAlone(ctx context.Context, checker *check.Checker, clean string, objs []objectives.Objective, checked []objectives.Result, shared agent.Allowance) ([]objectives.Result, error) {
	brief := agent.Brief{File: checker.File, Pursued: objs, Budget: r.budget(objectives.Budget{}, objs)}
	limit := brief.Budget.Resolved().Time
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the judge gave no answer within the time budget (%v)", limit))
	defer cancel()
	task := r.task(ctx, checker, clean, func() agent.Brief { return brief })
	task.Allowance = shared
	results, err := agent.Evaluate(ctx, task, checked)
	switch {
	case err != nil && ctx.Err() != nil && !errors.Is(err, context.Cause(ctx)):
		err = context.Cause(ctx)
	case errors.Is(err, llm.ErrNoModel):
		err = fmt.Errorf("%w; or leave judged criteria out with --no-judge", err)
	}
	return results, err
}
