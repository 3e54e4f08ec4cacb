package screen

import (
	"fmt"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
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
	head := filter(before, func(l line) bool { return l.Number < c.FirstLine })
	tail := filter(before, func(l line) bool { return l.Number > last })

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
	return fmt.Sprintf("only lines %d-%d may change, but there is an edit at or beside %s", c.FirstLine, last, cite(*changed))
}

var opensGroup = lazyregexp.New(`^(?:const|var|type) \(\s*$`)

// newHelpers maps each place in after where a new definition could start, with
// or without the comments and attributes above it, to where it ends.
func (c *comparison) newHelpers(after []line) map[int]int {
	old := map[string]bool{}
	for _, d := range c.was {
		old[d.Name] = true
	}
	place := func(number int) int {
		at, _ := slices.BinarySearchFunc(after, number, func(l line, number int) int { return l.Number - number })
		return at
	}
	spans, covered := map[int]int{}, 0
	for _, d := range c.is {
		start, end := place(d.First), place(d.Last+1)
		if old[d.Name] || d.Kind == source.Section || start < covered {
			continue
		}
		if c.lang == source.Go && start > 0 && opensGroup.MatchString(after[start-1].Code) {
			for start--; end < len(after) && !strings.HasPrefix(after[end-1].Code, ")"); {
				end++
			}
		}
		for start > covered && !after[start-1].HasCode() {
			start--
		}
		for header := place(d.Header); start <= header && start < end; start++ {
			spans[start] = end
		}
		covered = end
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
			if have[at].Raw == want[w].Raw {
				next = append(next, at+1)
			}
		}
		if places = next; len(places) == 0 {
			return 0, &want[w]
		}
	}
	return slices.Min(places), nil
}
