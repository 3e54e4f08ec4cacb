package lsp

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/uri"

	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
)

// A document is a file that the editor has opened or named. The server's mutex guards all but its file.
type document struct {
	file workspace.File
	state
}

// state is a value, so that a copy is a consistent snapshot. Its slices are replaced, never changed.
type state struct {
	// uri is as the editor spells it, which is how it must come back.
	uri  uri.URI
	open bool
	// closed means that the user closed it and has asked for nothing since, so it shows no verdicts.
	closed bool
	// closing is not nil from a close until the file is open again, or is closed for good.
	closing chan struct{}
	text    string
	version int32
	// saved is the last text of the buffer that matched the disk.
	saved string
	// typed is when the buffer last changed.
	typed time.Time
	// unreported is the file's text on disk when an edit went to a buffer that the editor does not report.
	unreported *string
	// lost says why text may no longer be the editor's.
	lost error

	verdicts []verdict
	// revision counts the changes to verdicts.
	revision int
	advice   advice
	jobs     []*job
	// edit is a delivery that waits to see its text come back.
	edit *pendingEdit
	// published, status and tally are the last diagnostics, status and verdicts that the editor was told of, encoded.
	published, status, tally string
	// ledger is the last that a poll saw of the file in the ledger, and watched means that a run was going then.
	ledger  string
	watched bool
}

// pathOf accepts a file URI or, from clients that can only send that, a path.
func pathOf(spelled string) (string, error) {
	if !strings.Contains(spelled, ":") && spelled != "" || filepath.IsAbs(spelled) {
		return filepath.Abs(spelled)
	}
	parsed, err := uri.Parse(spelled)
	if err != nil || spelled == "" || !parsed.IsFile() {
		return "", fmt.Errorf("%q is not a file on disk: save it first", spelled)
	}
	return filepath.Clean(parsed.FsPath()), nil
}

// document finds or makes the document for a URI. Two spellings of one file, or a link to it, give the same document.
func (s *server) document(spelled string) (*document, error) {
	path, err := pathOf(spelled)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	known := s.documents[path]
	s.mu.Unlock()
	if known != nil {
		return known, nil
	}
	file, err := workspace.Locate(path, s.folderOf(path))
	if err != nil {
		return nil, err
	}
	d := s.documentOf(file)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.documents[path] = d
	if slices.Contains(s.strays, path) && !d.open {
		d.uri, d.open, d.lost = uri.File(path), true, errors.New("it had no place on disk when it was opened")
	}
	return d, nil
}

// opening returns the document for a buffer that the editor opens. A second buffer of one file, by way of a link,
// has a text of its own, and so gets a document of its own.
func (s *server) opening(spelled string) (*document, error) {
	path, err := pathOf(spelled)
	if err != nil {
		return nil, err
	}
	d, err := s.document(spelled)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.strays = append(s.strays, path)
		return nil, err
	}
	if held, _ := pathOf(string(d.uri)); d.open && held != path {
		d = &document{file: d.file}
		s.documents[path] = d
	}
	return d, nil
}

func (s *server) documentOf(file workspace.File) *document {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.documents[file.Abs()] == nil {
		s.documents[file.Abs()] = &document{file, state{uri: uri.File(file.Abs())}}
	}
	return s.documents[file.Abs()]
}

// folderOf returns the innermost workspace folder that holds the path, or the path's own folder.
func (s *server) folderOf(path string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if slices.Contains(s.folders, dir) {
			return dir
		}
	}
	return filepath.Dir(path)
}

func (s *server) allDocuments() []*document {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := map[*document]bool{}
	for _, d := range s.documents {
		all[d] = true
	}
	return slices.SortedFunc(maps.Keys(all), func(a, b *document) int { return strings.Compare(a.file.Path, b.file.Path) })
}

func (s *server) snapshot(d *document) state {
	s.mu.Lock()
	defer s.mu.Unlock()
	return d.state
}

func (s *server) change(d *document, apply func(*state)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	apply(&d.state)
}

// read returns a snapshot whose text is the buffer's or, for a file that is not open, the disk's.
func (s *server) read(d *document) (state, error) {
	now := s.snapshot(d)
	var err error
	switch {
	case !now.open:
		now.text, err = d.file.Read()
		now.text = strings.TrimPrefix(now.text, "\ufeff") // As an editor would show it.
	case now.lost != nil:
		err = fmt.Errorf("the server's copy of %s is out of step (%w): close the file and open it again", d.file.Path, now.lost)
	default:
		if err = text.Validate(now.text); err != nil {
			err = fmt.Errorf("%s: %w", d.file.Path, err)
		}
	}
	return now, err
}

// isEdited reports whether the user has changed the buffer since it last matched the disk.
func (now state) isEdited() bool { return now.open && now.text != now.saved }

// noteSaved takes the buffer for unedited if it matches the disk, as it does once it is opened, saved or reloaded.
func (s *server) noteSaved(d *document) {
	now := s.snapshot(d)
	if !now.isEdited() {
		return
	}
	if onDisk, err := d.file.Read(); err == nil && matchesDisk(now.text, onDisk) {
		s.change(d, func(later *state) { later.saved = now.text })
	}
}

func matchesDisk(buffer, onDisk string) bool {
	return withoutEndings(text.Clean(buffer)) == withoutEndings(text.Clean(onDisk))
}

// edited returns the buffers under a root that the user has edited, as they would be saved.
// Any other buffer may be older than the disk, and never hides it.
func (s *server) edited(root string) tree.Change {
	buffers := tree.Change{}
	for _, d := range s.allDocuments() {
		if d.file.Root != root || !s.snapshot(d).isEdited() {
			continue
		}
		now, err := s.read(d)
		onDisk, unreadable := d.file.Read()
		if err == nil && unreadable == nil && !matchesDisk(now.text, onDisk) {
			buffers[d.file.Path] = tree.File{Content: text.SavedLike(onDisk, text.Clean(now.text))}
		}
	}
	return buffers
}
