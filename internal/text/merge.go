package text

import (
	"slices"
	"strings"
)

// Merge combines two edited copies of base by lines, and reports whether it
// could. Changes to one line, different insertions at one point and an
// insertion among lines that the other side replaced are conflicts. Changes on
// neighbouring lines are not, so the result may need checking again.
func Merge(base, ours, theirs string) (string, bool) {
	switch {
	case ours == base, ours == theirs:
		return theirs, true
	case theirs == base:
		return ours, true
	}
	// The final newline merges apart from the lines; otherwise appending to a
	// file that has none would count as changing its last line.
	ended := terminated(base)
	hunks, ok := interleave(Diff(ended, terminated(ours)), Diff(ended, terminated(theirs)))
	if !ok {
		return "", false
	}
	merged := apply(Lines(ended), hunks)
	bare := lacksFinalNewline(theirs)
	if bare == lacksFinalNewline(base) {
		bare = lacksFinalNewline(ours)
	}
	if cut := strings.TrimSuffix(merged, "\n"); bare && lacksFinalNewline(cut) {
		return cut, true
	}
	return merged, true
}

func interleave(ours, theirs []Hunk) ([]Hunk, bool) {
	all := slices.Concat(ours, theirs)
	slices.SortStableFunc(all, func(x, y Hunk) int {
		if x.Start != y.Start {
			return x.Start - y.Start
		}
		return x.End - y.End
	})
	all = slices.CompactFunc(all, func(x, y Hunk) bool {
		return x.Start == y.Start && x.End == y.End && slices.Equal(x.New, y.New)
	})
	for i := 1; i < len(all); i++ {
		if collide(all[i-1], all[i]) {
			return nil, false
		}
	}
	return all, true
}

// collide reports whether first, which starts no later, cannot precede second.
func collide(first, second Hunk) bool {
	if first.End != second.Start {
		return first.End > second.Start
	}
	// Where the hunks touch, an insertion that the other side wrote too, as
	// part of a larger change, would appear twice.
	n, m := len(first.New), len(second.New)
	switch {
	case first.Start == first.End:
		return second.Start == second.End || slices.Equal(first.New, second.New[:min(n, m)])
	case second.Start == second.End:
		return slices.Equal(second.New, first.New[n-min(n, m):])
	}
	return false
}
