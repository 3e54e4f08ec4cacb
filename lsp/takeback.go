package lsp

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
)

// takeBackTries bounds how often typing may get in the way of taking one file's edit back.
const takeBackTries = 3

// A diskState is what it takes to put the disk back after a file was made or deleted.
type diskState struct {
	existed bool
	content []byte
	mode    fs.FileMode
	// missingFolders are those above the file that were not there, the innermost first.
	missingFolders []string
}

func readDiskState(d *document) (disk diskState, err error) {
	if info, missing := os.Stat(d.file.Abs()); missing == nil {
		disk.existed, disk.mode = true, info.Mode().Perm()
		disk.content, err = os.ReadFile(d.file.Abs())
	}
	for dir := filepath.Dir(d.file.Abs()); ; dir = filepath.Dir(dir) {
		if _, missing := os.Lstat(dir); !errors.Is(missing, fs.ErrNotExist) {
			return disk, err
		}
		disk.missingFolders = append(disk.missingFolders, dir)
	}
}

// hitTyping reports whether the editor made the part in a text that the user had just changed. An editor with no
// versioned edits does that, and so does VS Code when a keystroke comes between its check and the edit.
func (p *part) hitTyping() bool {
	if p.outcome == unsent {
		return false
	}
	if p.to.Deleted {
		return withoutEndings(p.latest) != withoutEndings(p.from.Content)
	}
	typed, _, strayed := p.strayed()
	// An edit that gave the expected text may still have overwritten a keystroke in one of its lines.
	return strayed && (p.outcome != landed || p.isTyping(p.from.Content, typed))
}

// takeBack undoes what landed of an edit, and keeps what the user typed. Its error names the files where it could not.
func (b *buffers) takeBack(parts []*part) error {
	// An editor that took any of the edit may have taken the parts that it does not report.
	mayHaveLanded := slices.ContainsFunc(parts, func(p *part) bool { return p.outcome == landed || p.accepted })
	var stuck []string
	for _, p := range parts {
		var err error
		switch {
		case p.outcome == unsent:
		case p.from.Deleted:
			err = b.removeNew(p)
		case p.to.Deleted:
			err = b.bringBack(p)
		case p.hitTyping():
			typed, garbled, _ := p.strayed()
			err = b.revert(p.document, garbled, typed.text)
		case p.outcome == landed:
			err = b.revert(p.document, cmp.Or(p.result, p.to.Content), p.from.Content)
		case p.outcome == unreported && mayHaveLanded:
			err = b.overwrite(p)
		}
		if err != nil {
			stuck = append(stuck, p.document.file.Path)
		}
	}
	for _, p := range slices.Backward(parts) {
		for _, dir := range p.disk.missingFolders {
			_ = os.Remove(dir) // A folder that holds anything stays.
		}
	}
	switch {
	case len(stuck) == 0:
		return nil
	case len(parts) == 1:
		return errors.New("the editor put the edit on the wrong lines as you typed: undo it, then apply the result")
	}
	return fmt.Errorf("the editor took only a part of the edit, which is still in %s: undo it there, then apply the result", strings.Join(stuck, ", "))
}

// revert takes a document from one text to another, and keeps what has been typed since the first.
func (b *buffers) revert(d *document, edited, wanted string) error {
	for range takeBackTries {
		_, current, err := b.look(d)
		if errors.Is(err, errClosed) {
			return nil // The edit went with the buffer.
		}
		restored, ok := text.Merge(text.Clean(edited), text.Clean(current.Content), text.Clean(wanted))
		if err != nil || !ok {
			return cmp.Or(err, runner.ErrChanged)
		}
		if restored == text.Clean(current.Content) {
			return nil
		}
		p := b.newPart(d, current, tree.File{Content: text.SavedLike(current.Content, restored)})
		if err := b.send(b.root, p); !errors.Is(err, runner.ErrChanged) || p.hitTyping() {
			return err
		}
	}
	return runner.ErrChanged
}

// overwrite gives a buffer that the editor does not report its whole old text, which is right whether or not the edit is in it.
func (b *buffers) overwrite(sent *part) error {
	p := b.newPart(sent.document, sent.from, sent.from)
	end := protocol.Position{Line: uint32(max(len(text.Lines(sent.from.Content)), len(text.Lines(sent.to.Content))) + 1)}
	p.edits = []protocol.TextEdit{{Range: protocol.Range{End: end}, NewText: sent.from.Content}}
	err := b.send(b.root, p)
	// If the editor never came to the file, it has loaded it only now, and reports no change.
	if now := b.snapshot(sent.document); now.open && withoutEndings(now.text) == p.expected {
		return nil
	}
	return err
}

// removeNew deletes a file that the edit made, unless the user has typed in it.
func (b *buffers) removeNew(p *part) error {
	_, current, err := b.look(p.document)
	if err != nil || current.Deleted {
		return err
	}
	switch now := withoutEndings(current.Content); {
	case now != "" && p.outcome != landed && !p.accepted:
		return nil // Something else made the file, and the editor refused the edit.
	case now != "" && now != p.expected:
		return runner.ErrChanged
	}
	return b.send(b.root, b.newPart(p.document, current, tree.File{Deleted: true}))
}

// bringBack writes a deleted file itself, since an editor would leave it empty until it is saved.
// What its buffer held beyond that goes back as an edit.
func (b *buffers) bringBack(p *part) error {
	if p.outcome != landed {
		return nil
	}
	if p.disk.existed {
		file := p.document.file.Abs()
		if err := errors.Join(os.WriteFile(file, p.disk.content, p.disk.mode), os.Chmod(file, p.disk.mode)); err != nil {
			return err
		}
	}
	return b.revert(p.document, string(p.disk.content), p.latest)
}
