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

// Read implements [Destination].
func (d Disk) Read(string) (tree.File, error) {
	raw, err := d.File.Read()
	if d.Existed && d.isMissing() {
		return tree.File{}, errors.New("the file was deleted or moved since the run began")
	}
	return tree.File{Content: raw, Deleted: d.isMissing()}, err
}

// Write implements [Destination].
func (d Disk) Write(_ context.Context, from, to tree.Change) error {
	err := d.Replace(from[d.Path], to[d.Path])
	if errors.Is(err, workspace.ErrChanged) {
		return ErrChanged
	}
	return err
}
