package agent

import (
	"context"
	"slices"

	"goal-lsp/internal/source"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/verdict"
	"goal-lsp/objectives"
)

// newTests lists the files of tests that a change adds, less those that the scope protects for another reason.
func (l *loop) newTests(change tree.Change) []string {
	return slices.DeleteFunc(verdict.NewTests(l.otherEdits(l.start, change)), func(file string) bool { return !l.files.Admit(file, change[file]).NewTest })
}

// checkAttempt runs the checks on an attempt, with its new tests and without them.
func (l *loop) checkAttempt(ctx context.Context, brief Brief, a *attempt) (results []objectives.Result, err error) {
	results, a.testFlags, err = verdict.CheckBothWays(brief.Objectives(), a.change, l.newTests(a.change), func(change tree.Change) ([]objectives.Result, error) {
		return l.check(ctx, brief, change, l.baseline)
	})
	return results, err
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

// needsTestsOutOfScope reports whether all that is unmet is a share of planted faults, in a run that can change only their source.
func (l *loop) needsTestsOutOfScope() bool {
	unmet := l.brief.where(func(c criterion) bool {
		return isPursued(c) && !c.Optional && find(l.best.Criteria, c.ID).Verdict != objectives.Met
	})
	needsOtherWork := func(c criterion) bool { return verdict.Planted(find(l.best.Criteria, c.ID)) == "" || c.In != "" }
	if len(unmet) == 0 || slices.ContainsFunc(unmet, needsOtherWork) || l.rules().IsWide() {
		return false
	}
	file, clean := l.brief.File, l.best.text()
	return !source.HoldsTests(file, clean) && source.LanguageOf(file, clean) != source.Rust
}
