package runner

import (
	"slices"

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

// reopenIfUndone makes a done objective active while the text lacks a change that met it. That is not recorded, so a redo closes it again.
func (r *Runner) reopenIfUndone(file workspace.File, stored *store.Personal, clean string) {
	if stored == nil || stored.Status != Done || stored.Anchor == clean {
		return
	}
	run, _ := r.store.LastMet(file.Abs()) // Without the run, the objective stays as it is recorded.
	if run == nil || !run.PursuesStored() {
		return
	}
	best, err := r.candidate(run, run.Report.Best)
	if err == nil && isUndone(run.Original, best, clean) {
		stored.Status, stored.Reason = Active, "the fix was undone"
	}
}

// isUndone reports whether some place that the fix changed is again as it was, whatever has been typed around it.
func isUndone(original, fixed, now string) bool {
	sinceOriginal, sinceFix := text.Diff(original, now), text.Diff(fixed, now)
	shift := 0
	for _, h := range text.Diff(original, fixed) {
		// Both diffs must agree, since either may put a change at another of several equal lines.
		if !changes(sinceOriginal, h.Start, h.End) && changes(sinceFix, h.Start+shift, h.Start+shift+len(h.New)) {
			return true
		}
		shift += len(h.New) - (h.End - h.Start)
	}
	return false
}

// changes reports whether a diff changes any of those lines or, if there are none, puts lines in at that place.
func changes(diff []text.Hunk, start, end int) bool {
	return slices.ContainsFunc(diff, func(h text.Hunk) bool {
		if start == end {
			return h.Start <= start && start <= h.End && len(h.New) > h.End-h.Start
		}
		return h.Start < end && start < h.End
	})
}
