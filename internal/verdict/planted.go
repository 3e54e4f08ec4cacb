package verdict

import "goal-lsp/objectives"

// samplingError is how many points apart two samples of planted faults often are, with the same tests.
const samplingError = 15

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
