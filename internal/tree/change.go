// Package tree describes a project's files as values: a snapshot of them, and a change to them. It does no I/O.
// Every path is slash-separated and relative to the root.
package tree

import (
	"maps"
	"slices"

	"goal-lsp/internal/text"
)

// A Change maps paths to what they become. The files that it does not name stay as they are.
type Change map[string]File

// A File is what a change makes of one path. A deleted file is not an empty one.
type File struct {
	// Content is the file's bytes or, in the loop, its clean text. [Change.SavedLike] turns the second into the first.
	Content string
	Deleted bool
	// Mode is set only where a check must see a commit or the index. No model's change has one.
	Mode Mode `json:"-"`
}

// A Mode says whether a file may be executed. The zero value leaves that as it is.
type Mode int

// These are the modes that a change can set.
const (
	MakePlain Mode = iota + 1
	MakeExecutable
)

// Then returns the change that c and then later make together.
func (c Change) Then(later Change) Change {
	both := make(Change, len(c)+len(later))
	maps.Copy(both, c)
	for file, becomes := range later {
		if becomes.Mode == 0 && !becomes.Deleted {
			becomes.Mode = c[file].Mode
		}
		both[file] = becomes
	}
	return both
}

// Files lists the paths, sorted.
func (c Change) Files() []string { return slices.Sorted(maps.Keys(c)) }

// Without returns the change less what it does to those files.
func (c Change) Without(files ...string) Change {
	rest := c.Then(nil)
	for _, file := range files {
		delete(rest, file)
	}
	return rest
}

// Only returns what the change does to those files.
func (c Change) Only(files ...string) Change {
	part := Change{}
	for _, file := range files {
		if becomes, changed := c[file]; changed {
			part[file] = becomes
		}
	}
	return part
}

// SavedLike gives each clean text of the change the line endings and BOM that its file has now. A file that moves keeps its own.
func (c Change) SavedLike(current func(file string) File) Change {
	models, edits := map[string]string{}, []Edit{}
	for _, file := range c.Files() {
		now := current(file)
		if models[file] = now.Content; now.Deleted != c[file].Deleted {
			edits = append(edits, Edit{file, File{Content: text.Clean(now.Content), Deleted: now.Deleted}, c[file]})
		}
	}
	for from, to := range Moves(edits) {
		models[to] = models[from]
	}
	dressed := Change{}
	for file, becomes := range c {
		if !becomes.Deleted {
			becomes.Content = text.SavedLike(models[file], becomes.Content)
		}
		dressed[file] = becomes
	}
	return dressed
}
