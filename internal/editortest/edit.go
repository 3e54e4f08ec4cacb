package editortest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
)

// A TextEdit replaces a range.
type TextEdit struct {
	Range   Range
	NewText string
}

// A WorkspaceEdit has either versioned or plain changes.
type WorkspaceEdit struct {
	DocumentChanges []DocumentChange
	Changes         map[string][]TextEdit
}

// A DocumentChange edits one document, at a version unless that is nil. With a Kind, it creates or deletes the file at URI.
type DocumentChange struct {
	Kind, URI    string
	TextDocument struct {
		URI     string
		Version *int
	}
	Edits []TextEdit
}

// Apply returns the edited text. The edits must be in order, apart, and at positions that the text has.
func Apply(text string, edits []TextEdit) (string, error) {
	var edited []byte
	done := 0
	for _, edit := range edits {
		start, startExists := offsetOf(text, edit.Range.Start)
		end, endExists := offsetOf(text, edit.Range.End)
		if !startExists || !endExists || start < done || end < start {
			return "", fmt.Errorf("the range %v does not fit the text", edit.Range)
		}
		edited, done = append(append(edited, text[done:start]...), edit.NewText...), end
	}
	return string(edited) + text[done:], nil
}

// BeforeEdit sets a function to call when an edit arrives, which may type to make it stale, or return false to refuse it.
// It runs on the goroutine that reads, so it must not wait for the server.
func (e *Editor) BeforeEdit(hook func() bool) { e.update(func() { e.beforeEdit = hook }) }

func (e *Editor) willEdit() bool {
	e.mu.Lock()
	hook := e.beforeEdit
	e.mu.Unlock()
	return hook == nil || hook()
}

// applyEdit makes an edit's changes in order, and stops at the first that fails. A file that is not open is loaded and
// left unsaved, a new one is empty on disk, and a deleted one loses its buffer.
func (e *Editor) applyEdit(data []byte, answer func(applied bool)) {
	var params struct{ Edit WorkspaceEdit }
	err := json.Unmarshal(data, &params)
	changes := params.Edit.DocumentChanges
	for _, uri := range slices.Sorted(maps.Keys(params.Edit.Changes)) {
		change := DocumentChange{Edits: params.Edit.Changes[uri]}
		change.TextDocument.URI = uri
		changes = append(changes, change)
	}
	if err != nil || len(changes) == 0 || !e.options.Neovim && slices.ContainsFunc(changes, e.isStale) {
		answer(false)
		return
	}
	if e.options.Neovim && e.isStale(changes[0]) {
		changes = changes[1:]
	}
	queued := len(e.outbox)
	for _, change := range changes {
		if err = e.makeChange(change); err != nil {
			break
		}
	}
	answer(err == nil)
	if last := len(e.outbox) - 1; e.options.Neovim && last > queued {
		e.outbox[last-1], e.outbox[last] = e.outbox[last], e.outbox[last-1]
	}
}

func (e *Editor) isStale(change DocumentChange) bool {
	b, version := e.buffers[change.TextDocument.URI], change.TextDocument.Version
	return b != nil && version != nil && b.rejects(*version)
}

func (e *Editor) makeChange(change DocumentChange) error {
	uri := cmp.Or(change.URI, change.TextDocument.URI)
	parsed, err := url.Parse(uri)
	if err != nil {
		return err
	}
	switch {
	case e.options.ReadOnly != "" && uri == e.URI(e.options.ReadOnly):
		return errors.New("the file is read-only")
	case change.Kind == "create":
		return errors.Join(os.MkdirAll(filepath.Dir(parsed.Path), 0o755), os.WriteFile(parsed.Path, nil, 0o644))
	case change.Kind == "delete":
		if b := e.buffers[uri]; b != nil {
			b.close()
		}
		return os.Remove(parsed.Path)
	}
	b, wasOpen := e.buffers[uri]
	if !wasOpen {
		if b, err = e.load(uri); err != nil {
			return err
		}
	}
	edits := slices.Clone(change.Edits)
	for i, edit := range edits {
		// The server cannot know where a buffer ends that it is not told of.
		if end := PositionAt(b.text, len(b.text)); (!wasOpen || b.isUnreported()) && edit.Range.End.Line > end.Line {
			edits[i].Range.End = end
		}
	}
	if _, err := Apply(b.text, edits); err != nil {
		return err
	}
	for _, edit := range slices.Backward(edits) {
		_ = b.change(edit) // It fitted above, and the edits after it are below it.
	}
	return nil
}

func (b *Buffer) rejects(version int) bool {
	if b.editor.options.Neovim {
		return version != 0 && version < b.version
	}
	return version != b.version
}

// URI spells the URI of a path under the root.
func (e *Editor) URI(path string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(e.options.Root, path))}).String()
}
