package locate

import (
	"slices"

	"goal-lsp/internal/source"
)

// A Suspect is a function in which the fault may lie.
type Suspect struct {
	Path string
	// Header is the line that holds its name.
	Header int
}

// Suspects lists the functions, outside tests, that the failures lead to most directly, and those that they call. The likeliest is first.
func Suspects(p Project, c Clues) (all []Suspect) {
	blocks := slices.DeleteFunc(follow(p, c).ranked(), func(b *block) bool {
		return b.reach == 0 || b.file.isTest() || b.owner == nil || b.owner.Kind != source.Function || b.isInlineTest()
	})
	nearest := 0.0
	for _, b := range blocks {
		nearest = max(nearest, b.reach)
	}
	for _, b := range blocks {
		// A name in another file passes on less than a whole step's share.
		if s := (Suspect{b.file.path, b.owner.Header}); b.reach >= nearest*stepShare*0.8 && !slices.Contains(all, s) {
			all = append(all, s)
		}
	}
	return all
}

// isInlineTest reports whether the block lies in a test, or a module of tests, inside a source file.
func (b *block) isInlineTest() bool {
	return slices.ContainsFunc(b.file.declarations, func(d source.Declaration) bool {
		return d.First <= b.first && b.first <= d.Last && d.IsTest(b.file.lines)
	})
}
