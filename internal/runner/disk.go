package runner

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
)

// Disk is the destination for a file that no editor holds.
type Disk struct {
	workspace.File
	// Existed means that the file was there when the work began. If it has gone since, it is not made again.
	Existed bool
}

// NewDisk returns the destination for work that begins now.
func NewDisk(file workspace.File) Disk {
	d := Disk{File: file}
	d.Existed = !d.isMissing()
	return d
}

func (d Disk) isMissing() bool {
	_, err := os.Lstat(d.Abs())
	return errors.Is(err, fs.ErrNotExist)
}

// Text implements [Destination].
func (d Disk) Text() (string, error) {
	raw, err := d.Read()
	if d.Existed && d.isMissing() {
		return "", errors.New("the file was deleted or moved since the run began")
	}
	return raw, err
}

// Replace implements [Destination].
func (d Disk) Replace(_ context.Context, from, to string) error {
	expected := tree.File{Content: from, Deleted: from == "" && !d.Existed && d.isMissing()}
	err := d.File.Replace(expected, tree.File{Content: to})
	if errors.Is(err, workspace.ErrChanged) {
		return ErrChanged
	}
	return err
}
