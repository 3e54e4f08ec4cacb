// Package workspace knows the project around a file: its root, its neighbours, its tests and its git history.
package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"goal-lsp/internal/text"
)

// A File is a place in a project, where a file may or may not exist. Two Files that [Locate] returns are equal
// when they are the same place.
type File struct {
	// Root is absolute, with links resolved.
	Root string
	// Path is slash-separated and relative to Root.
	Path string
}

// Abs is the file's absolute path.
func (f File) Abs() string { return filepath.Join(f.Root, filepath.FromSlash(f.Path)) }

// FS is the root's file system. It follows a link only as long as that stays inside the root.
func (f File) FS() fs.FS { return rootFS(f.Root) }

// Root returns the git work tree that holds dir, else the fallback if that holds dir, else dir.
// The result is absolute, with links resolved.
func Root(dir, fallback string) string {
	dir = canonical(dir)
	if tree, ok := workTree(dir); ok {
		return tree
	}
	if fallback != "" && holds(canonical(fallback), dir) {
		return canonical(fallback)
	}
	return dir
}

// Locate finds the root of a path, which is absolute or relative to the working folder. The file may be missing;
// its folder may not.
func Locate(path, fallbackRoot string) (File, error) {
	given, err := filepath.Abs(path)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	if info, err := os.Stat(filepath.Dir(given)); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return File{}, fmt.Errorf("%s: there is no folder %s; create it first", path, filepath.Dir(path))
	}
	info, err := os.Stat(given)
	switch _, linkErr := os.Lstat(given); {
	case err == nil && info.IsDir(), err != nil && path != "" && os.IsPathSeparator(path[len(path)-1]):
		return File{}, fmt.Errorf("%s is a folder; name a file", path)
	case err != nil && linkErr == nil:
		return File{}, fmt.Errorf("%s is a broken link; mend or remove it", path)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return File{}, fmt.Errorf("%s: %w", path, cause(err))
	}
	resolved := canonical(given)
	if apparent := apparentRoot(filepath.Dir(given), fallbackRoot); !holds(apparent, resolved) {
		return File{}, fmt.Errorf("%s links to %s, outside %s; name that path if you mean it", path, resolved, apparent)
	}
	root := Root(filepath.Dir(resolved), fallbackRoot)
	rel, _ := below(root, resolved)
	return File{Root: root, Path: rel}, nil
}

// apparentRoot is the root that dir has by its spelling, before any link in it is followed.
func apparentRoot(dir, fallback string) string {
	if tree, ok := workTree(dir); ok {
		return canonical(tree)
	}
	if given, err := filepath.Abs(fallback); fallback != "" && err == nil && holds(given, dir) {
		return canonical(given)
	}
	return Root(dir, fallback)
}

func workTree(dir string) (string, bool) {
	for ; !isWorkTree(dir); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
	return dir, true
}

func isWorkTree(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".git"))
	return err == nil
}

// canonical makes a path absolute and resolves the links in as much of it as exists.
func canonical(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(canonical(parent), filepath.Base(path))
	}
	return path
}

// below gives path relative to dir, with slashes, and whether it lies inside.
func below(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

func holds(dir, path string) bool {
	_, ok := below(dir, path)
	return ok
}

// Read returns the file's bytes as saved, or "" when it is missing. It refuses what [text.Validate] refuses.
func (f File) Read() (raw string, err error) {
	raw, err = readText(f.FS(), f.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s: %w", f.Path, cause(err))
	}
	return raw, nil
}

// ReadText returns the bytes of a file of fsys. It refuses what [text.Validate] refuses, and its errors name no file.
func ReadText(fsys fs.FS, name string) (string, error) {
	raw, err := readText(fsys, name)
	return raw, cause(err)
}

func readText(fsys fs.FS, name string) (string, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, text.MaxBytes+1))
	if err != nil {
		return "", err
	}
	raw := string(data)
	if err := text.Validate(raw); err != nil {
		return "", err
	}
	return raw, nil
}

// cause drops the operation and the path from an error, for a message that names the file itself.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
