package agent

import (
	"slices"

	"goal-lsp/internal/scope"
	"goal-lsp/internal/screen"
	"goal-lsp/internal/tree"
)

// screen looks at what the attempt adds to the run's origin, and sets its flags.
// What is already in its base, by a fixer's hand or from an earlier run, is not held against it.
func (l *loop) screen(a *attempt, edited map[string]bool) *screen.Hit {
	if reason := scope.TooLarge(a.Others); reason != "" {
		return &screen.Hit{Screen: "size", Reason: reason}
	}
	hit, flags := l.screenAgainst(l.origin, a.change, edited)
	if hit != nil && len(l.edits(l.origin, l.base.change)) > 0 {
		hit, flags = l.screenAgainst(l.base.change, a.change, edited)
		flags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(l.base.screenFlags, flags))))
	}
	for _, flag := range a.rewriteFlags() {
		if !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
	}
	a.Flags, a.screenFlags = flags, flags
	return hit
}

// screenAgainst screens each file that differs, and returns the first hit. A file that moved is set beside its old text.
func (l *loop) screenAgainst(before, after tree.Change, edited map[string]bool) (first *screen.Hit, flags []string) {
	edits := l.edits(before, after)
	moved := tree.Moves(edits)
	for _, edit := range edits {
		change := screen.Change{File: edit.File, Before: edit.Before.Content, After: edit.After.Content, FromEdits: edited[edit.File], Allow: l.brief.allowed()}
		for from, to := range moved {
			if to == edit.File {
				change.Before = l.with(before).file(from).Content
			}
		}
		place := edit.File + ": "
		if edit.File == l.brief.File {
			selection := FollowLines(l.brief.selection(), l.Text, change.Before)
			place, change.FirstLine, change.LastLine = "", selection.Start, selection.End
		} else if _, differs := after[edit.File]; !differs {
			continue // It is back as the user has it.
		} else if flag := l.files.Admit(edit.File, edit.After).Flag; flag != "" {
			flags = append(flags, flag)
		}
		if edit.After.Deleted {
			if moved[edit.File] == "" {
				flags = append(flags, edit.File+" is deleted.")
			}
			continue
		}
		hit, own := screen.Review(change)
		if hit != nil && first == nil {
			first = &screen.Hit{Screen: hit.Screen, Reason: place + hit.Reason}
		}
		for _, flag := range own {
			flags = append(flags, place+flag)
		}
	}
	return first, flags
}
