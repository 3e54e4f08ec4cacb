package mirror

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"goal-lsp/internal/tree"
)

// maxLinks is how many links one path may lead through, as on Linux.
const maxLinks = 40

// A request is what a Reset was asked for.
type request struct {
	change  tree.Change
	reports Globs
}

// wanted returns the held files with change laid over them, less the old reports.
func (m *Mirror) wanted(change tree.Change, reports Globs) (layered, error) {
	if m.last != nil && maps.Equal(m.last.change, change) && slices.Equal(m.last.reports, reports) {
		return m.project.want, nil
	}
	files, err := m.layOver(change)
	if err != nil {
		return layered{}, err
	}
	for _, rel := range m.matches(files, reports) {
		files.over[rel] = entry{}
	}
	return files, nil
}

// layOver returns the held files with change laid over them.
func (m *Mirror) layOver(change tree.Change) (layered, error) {
	files := layered{m.project.held, listing{}}
	names := slices.Sorted(maps.Keys(change))
	var deleted []string
	for _, name := range names {
		if change[name].Deleted {
			rel, err := m.locate(files, name, false)
			if err != nil {
				return layered{}, err
			}
			deleted = append(deleted, rel)
		}
	}
	if len(deleted) > 0 && m.sizes == nil {
		m.sizes = files.under.folderSizes()
	}
	files.remove(deleted, m.sizes)
	for _, name := range names {
		if change[name].Deleted {
			continue
		}
		rel, err := m.locate(files, name, true)
		if err != nil {
			return layered{}, err
		}
		if _, exists := files.lookup(rel); !exists && m.real[rel].path != "" && m.real[rel].Mode.IsRegular() {
			files.over[rel] = m.real[rel] // a deleted file comes back with its mode
		}
		if err := files.addText(rel, change[name].Content); err != nil {
			return layered{}, err
		}
		files.setMode(rel, change[name].Mode)
	}
	return files, nil
}

// locate follows the links among files, so that every name of a file shows the change. A file that is
// itself a link is followed only if through is set and it leads into the project.
func (m *Mirror) locate(files layered, name string, through bool) (string, error) {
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
func (m *Mirror) follow(files layered, name string) (rel string, inside bool) {
	rel = "."
	for rest, links := name, 0; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := path.Join(rel, part)
		if !files.at(next).isLink() {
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

// folderSizes counts the entries of each folder.
func (l listing) folderSizes() map[string]int {
	sizes := map[string]int{}
	for rel := range l {
		sizes[path.Dir(rel)]++
	}
	return sizes
}
