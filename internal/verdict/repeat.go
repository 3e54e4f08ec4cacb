package verdict

import (
	"slices"

	"goal-lsp/objectives"
)

// A Repetition is what two executions of one check, on one text and one snapshot, show together.
type Repetition struct {
	// Result is the one of the two that later results are compared with.
	Result objectives.Result
	// Failed means that the same failure was seen both times. Only such a failure can be proved mended.
	Failed bool
	// Flaky holds the findings that only one execution had, for [Change]. Example is the message of one of them.
	Flaky   map[string]bool
	Example string
	// Unsteady means that the executions differ, in their verdict or in a finding.
	Unsteady bool
}

// Repeat sets a check's first result beside a second.
//
// A timeout is not a failure that was seen, so the other result replaces it. Of two measures the better one stands,
// since a cold first run would make any candidate look fast.
func Repeat(c objectives.Criterion, first, second objectives.Result) Repetition {
	switch {
	case first.TimedOut:
		return Repetition{Result: second}
	case second.TimedOut:
		return Repetition{Result: first}
	case first.Value != nil && second.Value != nil:
		if (*second.Value > *first.Value) == c.AtLeast {
			first = second
		}
		return Repetition{Result: first, Failed: first.Verdict != objectives.Met}
	}
	p := newPair(c, first, second, Change{})
	r := Repetition{Result: first, Flaky: map[string]bool{}}
	for _, f := range slices.Concat(p.added, p.gone) {
		r.Flaky[identity(f)], r.Example = true, f.Message
	}
	firstMet, secondMet := first.Verdict == objectives.Met, second.Verdict == objectives.Met
	r.Unsteady = firstMet != secondMet || len(r.Flaky) > 0
	r.Failed = !firstMet && !secondMet && (len(r.Flaky) == 0 || len(p.gone) < len(p.was.Findings))
	return r
}
