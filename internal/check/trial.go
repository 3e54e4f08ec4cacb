package check

import (
	"context"
	"fmt"
	"path"
	"slices"

	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

// A Trial is one change to a session's snapshot. It runs a command no more often than the criterion with the
// highest repeat asks, however many criteria and files share it.
type Trial struct {
	session *Session
	change  tree.Change
	// questions are all that may be asked, so that one execution can look for every one of their patterns.
	questions  []Question
	executions map[string][]execution
	// plantedIn is the file that an experiment has changed, if one has. Only the first failure is then of interest.
	plantedIn string
}

// Try starts a trial of a change, in which those questions, or the same criteria on other files, may be asked.
func (s *Session) Try(change tree.Change, questions []Question) *Trial {
	return &Trial{session: s, change: change, questions: questions, executions: map[string][]execution{}}
}

// Run gives a command criterion's result for the command as a whole: every finding that has a place names its file.
// The result has yet to go through [Against] and [Divide]. An error means that the command could not run.
func (t *Trial) Run(ctx context.Context, q Question) (objectives.Result, error) {
	r, err := t.decide(ctx, q)
	if err != nil {
		return r, err
	}
	r.Evidence.Divisible = IsDivisible(q, r, func(file string) bool { return t.has(file) && t.session.Covers(q.Objective, file) })
	return r, nil
}

func (t *Trial) decide(ctx context.Context, q Question) (objectives.Result, error) {
	k := kinds[q.Criterion.Kind]
	if k.read != nil {
		return k.read(*q.Criterion, t.executionsOf(ctx, q))
	}
	if err := t.session.hold(ctx); err != nil {
		return objectives.Result{}, err
	}
	return k.conduct(ctx, t, q)
}

// executionsOf returns a function that gives the command's next execution, which it makes if no other question has.
func (t *Trial) executionsOf(ctx context.Context, q Question) (next func() (execution, error)) {
	key, used := q.Invocation(), 0
	if earlier := t.executions[key]; len(earlier) > 0 && !earlier[0].lookedFor(*q.Criterion) {
		key += fmt.Sprint(q.Criterion.Expect, q.Criterion.Pattern)
	}
	return func() (execution, error) {
		if used == len(t.executions[key]) {
			e, err := t.execute(ctx, q)
			if err != nil {
				return e, err
			}
			t.executions[key] = append(t.executions[key], e)
		}
		used++
		return t.executions[key][used-1], nil
	}
}

// saved returns a file as the trial's commands see it, and text its clean text. The session must have its snapshot.
func (t *Trial) saved(file string) tree.File {
	if becomes, changed := t.change[file]; changed {
		return becomes
	}
	return t.session.Saved(file)
}

func (t *Trial) text(file string) string { return text.Clean(t.saved(file).Content) }

// has reports whether the file is one of the project's own once the change is made.
func (t *Trial) has(file string) bool {
	if becomes, changed := t.change[file]; changed {
		return !becomes.Deleted
	}
	return t.session.snapshot.Has(file)
}

// hasFolder reports whether any of the project's own files lies right in the folder once the change is made.
func (t *Trial) hasFolder(dir string) bool {
	isThere := func(file string) bool { return path.Dir(file) == dir && t.has(file) }
	return slices.ContainsFunc(t.session.byFolder()[dir], isThere) || slices.ContainsFunc(t.change.Files(), isThere)
}
