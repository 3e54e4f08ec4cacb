// Package evidence holds what one check was seen to show. Only what was seen is recorded: a test that nothing names
// or counts has neither passed nor failed. Package findings reads evidence, and package verdict compares it.
package evidence

// Evidence is what one execution of a command showed, or what a pattern or a schema found in one text.
// It is never changed once it has been handed on.
type Evidence struct {
	// Exit is the exit status, which is 128+N after signal N.
	Exit     int
	TimedOut bool
	// Unbuilt marks a compile, syntax or test-collection error, which kept some code from running at all.
	Unbuilt bool

	// Ended means that each tool which started reached its end, and that Findings accounts for all that it failed on.
	// A crash, a signal, unreadable output and a runner that stops at its first failure have not ended.
	// A command that exits 0 has ended, unless a test runner is known to have started and not finished.
	Ended bool
	// Complete means Ended, and that no later step was left out, as b is when a fails in `a && b`.
	Complete bool
	// Gap says why the evidence is not complete, and what would cure that. It completes "The list is incomplete: ".
	Gap string

	// Findings lists every failure: failed tests, crashes and reported lines, in all files.
	Findings []Finding
	// Passed lists the tests that were named as passing. Many runners name only failures.
	Passed []Test
	// Counts is nil unless a runner or a report said how many tests ran.
	Counts *Counts
	// Finished lists the suites that were seen to run to their end, even where another suite did not.
	Finished []string
	// Unloaded lists the suites that did not build, where the runner went on with the others. An entry also covers
	// the suites inside it, whose names continue it after a dot, a colon or a space.
	Unloaded []string

	// Fingerprint is equal for two outputs that differ only in order, times, seeds, addresses, temporary paths and line numbers.
	Fingerprint string

	// Divisible marks the failure of a team's shared command that lies wholly in lines of files which answer for
	// themselves. The command is then met for a file in which no finding can lie.
	Divisible bool
	// Mentions lists the project files that the output points into, in order.
	Mentions []string
	// Rewritten lists the project's own files that the command changed or removed.
	Rewritten []string
	// Planted identifies all the faults from which some were planted. It is empty if none were.
	Planted string
	// PlantedIn lists the files in which they were.
	PlantedIn []string
}

// Counts are the numbers of tests that passed and failed. A skipped test is in neither.
type Counts struct{ Passed, Failed int }

// A Test is one test. Its suite and name are the same whether it passes or fails, and whichever source names it.
type Test struct {
	// Suite is the package, class or file in which Name is unique. It is empty if the runner names none.
	Suite, Name string
	// File is the project file that defines the test, if that is known. It is no part of the test's identity.
	File string
}

// ID identifies the test across executions.
func (t Test) ID() string {
	if t.Suite == "" {
		return t.Name
	}
	return t.Suite + " " + t.Name
}

// A Kind says what sort of failure a finding is.
type Kind int

// The kinds of finding.
const (
	// Reported is a line that a compiler, a linter or a pattern objects to. It concerns its own file alone.
	Reported Kind = iota
	// FailedTest is a named test that ran and failed.
	FailedTest
	// Crash is any other failure, such as an uncaught exception or a suite that did not load. Any file may have caused it.
	Crash
	// Violation is a part of a document that breaks its schema. Its key names that part, so its line is no part of its identity.
	Violation
)

// A Finding is one failure.
type Finding struct {
	Kind Kind
	// Test is set for a FailedTest.
	Test Test
	// Key identifies any other finding across edits, so it holds no line number. A Reported one's holds no path either.
	Key     string
	Message string
	// Detail is what was printed about a failed test or a crash, cut to a few kilobytes. It is for showing, and is
	// no part of the finding's identity. It may be empty.
	Detail string
	// Unbuilt marks a compile, syntax or test-collection error.
	Unbuilt bool

	// File is relative to the root, and empty for a finding with no place. Line counts from 1, and is 0 if unknown.
	File string
	Line int
	// Namesakes lists the other files that the path, as it was printed, might mean.
	Namesakes []string
}
