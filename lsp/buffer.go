package lsp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"goal-lsp/internal/runner"
)

const (
	// An editor may hold its answer while a prompt is up. Its didChange comes within a few hundred milliseconds of it.
	editTimeout = 30 * time.Second
	echoTimeout = 2 * time.Second
)

// A buffer is a document as the [runner.Destination] of a delivery.
type buffer struct {
	*server
	document *document
}

func (b buffer) Text() (string, error) {
	now, err := b.read(b.document)
	return now.text, err
}

// Replace sends one versioned edit and believes only the text that comes back: Neovim answers "applied" to an edit that it dropped.
func (b buffer) Replace(ctx context.Context, from, to string) error {
	pending := newPendingEdit(from, to)
	var busy bool
	b.change(b.document, func(now *state) {
		if busy = now.edit != nil; !busy {
			now.edit = pending
		}
	})
	if busy {
		return errors.New("another edit of the file is under way")
	}
	defer b.change(b.document, func(now *state) { now.edit = nil })

	now, err := b.read(b.document)
	if err != nil {
		return err
	}
	if now.text != from {
		return runner.ErrChanged
	}
	// Once it is sent the edit may land, so a stop no longer keeps us from finding out.
	if err := ctx.Err(); err != nil {
		return errors.New("the run was stopped")
	}
	ctx, cancel := context.WithTimeout(b.root, editTimeout)
	defer cancel()
	answer, err := b.client.ApplyEdit(ctx, &protocol.ApplyWorkspaceEditParams{Label: new("Goal"), Edit: b.workspaceEdit(now, to)})
	accepted := err == nil && answer != nil && answer.Applied
	moved := pending.moved
	if accepted {
		moved = nil // The texts on the way to the edit's are not the user's.
	}
	select {
	case <-pending.landed:
	case <-moved:
	case <-time.After(echoTimeout):
	case <-b.root.Done():
	}
	select {
	case <-pending.landed:
		return nil
	default:
	}

	switch after, _ := b.read(b.document); {
	case accepted && !now.open && !after.open:
		return nil // The editor changed a buffer that it does not report to us.
	case after.text != from:
		return runner.ErrChanged
	case err != nil:
		return fmt.Errorf("the editor did not take the edit: %w", err)
	}
	return errors.New("the editor did not take the edit")
}

func (b buffer) workspaceEdit(now state, to string) protocol.WorkspaceEdit {
	edits := textEdits(now.text, to)
	if !b.editor.versionedEdits {
		return protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{now.uri: edits}}
	}
	change := &protocol.TextDocumentEdit{}
	change.TextDocument.URI = now.uri
	if now.open {
		change.TextDocument.Version = &now.version
	}
	for _, edit := range edits {
		change.Edits = append(change.Edits, &edit)
	}
	return protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{change}}
}

// A pendingEdit watches a document's texts go by for the one that an edit should give.
type pendingEdit struct {
	from, expected string
	// landed is closed at the expected text, and moved at any text but the one that the edit was made for.
	landed, moved chan struct{}
	land, move    func()
}

func newPendingEdit(from, to string) *pendingEdit {
	e := &pendingEdit{from: from, expected: essence(to), landed: make(chan struct{}), moved: make(chan struct{})}
	e.land, e.move = sync.OnceFunc(func() { close(e.landed) }), sync.OnceFunc(func() { close(e.moved) })
	return e
}

func (e *pendingEdit) observe(content string) {
	if e == nil || content == e.from {
		return
	}
	if essence(content) == e.expected {
		e.land()
	}
	e.move()
}

// essence leaves out what editors change by themselves: line endings, and whether the last line has one.
func essence(content string) string {
	return strings.TrimSuffix(strings.ReplaceAll(content, "\r\n", "\n"), "\n")
}
