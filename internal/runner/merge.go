package runner

import (
	"goal-lsp/internal/store"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
)

// Merge returns a clean text with the candidate in it, and with only the user's own edits kept: another iteration of
// the same run that was delivered earlier gives way. It reports false on a conflict.
func (r *Runner) Merge(c Candidate, clean string) (merged string, ok bool) {
	return text.Merge(r.editedFrom(c, clean), clean, c.Text)
}

// usersOwn returns a clean text less what the candidate's run has put into it.
func (r *Runner) usersOwn(c Candidate, clean string) string {
	if own, ok := text.Merge(r.editedFrom(c, clean), clean, c.Original); ok {
		return own
	}
	return clean
}

// editedFrom returns the text of the run that the user went on from. Since a delivery can be undone, that is the
// nearest of the run's start and its deliveries.
func (r *Runner) editedFrom(c Candidate, clean string) string {
	nearest := c.Original
	for _, iteration := range c.record.Delivered {
		if delivered, err := r.candidate(&c.record, iteration); err == nil && distance(delivered, clean) < distance(nearest, clean) {
			nearest = delivered
		}
	}
	return nearest
}

// distance counts the lines that a diff takes out or puts in.
func distance(a, b string) (lines int) {
	for _, h := range text.Diff(a, b) {
		lines += h.End - h.Start + len(h.New)
	}
	return lines
}

// reopenIfUndone makes a done objective active while the text lacks the change that met it. That is not recorded, so a redo closes it again.
func (r *Runner) reopenIfUndone(file workspace.File, stored *store.Personal, clean string) {
	if stored == nil || stored.Status != Done || stored.Anchor == clean {
		return
	}
	run, _ := r.store.LastMet(file.Abs()) // Without the run, the objective stays as it is recorded.
	if run == nil || !run.PursuesStored() {
		return
	}
	best, err := r.candidate(run, run.Report.Best)
	if without, ok := text.Merge(best, clean, run.Original); err == nil && ok && without == clean && best != run.Original {
		stored.Status, stored.Reason = Active, "the fix was undone"
	}
}
