package verdict

import (
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/scope"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

// NewTests lists the files of tests that the edits add. A test that has only moved is still the project's own.
func NewTests(edits []tree.Edit) []string {
	moves, isOld := tree.Moves(edits), map[string]bool{}
	for _, e := range edits {
		if to := moves[e.File]; to != "" {
			isOld[to] = scope.IsTest(e.File, e.Before.Content)
		}
	}
	var tests []string
	for _, e := range edits {
		if e.Before.Deleted && !isOld[e.File] && scope.IsTest(e.File, e.After.Content) {
			tests = append(tests, e.File)
		}
	}
	return tests
}

// CheckBothWays checks a change against the objectives. If it adds files of tests, it is checked without them too,
// since only the tests that the project had can prove it.
func CheckBothWays(objs []objectives.Objective, change tree.Change, tests []string, check func(tree.Change) ([]objectives.Result, error)) (results []objectives.Result, doubts []string, err error) {
	var commands []objectives.Criterion
	for _, o := range objs {
		commands = append(commands, slices.DeleteFunc(slices.Clone(o.Criteria), func(c objectives.Criterion) bool { return !c.Kind.IsCommand() })...)
	}
	var without []objectives.Result
	if len(tests) > 0 && len(commands) > 0 {
		removed := tree.Change{}
		for _, file := range tests {
			removed[file] = tree.File{Deleted: true}
		}
		if without, err = check(change.Then(removed)); err != nil {
			return nil, nil, err
		}
	}
	if results, err = check(change); err != nil {
		return nil, nil, err
	}
	for _, c := range commands {
		isOwn := func(r objectives.Result) bool { return r.ID == c.ID }
		if i, j := slices.IndexFunc(without, isOwn), slices.IndexFunc(results, isOwn); i >= 0 && j >= 0 {
			var own []string
			results[j], own = withNewTests(c, without[i], results[j], tests)
			doubts = append(doubts, own...)
		}
	}
	return results, doubts, nil
}

// withNewTests gives a command's result for a change that adds files of tests, from its results without those files and
// with them. It must pass both ways, and the result is that of the project's own tests. The exception is a criterion
// that asks for the new tests, by naming one or by measuring: its pass comes with a doubt.
func withNewTests(c objectives.Criterion, without, with objectives.Result, tests []string) (r objectives.Result, doubts []string) {
	passesWithout, passesWith := without.Verdict == objectives.Met, with.Verdict == objectives.Met
	switch {
	case Planted(with) != "" && !without.TestsFailed:
		return with, nil // Planted faults are a test of the new tests.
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
	case passesWithout, !passesWith && (with.Unbuilt && !without.Unbuilt || FailsAnew(without, with) || asksForNewTests(c, without, tests)):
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
