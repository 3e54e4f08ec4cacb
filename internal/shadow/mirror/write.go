package mirror

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A write is one file or link to bring up to date.
type write struct {
	rel       string
	source    entry
	restores  bool   // the copy now holds an overlay
	stampOnly bool   // the content is already right
	stamp     int64  // the mtime to give it
	result    stat   // set once it is written; zero if the source was unavailable
	sum       string // likewise
}

func (f *folder) perform(w *write) (err error) {
	path := filepath.Join(f.dir, w.rel)
	if !w.stampOnly {
		if w.sum, err = f.replace(path, w.source); w.sum == "" {
			return err
		}
	}
	if !w.source.isLink() {
		if err := os.Chtimes(path, time.Time{}, time.Unix(0, w.stamp)); err != nil {
			return err
		}
	}
	w.result, err = lstat(path)
	return err
}

// replace unlinks before it creates, so nothing is written through a link that a command left.
// It returns the sum of what it created, or "" if the source is unavailable.
func (f *folder) replace(path string, source entry) (sum string, err error) {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if isPython(path) {
		dropBytecode(path)
	}
	switch {
	case source.inMemory():
		return create(path, source.Mode, strings.NewReader(source.text))
	case !source.isLink():
		return copyFile(path, source)
	}
	target := source.sum
	if target == "" {
		if target, err = f.linkTarget(source.path); err != nil {
			return "", unlessUnavailable(err)
		}
	}
	if err := os.Symlink(target, path); err != nil {
		return "", err
	}
	return target, nil
}

func copyFile(path string, source entry) (sum string, err error) {
	if source.sum != "" { // the listing is old, so anything may stand there now
		if st, err := lstat(source.path); err != nil || !st.Mode.IsRegular() {
			return "", unlessUnavailable(err)
		}
	}
	file, err := os.Open(source.path)
	if err != nil {
		return "", unlessUnavailable(err)
	}
	defer func() { _ = file.Close() }()
	return create(path, source.Mode, file)
}

func create(path string, mode fs.FileMode, content io.Reader) (sum string, err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", err
	}
	sum, err = readSum(io.TeeReader(content, file))
	if err := errors.Join(err, file.Chmod(mode.Perm()), file.Close()); err != nil {
		return "", err
	}
	return sum, nil
}

// dropBytecode covers a module that was absent for a while, whose last stamp is no longer known.
func dropBytecode(source string) {
	cache := filepath.Join(filepath.Dir(source), "__pycache__")
	entries, _ := os.ReadDir(cache)
	prefix := strings.TrimSuffix(filepath.Base(source), "py")
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), prefix) {
			_ = os.Remove(filepath.Join(cache, e.Name()))
		}
	}
}

func unlessUnavailable(err error) error {
	if unavailable(err) {
		return nil
	}
	return err
}

// ensureFolder makes dir a usable folder, whatever a command left in its place.
func ensureFolder(dir string) error {
	if st, err := lstat(dir); err == nil && st.Mode == fs.ModeDir|0o755 {
		return nil
	} else if err == nil && st.Mode.IsDir() {
		return os.Chmod(dir, 0o755)
	}
	if err := removeTree(dir); err != nil {
		return err
	}
	return os.Mkdir(dir, 0o755)
}

// removeTree is os.RemoveAll that also removes read-only folders, such as Go's module cache has.
func removeTree(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(name string, e fs.DirEntry, err error) error {
		if err == nil && e.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}
