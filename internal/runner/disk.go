package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
)

// Disk is the destination for files that no editor holds. The runner records what it writes there; see journal.go.
type Disk struct {
	// File is the run's own, and gives the root of the others.
	workspace.File
	// Existed means that the file was there when the work began. If it has gone since, it is not made again.
	Existed bool
}

// NewDisk returns the destination for work that begins now.
func NewDisk(file workspace.File) Disk {
	d := Disk{File: file}
	d.Existed = !d.isMissing(file.Path)
	return d
}

func (d Disk) at(file string) workspace.File { return workspace.File{Root: d.Root, Path: file} }

func (d Disk) isMissing(file string) bool {
	_, err := os.Lstat(d.at(file).Abs())
	return errors.Is(err, fs.ErrNotExist)
}

// refuseLinks turns away a path that leaves the root or leads through a link. A run knows its files by their real
// paths, so such a link is new, and leads to a file that the run was not allowed to change.
func (d Disk) refuseLinks(file string) error {
	if !fs.ValidPath(file) || !filepath.IsLocal(filepath.FromSlash(file)) {
		return fmt.Errorf("%s is not a path inside the project", file)
	}
	for part := file; part != "."; part = path.Dir(part) {
		if info, err := os.Lstat(d.at(part).Abs()); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return fmt.Errorf("%s has become a link since the run began, and nothing is written through it: remove the link, or run again", part)
		}
	}
	return nil
}

// Read implements [Destination].
func (d Disk) Read(file string) (tree.File, error) {
	if err := d.refuseLinks(file); err != nil {
		return tree.File{}, err
	}
	raw, err := d.at(file).Read()
	missing := d.isMissing(file)
	if missing && d.Existed && file == d.Path {
		return tree.File{}, errors.New("the file was deleted or moved since the run began")
	}
	return tree.File{Content: raw, Deleted: missing}, err
}

// Write implements [Destination].
func (d Disk) Write(_ context.Context, from, to tree.Change) error {
	if err := d.expect(from); err != nil {
		return err
	}
	return d.replaceAll(from, to, nil, d.missingFolders(to))
}

// expect returns ErrChanged unless the files are in that state, so that most conflicts are found before any write.
func (d Disk) expect(state tree.Change) error {
	for _, file := range slices.Sorted(maps.Keys(state)) {
		if now, err := d.Read(file); err != nil {
			return err
		} else if now != state[file] {
			return ErrChanged
		}
	}
	return nil
}

// missingFolders lists the folders that a change needs made, each after its parent.
func (d Disk) missingFolders(to tree.Change) []string {
	var folders []string
	for file, becomes := range to {
		for dir := path.Dir(file); !becomes.Deleted && dir != "." && d.isMissing(dir); dir = path.Dir(dir) {
			folders = append(folders, dir)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// errHalfWritten means that a write could be neither finished nor taken back.
var errHalfWritten = errors.New("not every file could be put back")

// replaceAll makes the folders and writes every file but those that are done. If that fails, it takes all of it back.
func (d Disk) replaceAll(from, to tree.Change, done, folders []string) error {
	modes := map[string]fs.FileMode{}
	for _, file := range writingOrder(to) {
		if slices.Contains(done, file) {
			continue
		}
		if info, err := os.Lstat(d.at(file).Abs()); err == nil && to[file].Deleted {
			modes[file] = info.Mode()
		}
		if err := d.replace(file, from[file], to[file]); err != nil {
			return cmp.Or(d.takeBack(from, to, done, modes, folders, err), err)
		}
		done = append(done, file)
	}
	for file, becomes := range to {
		if becomes.Deleted {
			d.removeEmptyFolders(path.Dir(file))
		}
	}
	return nil
}

// writingOrder puts deletions last, so that a text which moves to another file is always in one of the two.
func writingOrder(to tree.Change) []string {
	var written, deleted []string
	for _, file := range slices.Sorted(maps.Keys(to)) {
		if to[file].Deleted {
			deleted = append(deleted, file)
		} else {
			written = append(written, file)
		}
	}
	return append(written, deleted...)
}

func (d Disk) replace(file string, from, to tree.File) error {
	if err := d.refuseLinks(file); err != nil {
		return err
	}
	if from.Deleted && !to.Deleted {
		if err := os.MkdirAll(d.at(path.Dir(file)).Abs(), 0o777); err != nil {
			return fmt.Errorf("%s cannot be saved: %w; check its folder and the disk", file, err)
		}
	}
	err := d.at(file).Replace(from, to)
	if errors.Is(err, workspace.ErrChanged) {
		return ErrChanged
	}
	return err
}

// takeBack undoes a write that failed for the given cause. A file that the user has saved since is theirs, and stays.
func (d Disk) takeBack(from, to tree.Change, done []string, modes map[string]fs.FileMode, folders []string, cause error) error {
	var stuck []string
	for _, file := range slices.Backward(done) {
		if d.replace(file, to[file], from[file]) != nil {
			stuck = append(stuck, file)
		} else if mode, wasDeleted := modes[file]; wasDeleted {
			_ = os.Chmod(d.at(file).Abs(), mode) // The text is back, which matters more.
		}
	}
	for _, folder := range slices.Backward(folders) {
		d.removeIfEmpty(folder)
	}
	if len(stuck) > 0 {
		// The cause is not wrapped: a conflict would be tried again, and this must reach the user.
		return fmt.Errorf("%s, and %w: look at %s", cause.Error(), errHalfWritten, listOf(stuck))
	}
	return nil
}

// removeEmptyFolders removes what a deletion has emptied, as git does.
func (d Disk) removeEmptyFolders(dir string) {
	for dir != "." && d.removeIfEmpty(dir) {
		dir = path.Dir(dir)
	}
}

// removeIfEmpty spares the working folder, in which the user's shell may stand.
func (d Disk) removeIfEmpty(dir string) bool {
	info, err := os.Lstat(d.at(dir).Abs())
	if err != nil || !info.IsDir() || d.refuseLinks(dir) != nil {
		return false
	}
	working, err := os.Stat(".")
	return (err != nil || !os.SameFile(info, working)) && os.Remove(d.at(dir).Abs()) == nil
}
