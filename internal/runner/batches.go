package runner

import "slices"

// Batches says where a root's batches stand. A zero is no run.
type Batches struct {
	// Last is the newest that has ended.
	Last int64
	// Offer is the newest that has a result, if that awaits review. OfferFiles counts the files that it changes.
	Offer      int64
	OfferFiles int
}

// Batches looks up the root's batches, of whichever process.
func (r *Runner) Batches(root string) (Batches, error) {
	var found Batches
	ended, err := r.store.Batches(root)
	for _, record := range ended {
		found.Last = max(found.Last, record.Report.Run)
		if len(record.Report.Files) == 0 {
			continue // A batch with no result does not take the place of an earlier one's.
		}
		if record.Offered {
			found.Offer, found.OfferFiles = record.Report.Run, len(record.Report.Files)
		}
		break
	}
	return found, err
}

// Next lists what the user is likely to want once a batch has ended, the likeliest first.
func (res FixResult) Next() []Step {
	steps := []Step{}
	if res.Changed {
		steps = append(steps, StepPreview, StepApply)
	}
	if slices.Contains(stepsForProblem(res.Report.Problem), StepSetUpModel) {
		steps = append(steps, StepSetUpModel)
	}
	if res.Report.Summary.Left > 0 {
		steps = append(steps, StepRetry)
	}
	if res.Report.Run != 0 {
		steps = append(steps, StepReport)
	}
	return steps
}
