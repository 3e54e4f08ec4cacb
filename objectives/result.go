package objectives

import "goal-lsp/internal/evidence"

// A Verdict is the answer to one criterion. Only Met is a pass.
type Verdict string

// The verdicts.
const (
	Met     Verdict = "met"
	Unmet   Verdict = "unmet"
	Unknown Verdict = "unknown"
	Skipped Verdict = "skipped"
)

// A Result is a verdict on one criterion for one text, with its evidence.
type Result struct {
	ID       string    `json:"id"`
	Kind     Kind      `json:"kind"`
	Verdict  Verdict   `json:"verdict"`
	Reason   string    `json:"reason"`
	Findings []Finding `json:"findings"`
	Score    int       `json:"score,omitempty"`
	Value    *float64  `json:"value,omitempty"`
	// Tests counts a command's tests, where they were seen.
	Tests *Tests `json:"tests,omitempty"`
	// Blind marks a pass that proves nothing: no test ran to its end, or the command passes even when the file has a syntax error.
	Blind bool `json:"blind,omitempty"`
	// Guard marks a criterion that a run must not regress and need not meet.
	Guard    bool `json:"guard,omitempty"`
	Optional bool `json:"optional,omitempty"`

	// Output is a bounded head and tail of what a command printed.
	Output string `json:"-"`
	// Unbuilt marks output that shows a compile, syntax or test-collection error.
	Unbuilt bool `json:"-"`
	// TestsFailed marks output that names a test which ran and failed.
	TestsFailed bool `json:"-"`
	TimedOut    bool `json:"-"`
	// Evidence is all that goal-lsp's own checks saw, in every file. Where it is nil, the fields above stand in for it.
	Evidence *evidence.Evidence `json:"-"`
}

// Tests counts the tests of one command. Passed is 0 for a runner that names only failures.
type Tests struct {
	Passed int `json:"passed"`
	Failed int `json:"failed"`
}

// A Finding is one reason why a criterion is unmet: a failed test, a reported line, a pattern's match or a judge's quote.
type Finding struct {
	// File is relative to the root; empty when the finding is in the evaluated file, or has no place.
	File string `json:"file,omitempty"`
	// Line counts from 1; 0 when the finding has no place.
	Line    int    `json:"line"`
	Message string `json:"message"`
	// Key identifies the finding across texts, so it holds no line number. A finding with no key only marks a place.
	Key string `json:"-"`
}
