package lsp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
)

const (
	// An editor may hold its answer while a prompt is up. Its didChange comes within a few hundred milliseconds of it.
	editTimeout = 30 * time.Second
	echoTimeout = 2 * time.Second

	// typingPause is how long the user must leave the keys alone before a delivery tries again.
	typingPause = 400 * time.Millisecond

	// These bound the search for an edit that went astray.
	keystrokesInFlight = 32
	maxSeenBytes       = 64 << 20
)

// A buffer is a document as the [runner.Destination] of a delivery.
type buffer struct {
	*server
	document *document
}

// AwaitPause implements [runner.Typed]. Typing in any buffer counts, since a check sees them all.
func (b buffer) AwaitPause(ctx context.Context, since time.Time) bool {
	for {
		b.mu.Lock()
		last := b.keystroke
		b.mu.Unlock()
		if last.Before(since) || time.Since(last) >= typingPause {
			return !last.Before(since)
		}
		select {
		case <-time.After(typingPause - time.Since(last)):
		case <-ctx.Done():
			return false
		}
	}
}

// Read implements [runner.Destination].
func (b buffer) Read(string) (tree.File, error) {
	current, err := b.Text()
	return tree.File{Content: current}, err
}

// Write implements [runner.Destination].
func (b buffer) Write(ctx context.Context, from, to tree.Change) error {
	return b.Replace(ctx, from[b.document.file.Path].Content, to[b.document.file.Path].Content)
}

func (b buffer) Text() (string, error) {
	if err := b.awaitReopening(b.document); err != nil {
		return "", err
	}
	now, err := b.read(b.document)
	// An edit would make the old text the user's own, and saving it would undo what is on disk.
	if onDisk, unreadable := b.document.file.Read(); err == nil && unreadable == nil && now.open && !now.isEdited() && !matchesDisk(now.text, onDisk) {
		err = errors.New("the file has changed on disk, and the editor has not reloaded it")
	}
	// A buffer that was never saved has no file either, and is not refused.
	if _, missing := os.Stat(b.document.file.Abs()); now.saved != "" && errors.Is(missing, os.ErrNotExist) {
		err = errors.New("the file was deleted or moved; save it first if you mean to keep it")
	}
	return now.text, err
}

// Replace takes an edit back if the editor made it in a text that the user had just changed, where its lines are the wrong ones.
// An editor with no versioned edits does that, and so does VS Code when a keystroke comes between its check and the edit.
func (b buffer) Replace(ctx context.Context, from, to string) error {
	pending := newPendingEdit(from, to)
	err := b.send(ctx, pending)
	if err != nil && !errors.Is(err, runner.ErrChanged) {
		return err
	}
	typed, garbled, strayed := pending.strayed()
	// An edit that gave the expected text may still have overwritten a keystroke in one of its lines.
	if !strayed || err == nil && !pending.isTyping(from, typed) {
		return err
	}
	current, err := b.Text()
	restored, ok := text.Merge(garbled, current, typed.text)
	if err != nil || !ok || b.send(b.root, newPendingEdit(current, restored)) != nil {
		return errors.New("the editor put the edit on the wrong lines as you typed: undo it, then apply the result")
	}
	return runner.ErrChanged
}

// send makes one versioned edit and believes only the text that comes back: Neovim answers "applied" to an edit that it dropped.
func (b buffer) send(ctx context.Context, pending *pendingEdit) error {
	from := pending.from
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

	if err := b.awaitReopening(b.document); err != nil {
		return err
	}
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
	answer, err := b.client.ApplyEdit(ctx, &protocol.ApplyWorkspaceEditParams{Label: new("Goal"), Edit: b.workspaceEdit(now, pending.edits)})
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

func (b buffer) workspaceEdit(now state, edits []protocol.TextEdit) protocol.WorkspaceEdit {
	if !b.editor.versionedEdits {
		return protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{now.uri: edits}}
	}
	change := &protocol.TextDocumentEdit{}
	change.TextDocument.URI = now.uri
	if now.open {
		change.TextDocument.Version = new(max(now.version, b.editor.oldestVersion))
	}
	for _, edit := range edits {
		change.Edits = append(change.Edits, &edit)
	}
	return protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{change}}
}

// A pendingEdit watches a document's texts go by for the one that an edit should give.
type pendingEdit struct {
	from, expected string
	edits          []protocol.TextEdit
	// seen holds the first few other texts, up to the expected one. It is written under the server's mutex, while the edit is on its document.
	seen []sighting
	// landed is closed at the expected text, and moved at any text but the one that the edit was made for.
	landed, moved chan struct{}
	land, move    func()
}

// A sighting is one text of a document. It is whole if it ended a didChange, and so was no step within one change.
type sighting struct {
	text  string
	whole bool
}

func newPendingEdit(from, to string) *pendingEdit {
	e := &pendingEdit{from: from, expected: withoutEndings(to), edits: textEdits(from, to), landed: make(chan struct{}), moved: make(chan struct{})}
	e.land, e.move = sync.OnceFunc(func() { close(e.landed) }), sync.OnceFunc(func() { close(e.moved) })
	return e
}

func (e *pendingEdit) observe(content string, whole bool) {
	if e == nil || content == e.from {
		return
	}
	select {
	case <-e.landed:
		return
	default:
	}
	if withoutEndings(content) == e.expected {
		e.land()
	}
	if len(e.seen) < keystrokesInFlight+2*len(e.edits) && len(e.seen)*len(content) < maxSeenBytes {
		e.seen = append(e.seen, sighting{content, whole})
	}
	e.move()
}

// strayed finds a text that the user typed, and a later one that is what the edit makes of it.
func (e *pendingEdit) strayed() (typed sighting, garbled string, found bool) {
	for i, typed := range e.seen[:min(len(e.seen), keystrokesInFlight)] {
		made, later := withoutEndings(applyEdits(typed.text, e.edits)), e.seen[i+1:]
		j := slices.IndexFunc(later, func(s sighting) bool { return withoutEndings(s.text) == made })
		if j < 0 || made == withoutEndings(typed.text) {
			continue
		}
		// The edit makes the same of every keystroke in a line that it replaces, and the last has them all.
		for _, next := range later[:min(j, keystrokesInFlight)] {
			if e.isTyping(typed.text, next) && withoutEndings(applyEdits(next.text, e.edits)) == made {
				typed = next
			}
		}
		return typed, later[j].text, true
	}
	return sighting{}, "", false
}

// isTyping tells a keystroke from a part of the edit: it brings a line that neither the earlier text nor the edit has.
func (e *pendingEdit) isTyping(before string, after sighting) bool {
	known := map[string]bool{"": true}
	for line := range strings.SplitSeq(withoutEndings(before)+"\n"+e.expected, "\n") {
		known[line] = true
	}
	return after.whole && slices.ContainsFunc(strings.Split(withoutEndings(after.text), "\n"), func(line string) bool { return !known[line] })
}

// withoutEndings leaves out what editors change by themselves: line endings, and whether the last line has one.
func withoutEndings(content string) string {
	return strings.TrimSuffix(strings.ReplaceAll(content, "\r\n", "\n"), "\n")
}
