package mirror

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// layOver returns the project's files, less the absent ones, with overlay in their place.
func (c Config) layOver(project listing, overlay map[string]string, absent []string) (listing, error) {
	if len(overlay) == 0 && len(absent) == 0 {
		return project, nil
	}
	files := maps.Clone(project)
	files.remove(absent)
	for _, name := range slices.Sorted(maps.Keys(overlay)) {
		rel, err := c.locate(name)
		if err != nil {
			return nil, err
		}
		if err := files.addText(rel, overlay[name]); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// locate follows links within the project, so that every name of a file shows the overlay.
// A file that is itself a link to elsewhere is replaced, never written through.
func (c Config) locate(name string) (string, error) {
	full := filepath.Join(c.Root, name)
	rel, inside := Within(c.Root, Resolve(full))
	if !inside {
		rel, inside = Within(c.Root, filepath.Join(Resolve(filepath.Dir(full)), filepath.Base(full)))
	}
	if !inside || !filepath.IsLocal(name) || rel == "." || slices.Contains(strings.Split(rel, "/"), ".git") {
		return "", fmt.Errorf("%q is not a file of the project at %s, so checks cannot see it; move it into the project", name, c.Root)
	}
	return rel, nil
}

// remove takes out files, and the folders that this leaves empty.
func (l listing) remove(files []string) {
	if len(files) == 0 {
		return
	}
	children := map[string]int{}
	for rel := range l {
		children[path.Dir(rel)]++
	}
	for _, rel := range files {
		for ; children[rel] == 0; rel = path.Dir(rel) {
			if _, exists := l[rel]; !exists {
				break
			}
			delete(l, rel)
			children[path.Dir(rel)]--
		}
	}
}

// addText adds a file from memory, and any folders that it needs. It keeps the mode of the file it replaces.
func (l listing) addText(rel, text string) error {
	mode := fs.FileMode(0o644)
	switch old, exists := l[rel]; {
	case exists && old.Mode.IsDir():
		return fmt.Errorf("%s is a folder; name a file", rel)
	case exists && old.Mode.IsRegular():
		mode = old.Mode
	case strings.HasPrefix(text, "#!"):
		mode = 0o755
	}
	l[rel] = entry{stat: stat{Mode: mode}, text: text}
	return l.addFolder(path.Dir(rel))
}

func (l listing) addFolder(rel string) error {
	for ; rel != "."; rel = path.Dir(rel) {
		if e, exists := l[rel]; !exists {
			l[rel] = entry{stat: stat{Mode: fs.ModeDir | 0o755}}
		} else if !e.Mode.IsDir() {
			return fmt.Errorf("%s is not a folder, so no file can be placed in it; choose another path", rel)
		}
	}
	return nil
}
