package locate

import (
	"cmp"
	"maps"
	"slices"

	"goal-lsp/internal/evidence"
)

// A Failure is one command that did not pass.
type Failure struct {
	Command, Output string
	// Evidence may be nil.
	Evidence *evidence.Evidence
}

// Clues are all that is known of where the work lies.
type Clues struct {
	Failures []Failure
	// Words are the objective's sentences and the user's notes, which may name files and identifiers.
	Words []string
	// File is the file that the user named, or "". The prompt shows it anyway, so Find leaves it out.
	File string
	// Lines are the lines of File that a pattern or a judge points at.
	Lines []int
	// Changed lists the files that the attempt in hand has changed. They are shown before any other.
	Changed []string
	// Before returns the text of a changed file as the run began. It may be nil.
	Before func(file string) string
	// Among, if set, lists the only files to search, unless the words ask for a rename. A finding's file is read all the same.
	Among []string
}

// Found is what a prompt shows of a project.
type Found struct {
	// Views come best first.
	Views []View
	// Named lists further likely files, best first.
	Named []string
	// More reports that the project holds more than is shown.
	More bool
}

// namedFiles is how many files Find shows or names in all, unless more are known to need a change.
const namedFiles, maxNamedFiles = 12, 60

// Find returns the parts of a project that the clues lead to. The views' texts hold maxBytes at most.
func Find(p Project, c Clues, maxBytes int) Found {
	t := follow(p, c)
	ranked := slices.DeleteFunc(t.ranked(), func(b *block) bool { return b.file.path == c.File })
	s := newSelection(maxBytes)
	s.fill(t, ranked)

	var found Found
	accounted, whole := map[string]bool{c.File: true}, map[string]bool{c.File: true}
	for _, f := range t.bestFiles(ranked) {
		if s.shown[f] != nil {
			view := s.view(f)
			found.Views = append(found.Views, view)
			accounted[f.path], whole[f.path] = true, view.Whole
		}
	}
	for _, f := range t.bestFiles(ranked) {
		count := len(found.Views) + len(found.Named)
		if !accounted[f.path] && (count < namedFiles || len(t.required[f]) > 0 && count < maxNamedFiles) {
			found.Named = append(found.Named, f.path)
		}
	}
	found.More = t.isPartial || slices.ContainsFunc(t.paths, func(path string) bool { return !whole[path] })
	return found
}

// Excerpt returns the parts of c.File that the clues lead to, in maxBytes at most.
// It returns the whole file if that fits, or if the clues point nowhere in it.
func Excerpt(p Project, c Clues, maxBytes int) View {
	clean, _ := p.Read(c.File)
	whole := View{Path: c.File, Text: clean, Whole: true}
	if len(clean) <= maxBytes {
		return whole
	}
	t := follow(p, c)
	f := t.files[c.File]
	ranked := slices.DeleteFunc(t.ranked(), func(b *block) bool { return b.file != f })
	if len(t.required[f]) == 0 && !slices.ContainsFunc(ranked, func(b *block) bool { return b.reach > 0 }) {
		return whole
	}
	s := newSelection(maxBytes)
	s.addRequired(t, []*file{f})
	s.addBlocks(ranked, s.left)
	if s.shown[f] == nil {
		return whole
	}
	s.addOutlines(ranked)
	return s.view(f)
}

// bestFiles orders the files that have a ranked block or required lines.
func (t *trail) bestFiles(ranked []*block) []*file {
	scores, seen := map[*file]float64{}, map[*file]float64{}
	for _, b := range ranked {
		// Each further block of a file counts for less, so that size alone does not win.
		seen[b.file]++
		scores[b.file] += b.score / (seen[b.file] * seen[b.file])
	}
	for f := range t.required {
		scores[f] += 10
	}
	return byScore(scores)
}

func byScore(scores map[*file]float64) []*file {
	return slices.SortedFunc(maps.Keys(scores), func(a, b *file) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a.path, b.path))
	})
}
