package verdict

import (
	"sync"

	"goal-lsp/internal/source"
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

// OneFile describes a change to one file.
func OneFile(file, before, after string) Change {
	return Change{
		File:         file,
		Texts:        func(name string) (string, string, bool) { return before, after, name == file },
		TouchesTests: sync.OnceValue(func() bool { return source.HoldsTests(file, before) }),
	}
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
