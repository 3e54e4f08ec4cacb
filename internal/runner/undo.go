package runner

import (
	"slices"

	"goal-lsp/internal/store"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
)

const undone = "the fix was undone"

// reopenIfUndone makes a done objective active while the files lack a change that met it. That is not recorded, so a redo closes it again.
func (r *Runner) reopenIfUndone(file workspace.File, stored *store.Personal, clean string) {
	if stored == nil || stored.Status != Done {
		return
	}
	run, _ := r.store.LastMet(file.Abs()) // Without the run, the objective stays as it is recorded.
	if run == nil || !run.PursuesStored() {
		return
	}
	best, err := r.candidate(run, run.Report.Best)
	if err == nil && (stored.Anchor != clean && isUndone(run.Original, best.Text, clean) || r.isUndoneElsewhere(best)) {
		stored.Status, stored.Reason = Active, undone
	}
}

// isUndoneElsewhere is [isUndone] for the other files of a candidate that was delivered.
func (r *Runner) isUndoneElsewhere(c Candidate) bool {
	if len(c.Others) == 0 || !slices.Contains(c.record.Delivered, c.Iteration) {
		return false
	}
	edited := r.edited(c.File.Root)
	return slices.ContainsFunc(tree.Edits(c.OthersBefore, c.Others), func(edit tree.Edit) bool {
		buffer, isEdited := edited[edit.File]
		if !isEdited {
			buffer.Content, _ = workspace.File{Root: c.File.Root, Path: edit.File}.Read() // One that cannot be read is as good as gone.
		}
		return isUndone(edit.Before.Content, edit.After.Content, text.Clean(buffer.Content))
	})
}

// isUndone reports whether some place that the fix changed is again as it was, whatever has been typed around it.
func isUndone(original, fixed, now string) bool {
	sinceOriginal, sinceFix := text.Diff(original, now), text.Diff(fixed, now)
	for _, h := range text.Diff(original, fixed) {
		// Both diffs must agree, since either may put a change at another of several equal lines.
		if !changes(sinceOriginal, h.Start, h.End) && changes(sinceFix, h.NewStart, h.NewStart+len(h.New)) {
			return true
		}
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
