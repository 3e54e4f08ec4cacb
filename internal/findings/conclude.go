package findings

import (
	"fmt"
	"maps"
	"runtime/debug"
	"slices"

	"goal-lsp/internal/evidence"
)

// keptOfFlood is how many reported lines are kept from output that was too large to read whole.
const keptOfFlood = 10_000

// manyFindings is the length of a list that takes a large share of memory.
const manyFindings = 100_000

const highestSignal = 64

const reportCure = "have the command write JUnit XML or SARIF, and name that file in `report`"

// conclude turns the tally into a reading.
func (t *tally) conclude(timedOut bool) Reading {
	if t.full() {
		t.stopped = fmt.Sprintf("it holds more than %d findings, or %d MiB of them and of test names; check less at a time", maxReported, maxBytes>>20)
		t.reported, t.sarif = t.reported[:min(len(t.reported), keptOfFlood)], t.sarif[:min(len(t.sarif), keptOfFlood)]
	}
	if len(t.reported)+len(t.sarif) > manyFindings {
		// The list is about to be copied at several times its size, which should not come on top of the garbage of reading it.
		debug.FreeOSMemory()
	}
	t.checkGolangciLimits()
	tests := t.allResults()
	lines := t.allReported()
	strays := t.standingStrays(len(tests.failures)+len(lines) > 0)
	failures := slices.Concat(tests.failures, strays)

	reading := Reading{Evidence: evidence.Evidence{
		Exit: t.exit, TimedOut: timedOut, Unbuilt: t.unbuilt,
		Passed: tests.passed, Counts: tests.counts, Finished: distinct(t.finished), Unloaded: distinct(t.unloaded),
	}}
	reading.Findings = slices.Grow(reading.Findings, len(failures)+len(lines))
	for _, f := range failures {
		reading.Findings = append(reading.Findings, f.finding())
	}
	for _, r := range lines {
		reading.Findings = append(reading.Findings, r.finding())
	}
	reading.Unbuilt = t.unbuilt || slices.ContainsFunc(reading.Findings, func(f evidence.Finding) bool { return f.Unbuilt })
	reading.NoTests = t.ranNothing && !t.ranSome && len(failures) == 0 && !reading.Unbuilt && t.stopped == ""
	reading.Places, reading.Files = t.otherPlaces(failures, reading.Findings)

	reading.Gap = t.whyNotEnded(timedOut, len(tests.failures) > 0, len(reading.Findings) > 0, strays)
	reading.Ended = reading.Gap == ""
	if reading.Ended && t.exit != 0 {
		reading.Gap = t.leftOut
	}
	reading.Complete = reading.Gap == ""
	return reading
}

// standingStrays gives the crashes and errors that nothing accounts for.
func (t *tally) standingStrays(besideOthers bool) []*failure {
	// A runner that only its report shows may have printed anything about the tests that failed.
	if t.exit == 0 || t.failedReports > 0 && t.summaries == 0 && t.junit.total().Failed > 0 && t.step.failed <= 1 {
		return nil
	}
	var standing []*failure
	for _, s := range slices.Concat(t.step.kept, t.step.strays) {
		if besideOthers || !s.placeless {
			standing = append(standing, s.failure)
		}
	}
	return standing
}

func (t *tally) whyNotEnded(timedOut, testsFailed, hasFindings bool, strays []*failure) string {
	promised := promisedRunner(t.command.Script)
	switch {
	case timedOut:
		return "the command timed out; raise its `timeout`"
	case t.exit > 128 && t.exit <= 128+highestSignal && !t.statuses[t.exit]:
		return fmt.Sprintf("the command was ended by signal %d", t.exit-128)
	case t.stopped != "":
		return t.stopped
	case len(t.running) > 0:
		return unfinished(slices.Min(slices.Collect(maps.Keys(t.running))))
	case t.failFast != "" && testsFailed:
		return "the runner stops at its first failure; drop `" + t.failFast + "`"
	case t.exit == 0 && promised != "" && t.summaries == 0 && t.junit.counts == nil:
		return unfinished(promised)
	case t.exit == 0:
		return ""
	case t.unnamed && t.junit.total().Failed < t.output.total().Failed:
		return "the runner counted more failures than it named; " + reportCure
	case len(strays) > 0:
		return "the command crashed, or met an error that it did not place (" + clip(strays[0].message(), 120) + "); mend that, or " + reportCure
	case !hasFindings:
		return "the output names no failure that can be read; " + reportCure
	case !t.isPlainFailure(t.exit):
		return fmt.Sprintf("exit %d is not how the tools that were seen report their findings; %s", t.exit, reportCure)
	case t.unexplainedSteps() > t.failedReports:
		return "part of the output could not be read, and may tell of another failure; " + reportCure
	}
	return ""
}

// isPlainFailure reports whether an exit status says no more than that something was found.
func (t *tally) isPlainFailure(exit int) bool {
	// Xargs exits 123 if a command failed. Higher statuses are the shell's own.
	const xargs = 123
	return exit == 1 || exit == xargs || t.statuses[exit] || exit == 2 && exitsTwo.MatchString(t.command.Script) ||
		t.failedReports > 0 && t.summaries == 0 && exit < xargs
}

func (t *tally) unexplainedSteps() int {
	// What follows the last failed recipe belongs to steps that passed.
	if t.step.failed == 0 && (!t.step.hasFinding || t.step.unread) {
		return 1
	}
	return t.step.unexplained
}

// otherPlaces gives the places that the output points at and no finding marks, and all the files that it points into.
func (t *tally) otherPlaces(failures []*failure, findings []evidence.Finding) (places []Place, files []string) {
	var all []Place
	for _, f := range failures[:min(len(failures), maxRemembered)] {
		for _, at := range f.places {
			all = append(all, Place{at.file(), at.line, f.message()})
		}
	}
	all = append(all, t.pointedAt...)
	unmarked := map[Place]bool{}
	for _, p := range all {
		unmarked[Place{File: p.File, Line: p.Line}] = p.Line > 0
	}
	for _, p := range t.pointedAt {
		files = append(files, p.File)
	}
	for _, f := range findings {
		delete(unmarked, Place{File: f.File, Line: f.Line})
		if f.File != "" && (len(files) == 0 || files[len(files)-1] != f.File) {
			files = append(files, f.File)
		}
	}
	for _, p := range all {
		if at := (Place{File: p.File, Line: p.Line}); unmarked[at] {
			unmarked[at], places, files = false, append(places, p), append(files, p.File)
		}
	}
	return places, distinct(files)
}

// distinct keeps the first of each name.
func distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}
