package agent

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"goal-lsp/objectives"
)

// A direction is how one criterion changed from the best text to a candidate.
type direction int

const (
	tied direction = iota
	better
	worse
	// moved is a regression in which a failing check only traded findings. The next attempt may build on it.
	moved
)

type change struct {
	criterion
	direction direction
	// what completes a sentence that starts with the criterion's id. It quotes nothing of a hidden check.
	what string
}

// A ruling lists the criteria that changed.
type ruling []change

// weigh is the ratchet: it compares criterion by criterion, and never by totals. A criterion missing on either side is passed over.
func weigh(criteria []criterion, best, candidate []objectives.Result) ruling {
	var r ruling
	for _, c := range criteria {
		was, now := find(best, c.ID), find(candidate, c.ID)
		if was.Verdict == "" || now.Verdict == "" {
			continue
		}
		direction, what := compare(c.Criterion, was, now)
		if direction != tied && (direction != better || !c.guard) {
			r = append(r, change{c, direction, what})
		}
	}
	return r
}

// Regression says how the after results are worse than the before results, or returns "" if they are not.
func Regression(objs []objectives.Objective, before, after []objectives.Result) string {
	return weigh(Brief{Pursued: objs}.criteria(), before, after).regressions().String()
}

func compare(c objectives.Criterion, was, now objectives.Result) (direction, string) {
	switch wasMet, nowMet := was.Verdict == objectives.Met, now.Verdict == objectives.Met; {
	case nowMet && now.Blind && (wasMet && !was.Blind || was.TestsFailed):
		return worse, "no longer runs any test"
	case wasMet && nowMet:
		return tied, ""
	case nowMet:
		return better, "is met"
	case wasMet && c.Kind == objectives.Improve:
		return worse, "does not improve on the best"
	case wasMet && now.Unbuilt:
		return worse, "no longer builds"
	case wasMet:
		return worse, "is no longer met"
	case was.Verdict == objectives.Unmet && now.Score > was.Score:
		return better, fmt.Sprintf("rose from %d to %d", was.Score, now.Score)
	case was.Score > 0 && now.Score == 0:
		return worse, "could no longer be scored"
	case now.Score < was.Score:
		return worse, fmt.Sprintf("fell from %d to %d", was.Score, now.Score)
	case was.Value != nil:
		return compareMeasures(c, *was.Value, now.Value)
	}
	return compareFailures(c, was, now)
}

func compareMeasures(c objectives.Criterion, was float64, now *float64) (direction, string) {
	if now == nil {
		return worse, "could no longer be measured"
	}
	if *now == was || math.Abs(*now-was) < c.Noise.Of(math.Abs(was)) {
		return tied, ""
	}
	direction, what := worse, "got worse"
	if (*now > was) == c.AtLeast {
		direction, what = better, "got better"
	}
	if !c.Hidden {
		what += fmt.Sprintf(" (%v to %v)", was, *now)
	}
	return direction, what
}

func compareFailures(c objectives.Criterion, was, now objectives.Result) (direction, string) {
	switch {
	case now.TimedOut && !was.TimedOut:
		return worse, "now times out"
	case now.Unbuilt && !was.Unbuilt:
		return worse, "no longer builds"
	case was.TimedOut: // Its findings were cut short.
		return tied, ""
	case was.Unbuilt && !now.Unbuilt:
		return better, "builds again"
	case !slices.ContainsFunc(was.Findings, identified) || !slices.ContainsFunc(now.Findings, identified):
		return tied, ""
	}
	added, gone := NewFindings(was.Findings, now.Findings), NewFindings(now.Findings, was.Findings)
	switch {
	case len(added) == 0 && len(gone) > 0:
		return better, fmt.Sprintf("has fewer findings (%d gone)", len(gone))
	case len(added) == 0 || was.Unbuilt:
		return tied, ""
	}
	what := "has a new finding"
	if !c.Hidden {
		what += ": " + added[0].Message
	}
	if len(gone) > 0 {
		return moved, what
	}
	return worse, what
}

func identified(f objectives.Finding) bool { return f.Key != "" }

// NewFindings returns the findings of after that before does not account for. They are counted: a second identical one is new.
func NewFindings(before, after []objectives.Finding) []objectives.Finding {
	known := map[string]int{}
	for _, f := range before {
		known[f.Key]++
	}
	var added []objectives.Finding
	for _, f := range after {
		if known[f.Key]--; identified(f) && known[f.Key] < 0 {
			added = append(added, f)
		}
	}
	return added
}

func (r ruling) only(directions ...direction) ruling {
	return slices.DeleteFunc(slices.Clone(r), func(c change) bool { return !slices.Contains(directions, c.direction) })
}

func (r ruling) concerns(c criterion) bool {
	return slices.ContainsFunc(r, func(changed change) bool { return changed.ID == c.ID })
}

func (r ruling) regressions() ruling { return r.only(worse, moved) }

func (r ruling) decision() (Decision, string) {
	switch {
	case len(r.regressions()) > 0:
		return Discarded, r.regressions().String()
	case len(r) == 0:
		return Discarded, "no criterion got better"
	}
	return Kept, r.String()
}

func (r ruling) String() string {
	var sentences []string
	for _, c := range r {
		sentences = append(sentences, c.ID+" "+c.what)
	}
	return strings.Join(sentences, "; ")
}
