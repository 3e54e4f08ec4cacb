package main

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/check"
	"goal-lsp/internal/store"
	"goal-lsp/objectives"
)

const (
	oneShot, selfReview, resample, goalLSP = "one-shot", "self-review", "resample", "goal-lsp"
	judgeBuggy, judgeFixed                 = "judge-buggy", "judge-fixed"
)

var armNames = []string{oneShot, selfReview, resample, goalLSP, judgeBuggy, judgeFixed}

var arms = map[string]func(context.Context, *trial) (result, error){
	oneShot: oneShotArm, selfReview: selfReviewArm, resample: resampleArm, goalLSP: goalArm,
	judgeBuggy: func(ctx context.Context, t *trial) (result, error) { return t.judge(ctx, t.Buggy) },
	judgeFixed: func(ctx context.Context, t *trial) (result, error) { return t.judge(ctx, t.Fixed) },
}

// goalArm is the product's loop with the visible tests as its one criterion, and tokens as its only limit.
func goalArm(ctx context.Context, t *trial) (result, error) {
	check := map[string]any{"id": "tests", "run": t.command(), "timeout": checkTimeouts[t.Language].String()}
	report, best, err := t.pursue(ctx, t.model, t.Buggy, map[string]any{"criteria": []any{check}})
	if err != nil {
		return result{}, err
	}
	r := result{Text: best, Claimed: report.Outcome == agent.Achieved}
	for _, it := range report.Iterations {
		if it.Text == nil {
			r.Malformed++
		}
	}
	return t.grade(ctx, r)
}

// judge asks whether a text meets the task's statement, with no tests to run or read.
func (t *trial) judge(ctx context.Context, source string) (result, error) {
	spec := map[string]any{"objective": "The code is correct: " + t.Statement, "context": t.file.Path}
	report, _, err := t.pursue(ctx, judgeOnly{t.model}, source, spec)
	if errors.Is(err, errNotMet) {
		err = nil
	}
	// Only a pass is put to the confirmation, which has instructions of its own.
	calls := t.model.transcript
	confirmed := slices.ContainsFunc(calls, func(e exchange) bool { return e.Prompt.System != calls[0].Prompt.System })
	r := result{Text: source, Claimed: report.Outcome == agent.Achieved, Unconfirmed: confirmed}
	if len(report.Start) > 0 && report.Start[0].Verdict == objectives.Unknown {
		r.Malformed = 1
	}
	return r, err
}

var errNotMet = errors.New("the judge did not pass the text")

// judgeOnly ends a run that goes on from judging its start.
type judgeOnly struct{ agent.Model }

func (j judgeOnly) Complete(ctx context.Context, prompt agent.Prompt) (agent.Reply, error) {
	if prompt.Role != agent.Judge {
		return agent.Reply{}, errNotMet
	}
	return j.Model.Complete(ctx, prompt)
}

func (t *trial) pursue(ctx context.Context, model agent.Model, source string, spec map[string]any) (agent.Report, string, error) {
	encoded, _ := json.Marshal(spec)
	objective, err := objectives.Parse("", encoded)
	if err != nil {
		return agent.Report{}, "", err
	}
	const plenty = 1000
	budget := objectives.Budget{Tokens: *tokens, Iterations: plenty, Patience: plenty, Time: 24 * time.Hour}
	cache := store.New(":memory:")
	defer cache.Close()
	session := check.New(t.file.Root, t.shadow).Open()
	defer session.Close()
	var heard listener
	report, err := agent.Run(ctx, agent.Task{
		Text: source, Review: t.settings.Review, Model: model, Cache: cache, Listener: &heard,
		Project: &check.Checker{Session: session, File: t.file.Path, Saved: source}, Concurrent: true,
		Brief: func() agent.Brief {
			return agent.Brief{File: t.file.Path, Pursued: []objectives.Objective{objective}, Budget: budget}
		},
	})
	return report, heard.best, errors.Join(err, ctx.Err())
}

type listener struct{ best string }

func (*listener) Stage(agent.Progress) {}

func (l *listener) Iteration(_ agent.Iteration, _ agent.Report, best string) error {
	l.best = best
	return nil
}
