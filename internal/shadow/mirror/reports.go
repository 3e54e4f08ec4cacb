package mirror

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Globs match root-relative paths.
type Globs []glob

// A glob has the literal ends of its pattern at hand, which rule out most paths quickly.
type glob struct{ pattern, prefix, suffix string }

// ParseGlobs checks doublestar patterns.
func ParseGlobs(patterns []string) (Globs, error) {
	var globs Globs
	for _, written := range patterns {
		pattern := path.Clean(written)
		if !doublestar.ValidatePattern(pattern) || !fs.ValidPath(pattern) {
			return nil, fmt.Errorf("the report %q is not a valid glob inside the project; write one like build/reports/*.xml", written)
		}
		const special = `*?[]{}\`
		g := glob{pattern: pattern, prefix: pattern}
		if i := strings.IndexAny(pattern, special); i >= 0 {
			// A slash beside ** may match nothing.
			g.prefix = strings.TrimSuffix(pattern[:i], "/")
			g.suffix = strings.TrimPrefix(pattern[strings.LastIndexAny(pattern, special)+1:], "/")
		}
		globs = append(globs, g)
	}
	return globs, nil
}

func (globs Globs) match(rel string) bool {
	return slices.ContainsFunc(globs, func(g glob) bool {
		return strings.HasSuffix(rel, g.suffix) && strings.HasPrefix(rel, g.prefix) && doublestar.MatchUnvalidated(g.pattern, rel)
	})
}

// reach reports whether a file below dir might match.
func (globs Globs) reach(dir string) bool {
	if name := path.Base(dir); name == ".git" || name == "__pycache__" {
		return false
	}
	return slices.ContainsFunc(globs, func(g glob) bool {
		return (strings.HasPrefix(dir, g.prefix) || strings.HasPrefix(g.prefix, dir+"/")) &&
			(strings.Contains(g.pattern, "**") || strings.Count(dir, "/") < strings.Count(g.pattern, "/"))
	})
}

// among returns the files and links that match.
func (globs Globs) among(files iter.Seq2[string, entry]) (names []string) {
	if len(globs) == 0 {
		return nil
	}
	for rel, e := range files {
		if !e.Mode.IsDir() && globs.match(rel) {
			names = append(names, rel)
		}
	}
	return names
}

// matches returns the files and links that match in a layer over the held files. Those are searched only once.
func (m *Mirror) matches(files layered, globs Globs) []string {
	key := fmt.Sprintf("%q", globs)
	held, known := m.matched[key]
	if !known {
		held = globs.among(maps.All(files.under))
		m.matched[key] = held
	}
	held = slices.DeleteFunc(slices.Clone(held), func(rel string) bool { _, laid := files.over[rel]; return laid })
	return append(held, globs.among(layered{over: files.over}.within(nil))...)
}

// inClosedFolders returns the matches in the folders that the last look did not enter. It follows no link.
func (m *Mirror) inClosedFolders(ctx context.Context, globs Globs) (names []string, err error) {
	for dir := range m.project.tracker.closed {
		if !globs.reach(dir) {
			continue
		}
		// A folder that is gone or cannot be read holds no report.
		_ = filepath.WalkDir(filepath.Join(m.Dir, dir), func(name string, e fs.DirEntry, err error) error {
			switch rel := filepath.ToSlash(name[len(m.Dir)+1:]); {
			case err != nil:
			case e.IsDir() && !globs.reach(rel):
				return filepath.SkipDir
			case !e.IsDir() && globs.match(rel):
				names = append(names, rel)
			}
			return ctx.Err()
		})
	}
	return names, ctx.Err()
}

// clearCaches deletes the matches in the folders of build output, which a sync leaves alone.
func (m *Mirror) clearCaches(ctx context.Context, globs Globs) error {
	// The other closed folders were strays. The sync removed them, and may have put a link in their way.
	maps.DeleteFunc(m.project.tracker.closed, func(dir string, _ bool) bool {
		_, replaced := m.project.want.lookup(dir)
		return replaced || path.Dir(dir) != "." && !m.project.want.at(path.Dir(dir)).Mode.IsDir()
	})
	names, err := m.inClosedFolders(ctx, globs)
	for _, rel := range names {
		name := filepath.Join(m.Dir, rel)
		_ = os.Chmod(filepath.Dir(name), 0o755) // a command may have made the folder read-only
		if err := os.Remove(name); err != nil {
			return err
		}
	}
	return err
}

func (m *Mirror) findReports(ctx context.Context, globs Globs) ([]string, error) {
	names, err := m.inClosedFolders(ctx, globs)
	// Reset left no file that matches, so only one that was touched can.
	names = append(names, globs.among(within(m.project.have, m.project.doubted))...)
	slices.Sort(names)
	return names, err
}
