// Package verdict compares two results of one criterion, as pure functions. A run uses it to keep or discard a
// candidate, and `check --since` to tell what is new.
//
// Only what was seen counts. Suppose that a suite has the tests A, B and C, and that A and B fail at the start:
//
//	Afterwards                                  Answer      Why
//	B fails, and the runner ends                Better      the list is complete, and A is mended
//	B and C fail                                Worse       C passed, since a complete list did not name it
//	A fails, then the process dies              Worse       the list was complete and is not
//	A and B fail, with other messages           Same        a test is known by its suite and name
//
// Had the runner stopped at its first failure, the start would show A alone, and nothing of B or C:
//
//	B fails, and the runner stops               CannotTell  the start never got as far as B
//	A fails, and the runner stops               Same        but a new fault behind A would go unseen
package verdict

import (
	"fmt"
	"math"

	"goal-lsp/internal/evidence"
	"goal-lsp/objectives"
)

// An Answer says how a later result stands to an earlier one.
type Answer int

// The answers.
const (
	Same Answer = iota
	Better
	Worse
	// Fewer means that some of the same findings are left and none is new, but that the list is incomplete.
	Fewer
	CannotTell
)

// IsUnclear reports whether the later result may be worse without having been seen to be.
func (a Answer) IsUnclear() bool { return a == Fewer || a == CannotTell }

// A Comparison is an answer and what it rests on.
type Comparison struct {
	Answer Answer
	// Why completes a sentence that starts with the criterion's id. It quotes nothing of a hidden check, and is empty for Same.
	Why string
	// Cure tells the user how to get a clear answer, where the answer is Fewer or CannotTell.
	Cure string
	// New lists the findings that the earlier result did not have, and Old counts those that it did.
	New []evidence.Finding
	Old int
	// Traded marks a result that is Worse only by a new finding, and that has mended another.
	Traded bool
}

// String is the reason, with its cure.
func (c Comparison) String() string {
	if c.Cure == "" {
		return c.Why
	}
	return c.Why + " (" + c.Cure + ")"
}

func answer(a Answer, why string, args ...any) Comparison {
	return Comparison{Answer: a, Why: fmt.Sprintf(why, args...)}
}

// Compare says how now stands to was, given what changed between them.
func Compare(c objectives.Criterion, was, now objectives.Result, change Change) Comparison {
	wasMet, nowMet := was.Verdict == objectives.Met, now.Verdict == objectives.Met
	// Nothing to plant is as good as met, unless the other result has a share that fell short.
	wasMet, nowMet = wasMet || nothingToPlant(was) && now.Value == nil, nowMet || nothingToPlant(now) && (was.Value == nil || wasMet)
	stoppedEarly := now.Evidence != nil && !now.Evidence.Ended
	if nowMet && now.Blind && (wasMet && !was.Blind || was.TestsFailed || was.Unbuilt && stoppedEarly) {
		return answer(Worse, "no longer runs any test to its end")
	}
	p := newPair(c, was, now, change)
	seen := p.compare()
	seen.New, seen.Old = p.added, len(p.now.Findings)-len(p.added)
	with := func(other Comparison) Comparison {
		other.New, other.Old = seen.New, seen.Old
		return other
	}
	switch {
	case nowMet && seen.Answer == Worse: // It passes for this file, at the cost of a test or of another file.
		return seen
	case nowMet && wasMet:
		return with(answer(Same, ""))
	case nowMet:
		return with(answer(Better, "is met"))
	case wasMet && p.failsOnlyByFlakes():
		return with(answer(CannotTell, "fails, but only where it is flaky"))
	case wasMet && isOtherSample(was, now):
		return Comparison{Answer: CannotTell, Why: "fell short, but on another sample of faults", Cure: "add a test for one that survives"}
	case isOtherSample(was, now):
		return answer(Same, "")
	case wasMet && c.Kind == objectives.Improve:
		return answer(Worse, "does not improve on the best")
	case wasMet && now.Unbuilt:
		return with(answer(Worse, "no longer builds"))
	case wasMet:
		return with(answer(Worse, "is no longer met"))
	case was.Verdict == objectives.Skipped && was.Value == nil && now.Verdict == objectives.Unmet && now.Value != nil:
		return with(answer(Worse, "had nothing to measure, and is now not met"))
	case was.Score > 0 || now.Score > 0:
		return compareScores(was, now)
	case was.Value != nil:
		return with(compareMeasures(c, *was.Value, now.Value))
	case now.Value != nil && seen.Answer != Worse:
		return answer(Better, "can be measured")
	}
	return seen
}

func compareScores(was, now objectives.Result) Comparison {
	switch {
	case was.Verdict == objectives.Unmet && now.Score > was.Score:
		return answer(Better, "rose from %d to %d", was.Score, now.Score)
	case now.Score == 0:
		return answer(Worse, "could no longer be scored")
	case now.Score < was.Score:
		return answer(Worse, "fell from %d to %d", was.Score, now.Score)
	}
	return answer(Same, "")
}

func compareMeasures(c objectives.Criterion, was float64, now *float64) Comparison {
	if now == nil {
		return answer(Worse, "could no longer be measured")
	}
	if *now == was || math.Abs(*now-was) < c.Noise.Of(math.Abs(was)) {
		return answer(Same, "")
	}
	result := answer(Worse, "got worse")
	if (*now > was) == c.AtLeast {
		result = answer(Better, "got better")
	}
	if !c.Hidden {
		result.Why += fmt.Sprintf(" (%v to %v)", was, *now)
	}
	return result
}
