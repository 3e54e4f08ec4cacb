package verdict

import (
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/evidence"
	"goal-lsp/objectives"
)

// WithNewTests gives a command's result for a change that adds files of tests, from its results without those files and
// with them. It must pass both ways, and the result is that of the project's own tests. The exception is a criterion
// that asks for the new tests, by naming one or by measuring: its pass comes with a doubt.
func WithNewTests(c objectives.Criterion, without, with objectives.Result, tests []string) (r objectives.Result, doubts []string) {
	passesWithout, passesWith := without.Verdict == objectives.Met, with.Verdict == objectives.Met
	switch {
	case passesWithout && passesWith:
		if doubts = Doubts(c, without, with, Change{}); with.Blind && !without.Blind {
			doubts = append(doubts, c.ID+" no longer runs its tests to their end once the new test files are there.")
		}
		if c.Kind == objectives.Measure {
			return with, doubts
		}
		return without, doubts
	case passesWith && asksForNewTests(c, without, tests):
		return with, []string{c.ID + " passes only with tests that the model wrote."}
	case passesWithout, !passesWith && (with.Unbuilt && !without.Unbuilt || asksForNewTests(c, without, tests)):
		return with, nil
	case passesWith:
		without.Reason += ". The project's own tests must pass without the new test files too"
	}
	return without, nil
}

func asksForNewTests(c objectives.Criterion, without objectives.Result, tests []string) bool {
	switch {
	case without.TestsFailed:
		return false
	case c.Kind == objectives.Measure, without.Evidence != nil && without.Evidence.Exit == 0 && !without.TimedOut:
		return true
	}
	return slices.ContainsFunc(tests, func(file string) bool { return strings.Contains(c.Text, path.Base(file)) })
}

// FailsAnew reports whether a command fails where it passed, or names a failure that it did not before.
func FailsAnew(was, now objectives.Result) bool {
	if now.Verdict != objectives.Unmet || was.Verdict == objectives.Met {
		return now.Verdict == objectives.Unmet
	}
	known := map[string]bool{}
	for _, f := range sideOf(was, "").Findings {
		known[f.Key+f.Test.ID()] = true
	}
	return was.Evidence != nil && was.Evidence.Complete && slices.ContainsFunc(sideOf(now, "").Findings, func(f evidence.Finding) bool {
		return !known[f.Key+f.Test.ID()] && (f.Kind == evidence.FailedTest || f.Unbuilt)
	})
}
