package mirror

import (
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"path"

	"goal-lsp/internal/tree"
)

// A layered is a listing with a few entries laid over it, so that a change costs no copy of the whole.
type layered struct {
	under listing
	// over holds files from memory and new folders. A zero entry there takes a path out.
	over listing
}

func (l layered) lookup(rel string) (entry, bool) {
	if e, laid := l.over[rel]; laid {
		return e, e != entry{}
	}
	e, ok := l.under[rel]
	return e, ok
}

// at returns the zero entry for a path that is not there.
func (l layered) at(rel string) entry {
	e, _ := l.lookup(rel)
	return e
}

// A paths is a set of them. Where it narrows a listing, nil stands for all.
type paths map[string]bool

// add leaves a nil set as it is, since that has every path.
func (p paths) add(rel string) {
	if p != nil {
		p[rel] = true
	}
}

// within returns the part of a map that the paths name.
func within[M ~map[string]V, V any](all M, only paths) iter.Seq2[string, V] {
	if only == nil {
		return maps.All(all)
	}
	return func(yield func(string, V) bool) {
		for rel := range only {
			if value, ok := all[rel]; ok && !yield(rel, value) {
				return
			}
		}
	}
}

func (l layered) within(only paths) iter.Seq2[string, entry] {
	return func(yield func(string, entry) bool) {
		for rel, e := range within(l.over, only) {
			if e != (entry{}) && !yield(rel, e) {
				return
			}
		}
		for rel, e := range within(l.under, only) {
			if _, laid := l.over[rel]; !laid && !yield(rel, e) {
				return
			}
		}
	}
}

// flat returns a listing of its own.
func (l layered) flat() listing {
	all := make(listing, len(l.under)+len(l.over))
	maps.Insert(all, l.within(nil))
	return all
}

// differences lists the paths that two layers over one listing do not agree on.
func (l layered) differences(other layered) (names []string) {
	for rel, e := range l.over {
		if e != other.at(rel) {
			names = append(names, rel)
		}
	}
	for rel := range other.over {
		if _, laid := l.over[rel]; !laid {
			names = append(names, rel)
		}
	}
	return names
}

// remove takes out files, and the folders that this leaves empty. Sizes counts the entries of each folder.
func (l layered) remove(files []string, sizes map[string]int) {
	removed := map[string]int{}
	for _, rel := range files {
		for ; sizes[rel] == removed[rel]; rel = path.Dir(rel) {
			if _, exists := l.lookup(rel); !exists {
				break
			}
			l.over[rel] = entry{}
			removed[path.Dir(rel)]++
		}
	}
}

// addText adds a file from memory, and any folders that it needs. It keeps the mode of the file it replaces.
func (l layered) addText(rel, text string) error {
	mode := fs.FileMode(0o644)
	switch old, exists := l.lookup(rel); {
	case exists && old.Mode.IsDir():
		return fmt.Errorf("%s is a folder; name a file", rel)
	case exists && old.Mode.IsRegular():
		mode = old.Mode
	case tree.IsScript(text):
		mode = 0o755
	}
	l.over[rel] = entry{stat: stat{Mode: mode}, text: text, laid: true}
	return l.addFolder(path.Dir(rel))
}

// setMode changes the executable bits of a file that addText has added.
func (l layered) setMode(rel string, mode tree.Mode) {
	e := l.over[rel]
	switch mode {
	case tree.MakePlain:
		e.Mode &^= 0o111
	case tree.MakeExecutable:
		e.Mode |= 0o111
	}
	l.over[rel] = e
}

func (l layered) addFolder(rel string) error {
	for ; rel != "."; rel = path.Dir(rel) {
		if e, exists := l.lookup(rel); !exists {
			l.over[rel] = entry{stat: stat{Mode: fs.ModeDir | 0o755}}
		} else if !e.Mode.IsDir() {
			return fmt.Errorf("%s is not a folder, so no file can be placed in it; choose another path", rel)
		}
	}
	return nil
}
