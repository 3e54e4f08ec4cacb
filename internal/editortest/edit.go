package editortest

import (
	"encoding/json"
	"fmt"
	"net/url"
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

// A DocumentChange edits one document, at a version unless that is nil.
type DocumentChange struct {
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

// applyEdit takes an edit of exactly one document. One that is not open is opened, and left unsaved.
func (e *Editor) applyEdit(data []byte, answer func(applied bool)) {
	var params struct{ Edit WorkspaceEdit }
	err := json.Unmarshal(data, &params)
	changes := params.Edit.DocumentChanges
	for uri, edits := range params.Edit.Changes {
		change := DocumentChange{Edits: edits}
		change.TextDocument.URI = uri
		changes = append(changes, change)
	}
	if err != nil || len(changes) != 1 {
		answer(false)
		return
	}
	document, edits := changes[0].TextDocument, changes[0].Edits
	b := e.buffers[document.URI]
	if b == nil {
		if b, err = e.load(document.URI); err != nil {
			answer(false)
			return
		}
	}
	if v := document.Version; v != nil && b.rejects(*v) {
		answer(e.options.Neovim)
		return
	}
	if _, err := Apply(b.text, edits); err != nil || len(edits) == 0 {
		answer(err == nil)
		return
	}
	for i, edit := range slices.Backward(edits) {
		if i == 0 && e.options.Neovim {
			answer(true)
		}
		_ = b.change(edit) // It fitted above, and the edits after it are below it.
	}
	if !e.options.Neovim {
		answer(true)
	}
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
