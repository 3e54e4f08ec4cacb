package check

import (
	"slices"
	"strings"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
	"goal-lsp/objectives"
)

// A fate is what became of a planted fault. Where several commands try one fault, the highest of their fates stands.
type fate int

const (
	survived fate = iota
	// unbuilt means that a compiler or a linter refused the fault.
	unbuilt
	// unclear means that the command failed, but perhaps not because a test noticed the fault.
	unclear
	caught
)

// lowCoverage is how pytest-cov, coverage.py, Jest, Vitest, c8 and SimpleCov fail a run whose tests have all passed.
var lowCoverage = lazyregexp.New(`(?i)coverage.*(?:not reached|less than fail-under|threshold.*not met|does not meet.*threshold|below the expected minimum)`)

// fateOf reads a command's result on a faulty text. A failure that it cannot explain is taken for a test's.
func fateOf(r objectives.Result) fate {
	seen := r.Evidence
	switch {
	case r.Verdict == objectives.Met:
		return survived
	case r.Verdict == objectives.Unknown:
		return unclear
	case r.TimedOut, r.TestsFailed:
		return caught
	case slices.ContainsFunc(seen.Findings, func(f evidence.Finding) bool { return isRefusal(f, seen.Ended) }), seen.Unbuilt:
		return unbuilt
	case lowCoverage.MatchString(r.Output):
		return survived
	}
	return caught
}

// isRefusal reports whether a finding is a linter's or a type checker's objection to the fault.
func isRefusal(f evidence.Finding, isAccountedFor bool) bool {
	switch {
	case f.Kind != evidence.Reported:
		return false
	case strings.HasPrefix(f.Message, "error"):
		return true
	case source.IsTestFile(f.File): // Many test frameworks print a failed assertion as a compiler would.
		return false
	}
	return isAccountedFor || !strings.HasPrefix(f.Message, "warning")
}

// failAlike reports whether two failures have one exit status and name the same tests, if any.
func failAlike(a, b objectives.Result) bool {
	return a.Evidence.Exit == b.Evidence.Exit && slices.Equal(failedTests(a), failedTests(b))
}

func failedTests(r objectives.Result) (ids []string) {
	for _, f := range r.Evidence.Findings {
		if f.Kind == evidence.FailedTest {
			ids = append(ids, f.Test.ID())
		}
	}
	slices.Sort(ids)
	return ids
}
