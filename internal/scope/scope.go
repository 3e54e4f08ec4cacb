// Package scope decides which files a run may change. Its rule is that what judges the work is not editable: tests,
// the scripts that commands execute, and configuration. It does no I/O.
// Every path is slash-separated and relative to the root.
package scope

import (
	"fmt"
	"slices"

	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

// These are the limits of one change set.
const (
	maxFiles = 50
	maxBytes = 2 << 20
)

// Rules say what the user lets one run change.
type Rules struct {
	// File is the file that the user named, or "". It is always editable and is never deleted.
	File string
	// Everything covers whatever git does not ignore, unless some edit glob narrows that.
	Everything bool
	// Edit and Allow come from the flags. Those of the pursued objectives add to them.
	Edit, Allow     []string
	Pursued, Guards []objectives.Objective
}

// IsWide reports whether any file but File may change.
func (r Rules) IsWide() bool { return r.Everything || r.hasGlobs() }

func (r Rules) hasGlobs() bool {
	return len(r.Edit) > 0 || slices.ContainsFunc(r.Pursued, func(o objectives.Objective) bool { return len(o.Edit) > 0 })
}

func (r Rules) covers(file string) bool {
	if !r.hasGlobs() {
		return r.Everything
	}
	return objectives.Objective{Edit: r.Edit}.Edits(file) ||
		slices.ContainsFunc(r.Pursued, func(o objectives.Objective) bool { return o.Edits(file) })
}

func (r Rules) allows(name string) bool {
	return slices.Contains(r.Allow, name) ||
		slices.ContainsFunc(r.Pursued, func(o objectives.Objective) bool { return slices.Contains(o.Allow, name) })
}

// An Answer says whether one file may change in one way.
type Answer struct {
	// Refused is why the change is dropped, with the cure, as a sentence for the model and the user. It is "" if admitted.
	Refused string
	// Outside means that the change is refused only because no edit glob covers it, so that widening the run would help.
	Outside bool
	// Flag is a sentence about an allowed change to an existing test or to configuration.
	Flag string
	// NewTest marks a new file that holds tests or their data.
	NewTest bool
}

// Files is a project as one run may see and change it. It is safe for concurrent use, and its answers do not change.
type Files interface {
	// Files lists, sorted, the files that may be shown.
	Files() []string
	// Read returns a file's clean text as the run's snapshot has it, if the file may be shown.
	Read(file string) (clean string, ok bool)
	// Admit decides on a change to one file. It refuses any existing file that Read would not show.
	Admit(file string, becomes tree.File) Answer
}

// A Neighbourhood is [Files] that may spare each prompt a search of the whole project.
type Neighbourhood interface {
	// Near lists, sorted, the few files that may be shown and are worth searching. It is nil if all are.
	Near() []string
}

// TooLarge says why a change set is past the limits, or returns "".
func TooLarge(change tree.Change) string {
	size := 0
	for _, file := range change {
		size += len(file.Content)
	}
	switch {
	case len(change) > maxFiles:
		return fmt.Sprintf("The change touches %d files, and the limit is %d; do the work in smaller steps.", len(change), maxFiles)
	case size > maxBytes:
		return fmt.Sprintf("The changed files hold %d KiB, and the limit is %d MiB; do the work in smaller steps.", size>>10, maxBytes>>20)
	}
	return ""
}

// Never refuses a file for a reason that no flag lifts. The reason follows the file's name, as in "is a folder".
func Never(file, reason string) Answer {
	return Answer{Refused: fmt.Sprintf("%s %s, so a run cannot change it.", text.OneLine(file, maxPathBytes), reason)}
}
