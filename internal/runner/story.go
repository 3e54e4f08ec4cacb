package runner

import (
	"slices"

	"goal-lsp/agent"
	"goal-lsp/internal/batch"
	"goal-lsp/internal/store"
	"goal-lsp/internal/tree"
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
	// Batch is nil unless the run is one. Changes then holds Result by file, and Diffs is empty.
	Batch   *batch.Report
	Changes []FileDiff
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
	if story.IsBatch {
		return r.batchStory(record, story)
	}
	withText, err := r.store.WithText(run)
	candidates := map[int]Candidate{}
	for _, it := range slices.Concat([]agent.Iteration{{}}, story.Iterations) {
		if err != nil || !slices.Contains(withText, it.N) {
			continue
		}
		candidates[it.N], err = r.candidate(record, it.N)
		c, base := candidates[it.N], candidates[it.From]
		originals := base.before().Then(c.before())
		story.Diffs[it.N] = patch(originals.Then(base.after()), originals.Then(c.after()))
	}
	if shown, found := candidates[story.Shown()]; found {
		story.Result = patch(shown.before(), shown.after())
	}
	return story, err
}

func (r *Runner) batchStory(record *store.Run, story Story) (_ Story, err error) {
	if story.Batch, err = r.Batch(story.Run); err != nil || story.Best == 0 {
		return story, err
	}
	taken, err := r.candidate(record, story.Best)
	story.Changes = taken.Diffs()
	story.Result = Patch(story.Changes)
	return story, err
}

func patch(before, after tree.Change) string { return Patch(diffs(before, after, nil)) }
