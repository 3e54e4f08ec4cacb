package tree

import (
	"strings"

	"goal-lsp/internal/text"
)

// An Edit is one file in two states.
type Edit struct {
	File          string
	Before, After File
}

// Edits lists, sorted, the files that differ between two states of the same files.
func Edits(before, after Change) []Edit {
	var all []Edit
	for _, file := range after.Files() {
		if before[file] != after[file] {
			all = append(all, Edit{file, before[file], after[file]})
		}
	}
	return all
}

// Kind is "added", "modified" or "deleted".
func (e Edit) Kind() string {
	switch {
	case e.Before.Deleted:
		return "added"
	case e.After.Deleted:
		return "deleted"
	}
	return "modified"
}

// Patch returns the edit in a form that git apply accepts, or "" if it changes nothing.
func (e Edit) Patch() string {
	if e.Before.Deleted == e.After.Deleted {
		return text.Unified(e.File, e.Before.Content, e.After.Content)
	}
	return text.WholeFilePatch(e.File, e.Before.Content+e.After.Content, e.After.Deleted)
}

// Merge returns a file with both of two changes to its clean base, or false if they conflict.
func Merge(base, ours, theirs File) (File, bool) {
	switch {
	case ours == base, ours == theirs:
		return theirs, true
	case theirs == base:
		return ours, true
	case base.Deleted, ours.Deleted, theirs.Deleted:
		return File{}, false
	}
	merged, ok := text.Merge(base.Content, ours.Content, theirs.Content)
	return File{Content: merged}, ok
}

// Moves maps each deleted file to the added one that shares most of their lines, where there is one.
func Moves(edits []Edit) map[string]string {
	moves, taken := map[string]string{}, map[string]bool{}
	for _, from := range edits {
		if !from.After.Deleted {
			continue
		}
		most := 0.5
		for _, to := range edits {
			if !to.Before.Deleted || taken[to.File] {
				continue
			}
			if shared := sharedLines(from.Before.Content, to.After.Content); shared >= most {
				moves[from.File], most = to.File, shared
			}
		}
		taken[moves[from.File]] = true
	}
	return moves
}

// sharedLines is the share of the longer text's lines that the other has too.
func sharedLines(a, b string) float64 {
	left, lines, shared := map[string]int{}, 0, 0
	for line := range strings.Lines(a) {
		left[line]++
		lines++
	}
	for line := range strings.Lines(b) {
		if left[line]--; left[line] >= 0 {
			shared++
		}
	}
	return float64(shared) / float64(max(1, lines, strings.Count(b, "\n")))
}
