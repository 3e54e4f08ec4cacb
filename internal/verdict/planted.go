package verdict

import (
	"goal-lsp/internal/plant"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

// samplingError is how many points apart two samples of planted faults often are, with the same tests.
const samplingError = 15

// Planted identifies the faults that a result's tests were tried with, if they were.
func Planted(r objectives.Result) string {
	if r.Evidence == nil {
		return ""
	}
	return r.Evidence.Planted
}

// Shortcuts flags the ways in which the edits may catch more planted faults with no better tests.
func Shortcuts(was, now objectives.Result, edits []tree.Edit) (flags []string) {
	if Planted(was) != "" && Planted(was) != Planted(now) {
		flags = append(flags, now.ID+" plants faults in code that the change rewrites, so its share may have risen with no better tests.")
	}
	if Planted(now) == "" {
		return flags
	}
	for _, e := range edits {
		for _, file := range now.Evidence.PlantedIn {
			if plant.Readings(e.File, e.After.Content, file) > plant.Readings(e.File, e.Before.Content, file) {
				flags = append(flags, e.File+" seems to read "+file+" as text, which would catch any planted fault.")
			}
		}
	}
	return flags
}

// isOtherSample reports whether a share of planted faults fell by no more than the choice of other faults would explain.
// Even a rename changes that choice.
func isOtherSample(was, now objectives.Result) bool {
	return was.Value != nil && now.Value != nil && now.Verdict == objectives.Unmet && was.Evidence != nil && now.Evidence != nil &&
		was.Evidence.Planted != now.Evidence.Planted && *now.Value < *was.Value && *was.Value-*now.Value <= samplingError
}

// nothingToPlant reports whether the command of a `catches` criterion passed, and there was no fault to try it with.
func nothingToPlant(r objectives.Result) bool {
	return r.Kind == objectives.Catches && r.Verdict == objectives.Skipped
}
