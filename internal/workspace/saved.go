package workspace

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
)

// maxKeptBytes bounds the texts that a [Saved] keeps in memory. Past it, a file is read each time.
const maxKeptBytes = 64 << 20

// Saved gives the texts of one snapshot, whatever has happened to the files since. It is safe for concurrent use.
type Saved struct {
	Root     string
	Snapshot tree.Snapshot
	// Edited holds the buffers that the snapshot includes.
	Edited tree.Change
	// Copies lists files elsewhere that may hold a file's content. It may be nil.
	Copies func(file string) iter.Seq[string]

	// origin, if set, reads and keeps the snapshot's texts.
	origin *Saved
	// plainFolders maps a folder to whether the way to it has no link.
	plainFolders sync.Map
	// ignoredBuffers lists those of Edited that git ignores, once asked has run.
	ignoredBuffers []string
	asked          sync.Once

	mu    sync.Mutex
	kept  map[string]savedText
	bytes int
}

type savedText struct {
	raw string
	ok  bool
}

// Fork returns a Saved that shares the snapshot's texts with s, and keeps to itself what it includes.
func (s *Saved) Fork() *Saved {
	return &Saved{Root: s.Root, Snapshot: s.Snapshot, Edited: s.Edited, origin: s}
}

// Raw returns a file's bytes. It is false for a file that is missing, is a link or is not text, and for one whose
// content is lost: it changed before its first reading, and neither git nor a copy has it.
func (s *Saved) Raw(file string) (string, bool) {
	if buffer, ok := s.Edited[file]; ok {
		return buffer.Content, !buffer.Deleted && text.Validate(buffer.Content) == nil
	}
	if s.origin != nil && s.Snapshot.Has(file) {
		return s.origin.Raw(file)
	}
	s.mu.Lock()
	found, known := s.kept[file]
	s.mu.Unlock()
	if !known && s.Snapshot.Has(file) {
		found = s.keep(file, s.find(file))
	}
	return found.raw, found.ok
}

// IsIgnored reports whether the snapshot has a file only because its buffer is edited, and git ignores it.
func (s *Saved) IsIgnored(file string) bool {
	if _, isEdited := s.Edited[file]; !isEdited {
		return false
	}
	if s.origin != nil {
		return s.origin.IsIgnored(file)
	}
	// A read has no context to end it, and git answers at once.
	s.asked.Do(func() { s.ignoredBuffers = ignored(context.Background(), s.Root, s.Edited.Files()) })
	return slices.Contains(s.ignoredBuffers, file)
}

// Include adds a file that the snapshot leaves out, such as one that git ignores, as it is on disk now.
func (s *Saved) Include(file string) {
	if !s.Snapshot.Has(file) && s.isPlainFolder(path.Dir(file)) {
		raw, err := readPlain(s.Root, file)
		s.keep(file, savedText{raw, err == nil})
	}
}

// Resolve returns the path that a name has with no links, if that is in the root.
func (s *Saved) Resolve(name string) (string, bool) {
	resolved, err := rootFS(s.Root).resolve(name)
	return resolved, err == nil
}

// isPlainFolder is true of a folder that is missing, since git may still have its files.
func (s *Saved) isPlainFolder(dir string) bool {
	if isPlain, known := s.plainFolders.Load(dir); known {
		return isPlain == true
	}
	resolved, err := rootFS(s.Root).resolve(dir)
	isPlain := resolved == dir || errors.Is(err, fs.ErrNotExist)
	s.plainFolders.Store(dir, isPlain)
	return isPlain
}

// keep returns the first answer that was kept for the file.
func (s *Saved) keep(file string, found savedText) savedText {
	s.mu.Lock()
	defer s.mu.Unlock()
	if first, known := s.kept[file]; known {
		return first
	}
	if s.kept == nil {
		s.kept = map[string]savedText{}
	}
	if s.bytes+len(found.raw) <= maxKeptBytes {
		s.kept[file], s.bytes = found, s.bytes+len(found.raw)
	}
	return found
}

func (s *Saved) find(file string) savedText {
	if !s.isPlainFolder(path.Dir(file)) {
		return savedText{}
	}
	id := s.Snapshot.ID(file)
	raw, err := readPlain(s.Root, file)
	if err == nil && hasID(raw, id) {
		return savedText{raw, true}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return savedText{}
	}
	if s.Copies != nil {
		for place := range s.Copies(file) {
			if raw, err := readPlain(place, "."); err == nil && hasID(raw, id) {
				return savedText{raw, true}
			}
		}
	}
	// A read has no context to end it, and git answers from its own store.
	raw, err = repository{root: s.Root}.git(context.Background(), "cat-file", "--filters", "--path="+file, id)
	if err != nil || text.Validate(raw) != nil {
		return savedText{}
	}
	return savedText{raw, true}
}

// hasID allows for git, which may store with LF what it checks out with CRLF.
func hasID(raw, id string) bool {
	return tree.ContentID(raw) == id || tree.ContentID(strings.ReplaceAll(raw, "\r\n", "\n")) == id
}
