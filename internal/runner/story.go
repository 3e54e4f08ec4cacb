package runner

import (
	"slices"

	"goal-lsp/agent"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

// A Story is all that the ledger knows of one run.
type Story struct {
	agent.Report
	// Objectives are the pursued ones, then the guards.
	Objectives []objectives.Objective
	// Diffs holds, for each iteration that has a text, its change to the text that it was built on.
	Diffs map[int]string
	// Result is the change from the user's text to the one that the run shows.
	Result string
}

// Story reads a run from the ledger.
func (r *Runner) Story(run int64) (Story, error) {
	record, err := r.record(run)
	if err != nil {
		return Story{}, err
	}
	story := Story{Report: record.Report, Objectives: slices.Concat(record.Pursued, record.Guards), Diffs: map[int]string{}}
	if story.Iterations, err = r.store.Iterations(run); err != nil {
		return story, err
	}
	texts := map[int]string{}
	for _, it := range slices.Concat([]agent.Iteration{{}}, story.Iterations) {
		body, err := r.store.Text(run, it.N)
		if err != nil {
			return story, err
		}
		if body != nil {
			texts[it.N] = *body
			story.Diffs[it.N] = text.Unified(story.File, texts[it.From], *body)
		}
	}
	if shown, found := texts[story.Shown()]; found {
		story.Result = text.Unified(story.File, record.Original, shown)
	}
	return story, nil
}
