package tree

import (
	"crypto/sha1"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"slices"
)

// A Snapshot is one state of a project's own files: those that git does not ignore. It knows each file by the id of
// its content, so saving a buffer or committing a file does not move it.
type Snapshot struct {
	// laid holds the ids that changes have put over saved. An empty id there is a deleted file.
	saved, laid map[string]string
	// sum is the exclusive or of every file's hash, so that one file can be taken out at once.
	sum [sha256.Size]byte
}

// NewSnapshot takes over a map from each path to the id of its content.
func NewSnapshot(ids map[string]string) Snapshot {
	s := Snapshot{saved: ids}
	for file, id := range ids {
		s.toggle(file, id)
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

func (s *Snapshot) toggle(file, id string) {
	if id != "" {
		hash := sha256.Sum256([]byte(file + "\x00" + id))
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

// With returns the snapshot as the change leaves it.
func (s Snapshot) With(change Change) Snapshot {
	next := Snapshot{saved: s.saved, laid: map[string]string{}, sum: s.sum}
	maps.Copy(next.laid, s.laid)
	for file, becomes := range change {
		if next.laid[file] = ""; !becomes.Deleted {
			next.laid[file] = ContentID(becomes.Content)
		}
		next.toggle(file, s.ID(file))
		next.toggle(file, next.laid[file])
	}
	return next
}

// Has reports whether the file is one of the project's own.
func (s Snapshot) Has(file string) bool { return s.ID(file) != "" }

// Files lists the files, sorted.
func (s Snapshot) Files() []string {
	all := slices.AppendSeq(slices.Collect(maps.Keys(s.saved)), maps.Keys(s.laid))
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(file string) bool { return !s.Has(file) })
}

// Around identifies all of the snapshot but the given files. A result on those files holds for as long as their texts
// and this value stay the same. It is never empty.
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
	for _, ids := range []map[string]string{s.saved, s.laid, later.saved, later.laid} {
		for file := range ids {
			if s.ID(file) != later.ID(file) {
				moved = append(moved, file)
			}
		}
	}
	slices.Sort(moved)
	return slices.Compact(moved)
}
