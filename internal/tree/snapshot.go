package tree

import (
	"crypto/sha1"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"
)

// HasModes is false on Windows, where no file has an executable bit.
const HasModes = runtime.GOOS != "windows"

// Executable is the mark of a file that may be executed.
const Executable = "executable"

// A Snapshot is one state of a project's own files: those that git does not ignore. It knows each file by the id of
// its content, so saving a buffer or committing a file does not move it.
//
// A mark is what else a command could notice at a path: that its file is [Executable], or the size and time of an
// installed dependency. Marks move a snapshot too, but a path that has only a mark is not among its files.
type Snapshot struct {
	// laid holds the ids that changes have put over saved. An empty id there is a deleted file.
	saved, laid map[string]string
	// laidMarks lies over marks likewise.
	marks, laidMarks map[string]string
	// sum is the exclusive or of the hashes of all ids and marks, so that one file can be taken out at once.
	sum [sha256.Size]byte
}

// NewSnapshot takes over a map from each path to the id of its content, and one from some paths to their marks.
func NewSnapshot(ids, marks map[string]string) Snapshot {
	s := Snapshot{saved: ids, marks: marks}
	for file, id := range ids {
		s.toggle(file, id)
	}
	for file, mark := range marks {
		s.toggle(file, mark)
	}
	return s
}

// ContentID is the id that git gives to a file's bytes, so that a file which git knows need not be read.
func ContentID(content string) string {
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	_, _ = io.WriteString(hash, content) // A hash takes any write.
	return hex.EncodeToString(hash.Sum(nil))
}

// IsScript reports whether a new file with this content is made executable.
func IsScript(content string) bool { return strings.HasPrefix(content, "#!") }

// sumVersion keeps a sum apart from the stored ones of releases that had no marks, which say nothing of a file's mode.
const sumVersion = "2"

// toggle puts an id or a mark into the sum, or takes it out.
func (s *Snapshot) toggle(file, value string) {
	if value != "" {
		hash := sha256.Sum256([]byte(file + "\x00" + value + "\x00" + sumVersion))
		subtle.XORBytes(s.sum[:], s.sum[:], hash[:])
	}
}

// ID is the id of a file's content, or "" for a file that the snapshot lacks.
func (s Snapshot) ID(file string) string {
	if id, laid := s.laid[file]; laid {
		return id
	}
	return s.saved[file]
}

// Mark is the mark at a path, or "".
func (s Snapshot) Mark(file string) string {
	if mark, laid := s.laidMarks[file]; laid {
		return mark
	}
	return s.marks[file]
}

// With returns the snapshot as the change leaves it. A file keeps its mark, and a new script is executable.
func (s Snapshot) With(change Change) Snapshot {
	next := Snapshot{saved: s.saved, laid: map[string]string{}, marks: s.marks, laidMarks: map[string]string{}, sum: s.sum}
	maps.Copy(next.laid, s.laid)
	maps.Copy(next.laidMarks, s.laidMarks)
	for file, becomes := range change {
		id, mark := "", ""
		if !becomes.Deleted {
			id, mark = ContentID(becomes.Content), s.marks[file]
			if s.saved[file] == "" && mark == "" && HasModes && IsScript(becomes.Content) {
				mark = Executable
			}
		}
		next.laid[file], next.laidMarks[file] = id, mark
		for _, value := range []string{s.ID(file), s.Mark(file), id, mark} {
			next.toggle(file, value)
		}
	}
	return next
}

// Has reports whether the file is one of the project's own.
func (s Snapshot) Has(file string) bool { return s.ID(file) != "" }

// Knows reports whether the snapshot has a file or a mark at a path.
func (s Snapshot) Knows(file string) bool { return s.Has(file) || s.Mark(file) != "" }

// Files lists the files, sorted.
func (s Snapshot) Files() []string {
	all := slices.AppendSeq(slices.Collect(maps.Keys(s.saved)), maps.Keys(s.laid))
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(file string) bool { return !s.Has(file) })
}

// Around identifies all of the snapshot but the given files' texts. A result on those files holds for as long as their
// texts and this value stay the same. It is never empty.
func (s Snapshot) Around(files ...string) string {
	for _, file := range files {
		s.toggle(file, s.ID(file))
	}
	return hex.EncodeToString(s.sum[:])
}

// Moved lists, sorted, the files that differ in a later snapshot.
func (s Snapshot) Moved(later Snapshot) []string {
	if s.sum == later.sum {
		return nil
	}
	var moved []string
	for _, paths := range []map[string]string{s.saved, s.laid, s.marks, later.saved, later.laid, later.marks} {
		for file := range paths {
			if s.ID(file) != later.ID(file) || s.Mark(file) != later.Mark(file) {
				moved = append(moved, file)
			}
		}
	}
	slices.Sort(moved)
	return slices.Compact(moved)
}
