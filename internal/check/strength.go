package check

import (
	"context"
	"errors"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/plant"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

// A change's strength is tried with at most strengthFaults, for at most strengthTime.
const (
	strengthFaults = 8
	strengthTime   = 10 * time.Minute
)

// Strength plants faults on the lines that a change writes, and counts those that any of the objectives' `run` commands catches.
// Before and after hold the clean texts of the same files.
func (k *Checker) Strength(ctx context.Context, objs []objectives.Objective, before, after tree.Change) (agent.Strength, error) {
	all := FaultsIn(before, after)
	if len(all) == 0 {
		return agent.Strength{Survivors: []objectives.Finding{}, Note: "no fault can be planted in the lines that changed"}, nil
	}
	if err := k.hold(ctx); err != nil {
		return agent.Strength{}, err
	}
	chosen, x := plant.Choose(all, strengthFaults), k.Try(k.dress(after), nil).experiment(ctx, strengthTime)
	commands, err := x.passing(ctx, Questions(objs, k.File), filesOf(chosen))
	for i := 0; i < len(chosen) && len(commands) > 0 && err == nil; i++ {
		err = x.plant(ctx, chosen[i], commands...)
	}
	if err == nil {
		err = x.confirm(ctx)
	}
	strength := agent.Strength{Tried: x.tried(), Caught: x.counts[caught], Survivors: x.findings()}
	switch {
	case errors.Is(err, errUnsteady):
		return agent.Strength{Survivors: []objectives.Finding{}, Note: err.Error()}, nil
	case errors.Is(err, errOutOfTime):
		strength.Note, err = "the time ran out before every fault was tried", nil
	case len(commands) == 0:
		strength.Note = "no command passes with the change, so none could catch a fault"
	case x.tried() == 0 && x.counts[unclear] > 0:
		strength.Note = "a failed build could not be told from a failed test"
	case x.tried() == 0:
		strength.Note = "no planted fault built"
	}
	return strength, err
}

// FaultsIn lists the faults that could be planted on the lines that a change writes.
func FaultsIn(before, after tree.Change) (all []plant.Fault) {
	for _, edit := range tree.Edits(before, after) {
		all = append(all, plant.Changed(edit.File, edit.Before.Content, edit.After.Content)...)
	}
	return all
}

// passing returns the distinct `run` commands that pass their control.
func (x *experiment) passing(ctx context.Context, questions []Question, files []string) (commands []Question, err error) {
	for _, q := range questions {
		if _, passed := x.pace[q.Invocation()]; passed || q.Criterion.Kind != objectives.Run {
			continue
		}
		r, err := x.control(ctx, q, files...)
		if err != nil {
			return nil, err
		}
		if r.Verdict == objectives.Met {
			commands = append(commands, q)
		}
	}
	return commands, nil
}
