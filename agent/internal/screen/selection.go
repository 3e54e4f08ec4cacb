package screen

import (
	"fmt"
	"slices"

	"goal-lsp/internal/lazyregexp"
)

// leftSelection checks that the lines ahead of the selection still start the
// file and those after it still end it. It uses no diff, since a diff may place
// a change on either side of a brace or a blank line.
func leftSelection(c *comparison) string {
	if c.FirstLine == 0 {
		return ""
	}
	last := max(c.FirstLine, c.LastLine)
	before, after := withoutImports(c.before, c.lang), withoutImports(c.after, c.lang)
	head := filter(before, func(l line) bool { return l.number < c.FirstLine })
	tail := filter(before, func(l line) bool { return l.number > last })

	forward, backward := map[int][]int{}, map[int][]int{}
	for start, end := range c.newHelpers(after) {
		forward[start] = append(forward[start], end)
		backward[len(after)-end] = append(backward[len(after)-end], len(after)-start)
	}
	headSize, changed := matchStart(head, after, forward)
	if changed == nil {
		rest := slices.Clone(after[headSize:])
		slices.Reverse(rest)
		slices.Reverse(tail)
		_, changed = matchStart(tail, rest, backward)
	}
	if changed == nil {
		return ""
	}
	return fmt.Sprintf("only lines %d-%d may change, but there is an edit at or beside %s", c.FirstLine, last, changed.cite())
}

var preamble = lazyregexp.New(`^\s*(?:@\w|#\[|template\b|$)`)

// newHelpers maps each place where a new definition could start, with or
// without the comments and attributes above it, to where it ends.
func (c *comparison) newHelpers(after []line) map[int]int {
	old := setOf(names(c.before, c.lang, defined))
	spans := map[int]int{}
	for i := 0; i < len(after); i++ {
		if name := defined(after, i, c.lang); name == "" || old[name] {
			continue
		}
		end := blockEnd(after, i)
		spans[i] = end
		for start := i - 1; start >= 0 && preamble.MatchString(after[start].code); start-- {
			spans[start] = end
		}
		i = end - 1
	}
	return spans
}

// matchStart returns the length of the shortest start of have that is want,
// where a jump passes over a helper; or else the first line of want that is not there.
func matchStart(want, have []line, jumps map[int][]int) (int, *line) {
	places := []int{0}
	for w := range want {
		var next []int
		seen := map[int]bool{}
		for i := 0; i < len(places); i++ {
			at := places[i]
			if seen[at] || at >= len(have) {
				continue
			}
			seen[at] = true
			places = append(places, jumps[at]...)
			if have[at].raw == want[w].raw {
				next = append(next, at+1)
			}
		}
		if places = next; len(places) == 0 {
			return 0, &want[w]
		}
	}
	return slices.Min(places), nil
}
