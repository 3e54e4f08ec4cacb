package shadow

import (
	"errors"
	"io/fs"
	"os"

	"goal-lsp/internal/shadow/mirror"
)

// A folderFS is a folder of the held mirror. It is empty while no mirror is held.
type folderFS struct {
	held *Held
	dir  func(*mirror.Mirror) string
}

// Open refuses what is neither a file nor a folder, since opening a pipe that a command left would never return.
func (f folderFS) Open(name string) (fs.File, error) {
	if f.held.mirror == nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	root, err := os.OpenRoot(f.dir(f.held.mirror))
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	if info, err := fs.Stat(root.FS(), name); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errors.New("not a regular file")}
	}
	return root.FS().Open(name)
}
