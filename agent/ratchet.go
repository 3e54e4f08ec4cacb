package agent

import (
	"slices"
	"strings"

	"goal-lsp/internal/tree"
	"goal-lsp/internal/verdict"
	"goal-lsp/objectives"
)

// A shift is how one criterion changed from one text to another.
type shift struct {
	criterion
	verdict.Comparison
}

// shifts lists the criteria that changed.
type shifts []shift

// weigh is the ratchet: it compares criterion by criterion, and never by totals. A criterion missing on either side is passed over.
func weigh(criteria []criterion, before, after []objectives.Result, change func(criterion) verdict.Change) shifts {
	var all shifts
	for _, c := range criteria {
		was, now := find(before, c.ID), find(after, c.ID)
		if was.Verdict == "" || now.Verdict == "" {
			continue
		}
		compared := verdict.Compare(c.Criterion, was, now, change(c))
		if compared.Answer != verdict.Same && (compared.Answer != verdict.Better || !c.guard) {
			all = append(all, shift{c, compared})
		}
	}
	return all
}

// unknownChange is for results that are compared without their texts.
func unknownChange(criterion) verdict.Change { return verdict.Change{} }

// between describes, for each criterion, the change from one candidate to another.
func (l *loop) between(before, after tree.Change) func(criterion) verdict.Change {
	change := verdict.Between(l.brief.File, l.edits(before, after))
	return func(c criterion) verdict.Change {
		change.Flaky = l.control.repeats[c.ID].Flaky
		return change
	}
}

// Regression says how the after results are worse than the before results, or returns "" if they are not.
func Regression(objs []objectives.Objective, before, after []objectives.Result) string {
	return weigh(Brief{Pursued: objs}.criteria(), before, after, unknownChange).regressions().String()
}

// NewFindings returns the findings of after that before does not account for. They are counted: a second identical one is new.
func NewFindings(before, after []objectives.Finding) []objectives.Finding {
	known := map[string]int{}
	for _, f := range before {
		known[f.Key]++
	}
	var added []objectives.Finding
	for _, f := range after {
		if known[f.Key]--; f.Key != "" && known[f.Key] < 0 {
			added = append(added, f)
		}
	}
	return added
}

func (all shifts) where(wanted func(shift) bool) shifts {
	return slices.DeleteFunc(slices.Clone(all), func(s shift) bool { return !wanted(s) })
}

func (all shifts) concerns(c criterion) bool {
	return slices.ContainsFunc(all, func(s shift) bool { return s.ID == c.ID })
}

func (all shifts) gains() shifts {
	return all.where(func(s shift) bool { return s.Answer == verdict.Better })
}

func (all shifts) regressions() shifts {
	return all.where(func(s shift) bool { return s.Answer == verdict.Worse })
}

// objections are what keeps a candidate from being kept: a regression, or a required goal that cannot be compared.
func (all shifts) objections() shifts {
	return all.where(func(s shift) bool { return s.Answer == verdict.Worse || s.Answer.IsUnclear() && !s.isAside() })
}

// isAside marks a criterion that a run need not meet. Where that cannot be compared, the candidate is only flagged.
func (c criterion) isAside() bool { return c.guard || c.Optional }

func (all shifts) decision() (Decision, string) {
	switch {
	case len(all.regressions()) > 0:
		return Discarded, all.regressions().String()
	case len(all.objections()) > 0:
		return Discarded, all.objections().String()
	case len(all.gains()) == 0:
		return Discarded, "no criterion got better"
	}
	return Kept, all.gains().String()
}

func (all shifts) String() string {
	var sentences []string
	for _, s := range all {
		sentences = append(sentences, s.ID+" "+s.String())
	}
	return strings.Join(sentences, "; ")
}
