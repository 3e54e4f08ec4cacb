package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/tree"
)

// An editor may hold its answer while a prompt is up. Its didChange comes within a few hundred milliseconds of it.
const (
	editTimeout = 30 * time.Second
	echoTimeout = 2 * time.Second
	// eachFurtherFile is added to both, since an editor may have to load the file first.
	eachFurtherFile = 100 * time.Millisecond
)

// A part is one file's share of an edit.
type part struct {
	*pendingEdit
	document *document
	from, to tree.File
	// before is the document as the edit went out, and disk is what the edit may make or remove there.
	before  state
	disk    diskState
	outcome outcome
	// accepted is the editor's answer to the whole edit.
	accepted bool
}

// An outcome is what became of a part.
type outcome int

const (
	unsent outcome = iota
	missed
	landed
	// unreported means that the editor has no buffer for the file that it tells us of, so that only its answer is known.
	unreported
)

func (b *buffers) newPart(d *document, from, to tree.File) *part {
	shown := from.Content
	if !b.snapshot(d).open {
		shown = cmp.Or(shown, b.editor.emptyText)
	}
	p := &part{pendingEdit: newPendingEdit(shown, to.Content), document: d, from: from, to: to}
	if !p.needsText() {
		p.edits = nil
	}
	return p
}

// needsText is false for a part that the disk alone can show: a deletion, or a new empty file.
func (p *part) needsText() bool { return !p.to.Deleted && (!p.from.Deleted || p.expected != "") }

// send makes one versioned edit and believes only what comes back: Neovim answers "applied" to an edit that it dropped.
func (b *buffers) send(ctx context.Context, parts ...*part) error {
	for _, p := range parts {
		var busy bool
		b.change(p.document, func(now *state) {
			if busy = now.edit != nil; !busy {
				now.edit = p.pendingEdit
			}
		})
		if busy {
			return fmt.Errorf("another edit of %s is under way", p.document.file.Path)
		}
		defer b.change(p.document, func(now *state) { now.edit = nil })
		if err := b.prepare(p); err != nil {
			return err
		}
	}
	// Once it is sent the edit may land, so a stop no longer keeps us from finding out.
	if err := ctx.Err(); err != nil {
		return errors.New("the run was stopped")
	}
	loading := time.Duration(len(parts)-1) * eachFurtherFile
	ctx, cancel := context.WithTimeout(b.root, editTimeout+loading)
	defer cancel()
	answer, err := b.client.ApplyEdit(ctx, &protocol.ApplyWorkspaceEditParams{Label: new("Goal"), Edit: b.workspaceEdit(parts)})
	accepted := err == nil && answer != nil && answer.Applied

	echo, cancel := context.WithTimeout(b.root, echoTimeout+loading)
	defer cancel()
	for _, p := range parts {
		p.accepted = accepted
		p.outcome = b.await(echo, p)
	}
	failed := slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return p.outcome == landed || p.outcome == unreported && accepted })
	switch {
	case len(failed) == 0:
		return nil
	case slices.ContainsFunc(failed, b.hasMoved):
		return runner.ErrChanged
	case err != nil:
		return fmt.Errorf("the editor did not take the edit: %w", err)
	case len(failed) < len(parts):
		return fmt.Errorf("the editor did not take the edit of %s", failed[0].document.file.Path)
	}
	return errors.New("the editor did not take the edit")
}

// prepare notes the state that a part starts from, which must be the one that it was made for.
func (b *buffers) prepare(p *part) (err error) {
	var current tree.File
	switch p.before, current, err = b.look(p.document); {
	case err != nil:
		return err
	case current != p.from:
		return runner.ErrChanged
	case p.from.Deleted && p.before.open:
		return fmt.Errorf("%s was deleted, and its buffer is still open; close it first", p.document.file.Path)
	case p.from.Deleted || p.to.Deleted:
		p.disk, err = readDiskState(p.document)
	}
	return err
}

// await returns what became of a part, once that is seen or ctx has ended.
func (b *buffers) await(ctx context.Context, p *part) outcome {
	if p.needsText() && !b.isSaved(p) {
		moved := p.moved
		if p.accepted || !p.before.open {
			moved = nil // The texts on the way to the edit's are not the user's.
		}
		select {
		case <-p.landed:
		case <-moved:
		case <-ctx.Done():
		}
	}
	switch {
	case (p.from.Deleted || p.to.Deleted) && isMissing(p.document) != p.to.Deleted:
		return missed
	case !p.needsText(), p.hasLanded(), b.isSaved(p):
		return landed
	case !p.before.open && !b.snapshot(p.document).open:
		return unreported
	}
	return missed
}

// isSaved reports whether the editor has put a part's text straight on the disk.
func (b *buffers) isSaved(p *part) bool {
	now, err := b.read(p.document)
	return err == nil && !now.open && now.text != p.from.Content && withoutEndings(now.text) == p.expected
}

// hasMoved reports whether the file is no longer the one that the part was made for.
func (b *buffers) hasMoved(p *part) bool {
	now, _ := b.read(p.document)
	return now.text != p.from.Content && now.text != p.pendingEdit.from
}

// workspaceEdit puts deletions last, so that an editor which stops at a failure has lost nothing.
// The buffer that was last typed in comes first, since Neovim checks no other version.
func (b *buffers) workspaceEdit(parts []*part) (edit protocol.WorkspaceEdit) {
	if !b.editor.versionedEdits {
		edit.Changes = map[uri.URI][]protocol.TextEdit{}
		for _, p := range parts {
			edit.Changes[p.before.uri] = p.edits
		}
		return edit
	}
	var deletions []protocol.DocumentChange
	for _, p := range slices.SortedStableFunc(slices.Values(parts), func(p, q *part) int { return q.before.typed.Compare(p.before.typed) }) {
		if p.from.Deleted {
			edit.DocumentChanges = append(edit.DocumentChanges, &protocol.CreateFile{Kind: "create", URI: p.before.uri})
		}
		// A deletion has no version, so an edit of nothing carries its buffer's.
		if p.needsText() || p.before.open {
			edit.DocumentChanges = append(edit.DocumentChanges, b.textDocumentEdit(p))
		}
		if p.to.Deleted {
			deletion := &protocol.DeleteFile{Kind: "delete", URI: p.before.uri, Options: &protocol.DeleteFileOptions{IgnoreIfNotExists: new(true)}}
			deletions = append(deletions, deletion)
		}
	}
	edit.DocumentChanges = append(edit.DocumentChanges, deletions...)
	return edit
}

func (b *buffers) textDocumentEdit(p *part) *protocol.TextDocumentEdit {
	change := &protocol.TextDocumentEdit{Edits: []protocol.TextDocumentEditElement{}}
	change.TextDocument.URI = p.before.uri
	if p.before.open {
		change.TextDocument.Version = new(max(p.before.version, b.editor.oldestVersion))
	}
	for _, edit := range p.edits {
		change.Edits = append(change.Edits, &edit)
	}
	return change
}
