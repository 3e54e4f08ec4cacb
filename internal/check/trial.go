package check

import (
	"context"
	"fmt"
	"path"
	"slices"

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
}

// Try starts a trial of a change, in which those questions, or the same criteria on other files, may be asked.
func (s *Session) Try(change tree.Change, questions []Question) *Trial {
	return &Trial{session: s, change: change, questions: questions, executions: map[string][]execution{}}
}

// Run gives a command criterion's result for the command as a whole: every finding that has a place names its file.
// The result has yet to go through [Against] and [Divide]. An error means that the command could not run.
func (t *Trial) Run(ctx context.Context, q Question) (objectives.Result, error) {
	key, used := q.Invocation(), 0
	if earlier := t.executions[key]; len(earlier) > 0 && !earlier[0].lookedFor(*q.Criterion) {
		key += fmt.Sprint(q.Criterion.Expect, q.Criterion.Pattern)
	}
	next := func() (execution, error) {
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
	r, err := kinds[q.Criterion.Kind].read(*q.Criterion, next)
	if err != nil {
		return r, err
	}
	r.Evidence.Divisible = IsDivisible(q, r, func(file string) bool { return t.has(file) && t.session.Covers(q.Objective, file) })
	return r, nil
}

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
