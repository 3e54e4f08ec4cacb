package verdict

import (
	"slices"
	"sync"

	"goal-lsp/internal/source"
	"goal-lsp/internal/tree"
)

// A Change is what lies between two results. Its zero value says that nothing is known of it: findings are then paired
// by their file and message alone.
type Change struct {
	// File is the file that the results are for. A pattern's findings lie in it.
	File string
	// Texts returns the clean texts of a file, by its later path, and whether the change touched it. It may be nil.
	Texts func(file string) (before, after string, touched bool)
	// TouchesTests reports whether any touched file defines or configures tests. It may be nil.
	TouchesTests func() bool
	// Renamed maps the earlier path of each file that moved to its later one.
	Renamed map[string]string
	// Flaky holds the findings that come and go with no change at all, as [Repeat] names them.
	Flaky map[string]bool
}

// Between describes a change to any number of files, for the results of the given one.
func Between(file string, edits []tree.Edit) Change {
	c := Change{File: file, Renamed: tree.Moves(edits)}
	byPath := map[string]tree.Edit{}
	for _, edit := range edits {
		byPath[edit.File] = edit
	}
	for from, to := range c.Renamed {
		byPath[to] = tree.Edit{File: to, Before: byPath[from].Before, After: byPath[to].After}
	}
	c.Texts = func(name string) (string, string, bool) {
		edit, touched := byPath[name]
		return edit.Before.Content, edit.After.Content, touched
	}
	c.TouchesTests = sync.OnceValue(func() bool {
		return slices.ContainsFunc(edits, func(e tree.Edit) bool { return !e.Before.Deleted && source.HoldsTests(e.File, e.Before.Content) })
	})
	return c
}

// For returns the same change, for another file's results.
func (c Change) For(file string) Change {
	c.File = file
	return c
}

func (c Change) texts(file string) (before, after string, touched bool) {
	if c.Texts == nil || file == "" {
		return "", "", false
	}
	return c.Texts(file)
}

// mayRemove reports whether the change touched the file that defines a test or, if that is unknown, any that might.
func (c Change) mayRemove(testFile string) bool {
	if testFile == "" {
		return c.TouchesTests != nil && c.TouchesTests()
	}
	_, _, touched := c.texts(testFile)
	return touched
}
