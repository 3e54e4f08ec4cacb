package agent

import (
	"context"
	"slices"

	"goal-lsp/internal/verdict"
	"goal-lsp/objectives"
)

// checkAttempt runs the checks on an attempt. One that adds tests is checked without them too, since only the tests
// that the project had can prove it.
func (l *loop) checkAttempt(ctx context.Context, brief Brief, a *attempt) ([]objectives.Result, error) {
	tests := l.newTests(a.change)
	if a.testFlags = nil; len(tests) == 0 || !brief.has(isCommand) {
		return l.check(ctx, brief, a.change, l.baseline)
	}
	without, err := l.check(ctx, brief, a.change.Without(tests...), l.baseline)
	if err != nil {
		return nil, err
	}
	results, err := l.check(ctx, brief, a.change, l.baseline)
	if err != nil {
		return nil, err
	}
	for _, c := range brief.where(isCommand) {
		i := indexOf(results, c.ID)
		var doubts []string
		results[i], doubts = verdict.WithNewTests(c.Criterion, find(without, c.ID), results[i], tests)
		a.testFlags = append(a.testFlags, doubts...)
	}
	return results, nil
}

// backedByNewTests reports whether the best attempt's new tests make some command worse on the user's own sources.
func (l *loop) backedByNewTests(ctx context.Context) bool {
	tests := l.newTests(l.best.change)
	onlyTests := l.start.Then(l.best.change.Only(tests...))
	if len(tests) == 0 || len(l.edits(onlyTests, l.best.change)) == 0 || l.report.cutShort() || !l.meets(l.best) {
		return false
	}
	l.stage("verifying")
	results, err := l.check(ctx, l.brief, onlyTests, l.baseline)
	return err == nil && slices.ContainsFunc(l.brief.where(isCommand), func(c criterion) bool {
		was, now := find(l.baseline, c.ID), find(results, c.ID)
		return c.Kind == objectives.Run && !now.TimedOut && !l.control.repeats[c.ID].Unsteady && verdict.FailsAnew(was, now)
	})
}
