package agent

import (
	"slices"

	"goal-lsp/objectives"
)

// Met reports whether the results satisfy the objective. It leaves out skipped criteria, and an `improve` with no result.
func Met(o objectives.Objective, results []objectives.Result) bool {
	met, unmet := 0, 0
	for _, c := range o.Criteria {
		verdict := find(results, c.ID).Verdict
		switch {
		case c.Optional, verdict == objectives.Skipped, verdict == "" && c.Kind == objectives.Improve:
		case verdict == objectives.Met:
			met++
		case c.Kind.IsCommand():
			return false
		default:
			unmet++
		}
	}
	return unmet == 0 || o.MetByAny && met > 0
}

// Tally counts the pursued criteria that are met, and all of them.
func Tally(results []objectives.Result) (met, total int) {
	for _, r := range results {
		if r.Guard {
			continue
		}
		total++
		if r.Verdict == objectives.Met {
			met++
		}
	}
	return met, total
}

func indexOf(results []objectives.Result, id string) int {
	return slices.IndexFunc(results, func(r objectives.Result) bool { return r.ID == id })
}

// find returns the criterion's first result, or one with no verdict.
func find(results []objectives.Result, id string) objectives.Result {
	if i := indexOf(results, id); i >= 0 {
		return results[i]
	}
	return objectives.Result{}
}

func (c criterion) result(verdict objectives.Verdict, reason string) objectives.Result {
	return objectives.Result{ID: c.ID, Kind: c.Kind, Verdict: verdict, Reason: reason}
}

// arrange gives each criterion, in order, its result from the last layer that has one. The rest are unknown.
func (b Brief) arrange(layers ...[]objectives.Result) []objectives.Result {
	all := []objectives.Result{}
	for _, c := range b.criteria() {
		r := c.result(objectives.Unknown, "not judged")
		for _, layer := range layers {
			if found := find(layer, c.ID); found.Verdict != "" {
				r = found
			}
		}
		r.Guard, r.Optional = c.guard, c.Optional
		if r.Findings == nil {
			r.Findings = []objectives.Finding{}
		}
		all = append(all, r)
	}
	return all
}

// each gives all the criteria one verdict.
func each(criteria []criterion, verdict objectives.Verdict, reason string) []objectives.Result {
	var all []objectives.Result
	for _, c := range criteria {
		all = append(all, c.result(verdict, reason))
	}
	return all
}
