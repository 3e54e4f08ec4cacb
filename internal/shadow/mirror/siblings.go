package mirror

import (
	"io/fs"
	"path"
	"path/filepath"
)

// maxSiblingBytes keeps downloads and disk images that happen to lie beside a project from being copied.
const maxSiblingBytes = 256 << 10

// siblings lists what stands beside the copy, so that "../lib" and a parent go.work still
// resolve: copies of the small files beside the project, and links to everything else.
func (c Config) siblings() listing {
	parent := filepath.Dir(c.Root)
	if c.Mounted || parent == c.Root {
		return nil
	}
	entries, _ := readFolder(parent) // an unreadable parent has no siblings to offer
	beside := make(listing, len(entries))
	for _, e := range entries {
		name := path.Base(e.path)
		if name == filepath.Base(c.Root) || name == ".git" {
			continue
		}
		if !e.Mode.IsRegular() || e.Size > maxSiblingBytes {
			e.stat = stat{Mode: fs.ModeSymlink}
		}
		beside[name] = e
	}
	return beside
}

// itself makes the copy of a link point at the original.
func itself(link string) (string, error) { return filepath.Clean(link), nil }
