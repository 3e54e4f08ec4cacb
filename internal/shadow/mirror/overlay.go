package mirror

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"goal-lsp/internal/tree"
)

// maxLinks is how many links one path may lead through, as on Linux.
const maxLinks = 40

// layOver returns a copy of the held files with change laid over them, and the paths that the change landed on.
func (m *Mirror) layOver(change tree.Change) (files listing, covered []string, err error) {
	files = maps.Clone(m.project.held)
	names := slices.Sorted(maps.Keys(change))
	for _, name := range names {
		if change[name].Deleted {
			rel, err := m.locate(files, name, false)
			if err != nil {
				return nil, nil, err
			}
			covered = append(covered, rel)
		}
	}
	files.remove(covered)
	for _, name := range names {
		if change[name].Deleted {
			continue
		}
		rel, err := m.locate(files, name, true)
		if err != nil {
			return nil, nil, err
		}
		if _, exists := files[rel]; !exists && m.real[rel].path != "" && m.real[rel].Mode.IsRegular() {
			files[rel] = m.real[rel] // a deleted file comes back with its mode
		}
		if err := files.addText(rel, change[name].Content); err != nil {
			return nil, nil, err
		}
		covered = append(covered, rel)
	}
	return files, covered, nil
}

// locate follows the links among files, so that every name of a file shows the change. A file that is
// itself a link is followed only if through is set and it leads into the project.
func (m *Mirror) locate(files listing, name string, through bool) (string, error) {
	clean := path.Clean(filepath.ToSlash(name))
	rel, inside := m.follow(files, clean)
	if !inside || !through {
		rel, inside = m.follow(files, path.Dir(clean))
		rel = path.Join(rel, path.Base(clean))
	}
	if !inside || !filepath.IsLocal(name) || rel == "." || slices.Contains(strings.Split(rel, "/"), ".git") {
		return "", fmt.Errorf("%q is not a file of the project at %s, so checks cannot see it; move it into the project", name, m.config.Root)
	}
	return rel, nil
}

// follow resolves a path as the copy would. It never asks the project, whose links may have changed.
func (m *Mirror) follow(files listing, name string) (rel string, inside bool) {
	rel = "."
	for rest, links := name, 0; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := path.Join(rel, part)
		if !files[next].isLink() {
			rel = next
			continue
		}
		target := m.project.heldSum(next)
		if links++; links > maxLinks || target == "" || filepath.IsAbs(target) {
			return "", false
		}
		rest = filepath.ToSlash(target) + "/" + rest
	}
	return rel, true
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
