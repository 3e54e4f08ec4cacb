package text

import (
	"slices"
	"sort"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// exactLimit is the number of inserted and deleted lines up to which
// lcs.DiffLines is minimal. Past it, that search stays fast by matching only
// the two ends and calling everything between them changed.
const exactLimit = 100

// A pair is a line that a diff keeps, by its index on each side.
type pair struct{ a, b int }

// align returns the lines that a and b have in common, in order.
func align(a, b []string) []pair {
	// A line that only one side has cannot be kept, and would use up the limit.
	a, indexA, b, indexB := shared(a, b)
	kept := inward(nil, a, b, pair{})
	if len(a)+len(b)-2*len(kept) > exactLimit {
		// Searching inward loses its way at a long insertion; anchors lose
		// theirs when a rare line has moved.
		if other := anchored(a, b); len(other) > len(kept) {
			kept = other
		}
	}
	for i, p := range kept {
		kept[i] = pair{indexA[p.a], indexB[p.b]}
	}
	return kept
}

// shared returns the lines of each side that the other also has, and where they were.
func shared(a, b []string) (inA []string, indexA []int, inB []string, indexB []int) {
	filter := func(lines, other []string) (kept []string, index []int) {
		present := make(map[string]bool, len(other))
		for _, line := range other {
			present[line] = true
		}
		for i, line := range lines {
			if present[line] {
				kept, index = append(kept, line), append(index, i)
			}
		}
		return kept, index
	}
	inA, indexA = filter(a, b)
	inB, indexB = filter(b, a)
	return inA, indexA, inB, indexB
}

// inward appends the common lines of a and b, which begin at origin. It
// searches again wherever the last search gave up.
func inward(kept []pair, a, b []string, origin pair) []pair {
	if len(a) == 0 || len(b) == 0 {
		return kept
	}
	var at pair
	keepUntil := func(end int) {
		for ; at.a < end; at.a, at.b = at.a+1, at.b+1 {
			kept = append(kept, pair{origin.a + at.a, origin.b + at.b})
		}
	}
	for _, d := range lcs.DiffLines(a, b) {
		keepUntil(d.Start)
		restA, restB := a[d.Start:d.End], b[d.ReplStart:d.ReplEnd]
		if size := len(restA) + len(restB); size > 2 && size < len(a)+len(b) {
			kept = inward(kept, restA, restB, pair{origin.a + d.Start, origin.b + d.ReplStart})
		}
		at = pair{d.End, d.ReplEnd}
	}
	keepUntil(len(a))
	return kept
}

// anchored keeps the longest ordered run of lines that occur once on each
// side, and searches between them.
func anchored(a, b []string) []pair {
	var kept []pair
	var at pair
	for _, anchor := range longestRising(uniquePairs(a, b)) {
		kept = append(inward(kept, a[at.a:anchor.a], b[at.b:anchor.b], at), anchor)
		at = pair{anchor.a + 1, anchor.b + 1}
	}
	if kept == nil {
		return nil
	}
	return inward(kept, a[at.a:], b[at.b:], at)
}

func uniquePairs(a, b []string) []pair {
	const repeated = -1
	index := func(lines []string) map[string]int {
		where := make(map[string]int, len(lines))
		for i, line := range lines {
			if _, seen := where[line]; seen {
				i = repeated
			}
			where[line] = i
		}
		return where
	}
	inA, inB := index(a), index(b)
	var pairs []pair
	for i, line := range a {
		if j, ok := inB[line]; ok && j != repeated && inA[line] != repeated {
			pairs = append(pairs, pair{i, j})
		}
	}
	return pairs
}

// longestRising returns a longest subsequence of pairs in which b rises.
func longestRising(pairs []pair) []pair {
	if len(pairs) == 0 {
		return nil
	}
	var tails []int // tails[n] ends the best run of n+1 pairs
	previous := make([]int, len(pairs))
	for i, p := range pairs {
		n := sort.Search(len(tails), func(n int) bool { return pairs[tails[n]].b > p.b })
		if n > 0 {
			previous[i] = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, i)
		}
		tails[n] = i
	}
	run := make([]pair, len(tails))
	i := tails[len(tails)-1]
	for n := range slices.Backward(run) {
		run[n], i = pairs[i], previous[i]
	}
	return run
}

// gaps returns what lies between the kept lines.
func gaps(kept []pair, lenA, lenB int) []lcs.Diff {
	var out []lcs.Diff
	var at pair
	for _, p := range append(kept, pair{lenA, lenB}) {
		if p != at {
			out = append(out, lcs.Diff{Start: at.a, End: p.a, ReplStart: at.b, ReplEnd: p.b})
		}
		at = pair{p.a + 1, p.b + 1}
	}
	return out
}

// settle gives one place to each insertion or deletion that could sit in
// several, so that the same change looks the same in two diffs.
func settle(a, b []string, diffs []lcs.Diff) []lcs.Diff {
	var joined []lcs.Diff
	for _, d := range diffs {
		if n := len(joined) - 1; n >= 0 {
			if up := slide(a, b, d, -1, d.Start-joined[n].End); up.Start == joined[n].End {
				joined[n].End, joined[n].ReplEnd = up.End, up.ReplEnd
				continue
			}
		}
		joined = append(joined, d)
	}
	var out []lcs.Diff
	for i := range joined {
		d := joined[i]
		if i+1 == len(joined) {
			return append(out, slide(a, b, d, +1, len(a)-d.End))
		}
		next := &joined[i+1]
		if d = slide(a, b, d, +1, next.Start-d.End); d.End == next.Start {
			next.Start, next.ReplStart = d.Start, d.ReplStart
		} else {
			out = append(out, d)
		}
	}
	return out
}

// slide moves a pure insertion or deletion in steps of +1 or -1, over at most
// room untouched lines, for as long as it stays the same change.
func slide(a, b []string, d lcs.Diff, step, room int) lcs.Diff {
	lines, start, end := a, d.Start, d.End
	switch {
	case d.Start == d.End:
		lines, start, end = b, d.ReplStart, d.ReplEnd
	case d.ReplStart != d.ReplEnd:
		return d
	}
	by, edge := 0, min(step, 0)
	for ; room > 0 && lines[start+by+edge] == lines[end+by+edge]; room-- {
		by += step
	}
	return lcs.Diff{Start: d.Start + by, End: d.End + by, ReplStart: d.ReplStart + by, ReplEnd: d.ReplEnd + by}
}
