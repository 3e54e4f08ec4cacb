package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	errLeavesRoot = errors.New("a link that leaves the root")
	errIrregular  = errors.New("not a regular file")
)

// A rootFS is the tree under a canonical folder. Unlike an os.Root it needs no closing and accepts absolute links
// that stay inside.
type rootFS string

// resolve returns the name with its links resolved.
func (root rootFS) resolve(name string) (string, error) {
	if !fs.ValidPath(name) {
		return "", &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	target, err := filepath.EvalSymlinks(filepath.Join(string(root), filepath.FromSlash(name)))
	if err != nil {
		return "", &fs.PathError{Op: "open", Path: name, Err: cause(err)}
	}
	resolved, ok := below(string(root), target)
	if !ok {
		return "", &fs.PathError{Op: "open", Path: name, Err: errLeavesRoot}
	}
	return resolved, nil
}

func (root rootFS) Stat(name string) (fs.FileInfo, error) {
	if _, err := root.resolve(name); err != nil {
		return nil, err
	}
	return os.Stat(filepath.Join(string(root), filepath.FromSlash(name)))
}

func (root rootFS) Open(name string) (fs.File, error) {
	// Nearly every name is a plain file, for which resolving links would cost more than reading it.
	if info, err := os.Lstat(filepath.Join(string(root), filepath.FromSlash(name))); err == nil && info.Mode().IsRegular() && fs.ValidPath(name) {
		if file, err := os.OpenInRoot(string(root), name); err == nil {
			return file, nil
		}
	}
	resolved, err := root.resolve(name)
	if err != nil {
		return nil, err
	}
	// Opening a named pipe would wait for a writer.
	if info, err := os.Stat(filepath.Join(string(root), resolved)); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errIrregular}
	}
	file, err := os.OpenInRoot(string(root), resolved)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// An ownFS leaves .git and dependency folders out of listings. A path that spells one out still opens.
type ownFS struct{ rootFS }

func (fsys ownFS) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(fsys.rootFS, name)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return isGitFolder(entry.Name()) || entry.IsDir() && isDependencyFolder(entry.Name())
	}), err
}

func isGitFolder(name string) bool { return strings.EqualFold(name, ".git") }

func isDependencyFolder(name string) bool {
	switch name {
	case "node_modules", "bower_components", "vendor", ".venv", "venv", ".tox", "site-packages", "__pycache__":
		return true
	}
	return false
}

func isFile(fsys fs.FS, name string) bool {
	info, err := fs.Stat(fsys, name)
	return err == nil && info.Mode().IsRegular()
}

func isFolder(fsys fs.FS, name string) bool {
	info, err := fs.Stat(fsys, name)
	return err == nil && info.IsDir()
}
