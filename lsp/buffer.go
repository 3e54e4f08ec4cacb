package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/uri"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/words"
	"goal-lsp/internal/workspace"
)

// typingPause is how long the user must leave the keys alone before a delivery tries again.
const typingPause = 400 * time.Millisecond

var errNoFileOperations = errors.New("this editor cannot create or delete files")

// buffers are a project's files as the editor has them: the [runner.Destination] of a delivery.
type buffers struct {
	*server
	// home is the document that the run belongs to, or a project's home. Closing it ends the delivery.
	home *document
	// written lists the files of the edit that landed, and unseen those of them whose buffers the editor does not report.
	written []fileAnswer
	unseen  []string
}

func (s *server) buffersOf(home *document) *buffers {
	return &buffers{server: s, home: home, written: []fileAnswer{}}
}

// AwaitPause implements [runner.Typed]. Typing in any buffer counts, since a check sees them all.
func (b *buffers) AwaitPause(ctx context.Context, since time.Time) bool {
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

// documentAt returns the document of a file in the project. One that is not open gets the root as the editor spells it.
func (b *buffers) documentAt(file string) *document {
	if file == b.home.file.Path {
		return b.home
	}
	d := b.documentOf(workspace.File{Root: b.home.file.Root, Path: file})
	home, _ := pathOf(string(b.snapshot(b.home).uri))
	root, found := strings.CutSuffix(home, filepath.FromSlash("/"+b.home.file.Path))
	if resolved, _ := filepath.EvalSymlinks(root); (found || b.home.isHome()) && resolved == b.home.file.Root {
		b.change(d, func(now *state) {
			if !now.open {
				now.uri = uri.File(filepath.Join(root, filepath.FromSlash(file)))
			}
		})
	}
	return d
}

// Read implements [runner.Destination]. It gives an open buffer, or else the disk.
func (b *buffers) Read(file string) (tree.File, error) {
	_, current, err := b.look(b.documentAt(file))
	return current, err
}

// look returns a document's state, and its file as an edit would find it. It refuses a file that is not safe to edit.
func (b *buffers) look(d *document) (state, tree.File, error) {
	name := d.file.Path
	if err := b.awaitReopening(d); d == b.home {
		if name = "the file"; err != nil {
			return state{}, tree.File{}, err
		}
	}
	now, err := b.read(d)
	onDisk, unreadable := d.file.Read()
	switch {
	case b.isGone(d, now):
		return now, tree.File{Deleted: true}, nil
	// A buffer that was never saved has no file either, and is not refused.
	case now.saved != "" && isMissing(d):
		err = fmt.Errorf("%s was deleted or moved; save it first if you mean to keep it", name)
	case err != nil || unreadable != nil:
	// An edit would make the old text the user's own, and saving it would undo what is on disk.
	case now.open && !now.isEdited() && !matchesDisk(now.text, onDisk):
		err = fmt.Errorf("%s has changed on disk, and the editor has not reloaded it", name)
	case !now.open && now.unreported != nil && *now.unreported == now.text:
		err = fmt.Errorf("%s has an earlier change in a buffer that the editor does not report; save it first", name)
	}
	return now, tree.File{Content: now.text}, err
}

// isGone reports whether a file is neither on disk nor in a buffer that the user has edited. The run's own counts as empty.
func (b *buffers) isGone(d *document, now state) bool {
	return d != b.home && (!now.open || now.saved != "" && !now.isEdited()) && isMissing(d)
}

func isMissing(d *document) bool {
	_, err := os.Stat(d.file.Abs())
	return errors.Is(err, os.ErrNotExist)
}

// Write implements [runner.Destination], with one edit. If a part of it did not land, or landed on what the user had
// just typed, all of it is taken back.
func (b *buffers) Write(ctx context.Context, from, to tree.Change) error {
	var parts []*part
	for _, file := range slices.Sorted(maps.Keys(to)) {
		p := b.newPart(b.documentAt(file), from[file], to[file])
		if (p.from.Deleted || p.to.Deleted) && !b.editor.fileOperations {
			return errNoFileOperations
		}
		parts = append(parts, p)
	}
	err := b.send(ctx, parts...)
	if slices.ContainsFunc(parts, (*part).hitTyping) {
		err = runner.ErrChanged
	}
	if err == nil {
		b.noteDelivered(parts)
		return nil
	}
	if stuck := b.takeBack(parts); stuck != nil {
		return stuck
	}
	return err
}

// caveat says what the user should know of a delivery that has landed, or is empty.
func (b *buffers) caveat(delivery runner.Delivery) string {
	if len(b.unseen) == 0 {
		return delivery.Caveat()
	}
	return strings.TrimSpace(fmt.Sprintf("%s Save %s, or later checks will not see the change.", delivery.Caveat(), words.Names(b.unseen)))
}

// explainUndelivered says why a run's change did not land and, if this editor can never take it, what to do.
func explainUndelivered(err error, run int64) string {
	if errors.Is(err, errNoFileOperations) {
		return fmt.Sprintf("%s; save your files, then run `goal-lsp apply %d`", errNoFileOperations, run)
	}
	return explain(err)
}

// noteDelivered keeps what later checks and edits must know of an edit that has landed.
func (b *buffers) noteDelivered(parts []*part) {
	for _, p := range parts {
		file := p.document.file.Path
		b.written = append(b.written, b.describe(file, tree.Edit{Before: p.from, After: p.to}.Kind()))
		b.change(p.document, func(now *state) {
			switch {
			case p.to.Deleted:
				now.saved = now.text // A buffer that outlives its file does not bring it back.
			case p.outcome == unreported && p.document != b.home:
				now.unreported, b.unseen = &p.from.Content, append(b.unseen, file)
			}
		})
	}
	b.diskChanged()
}
