package objectives

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
)

// maxCachedBytes bounds the sources that a Catalog remembers; it starts afresh beyond that.
const maxCachedBytes = 8 << 20

// A Catalog finds team objectives. It reads their files on every call, and parses a file only when its content is new.
// It is safe for concurrent use. The objectives it returns share their slices, which callers must not modify.
type Catalog struct {
	mu     sync.Mutex
	parsed map[source]definition
	bytes  int
}

type source struct{ path, content string }

// A definition is what a file of .goals holds: an objective, which counts only if there are no mistakes.
type definition struct {
	objective          Objective
	mistakes, warnings Mistakes
}

// NewCatalog returns an empty catalog, which may serve any number of roots.
func NewCatalog() *Catalog { return &Catalog{parsed: map[source]definition{}} }

// For returns the objectives of [Catalog.InScope] that match a file, and the mistakes of all that are in scope.
func (c *Catalog) For(fsys fs.FS, file string) ([]Objective, Mistakes) {
	inScope, mistakes := c.InScope(fsys, path.Dir(file))
	return slices.DeleteFunc(inScope, func(o Objective) bool { return !o.Matches(file) }), mistakes
}

// InScope returns, sorted by name, the objectives of every .goals from dir up to the root, which is fsys.
// Of two with one name the nearer wins, even if it has mistakes. A file with mistakes gives no objective.
func (c *Catalog) InScope(fsys fs.FS, dir string) ([]Objective, Mistakes) {
	var inScope []Objective
	var mistakes Mistakes
	definedIn := map[string]string{}
	for dir = path.Clean(dir); ; dir = path.Dir(dir) {
		folder := path.Join(dir, goalsFolder)
		entries, err := readFolder(fsys, folder)
		if err != nil {
			mistakes = append(mistakes, unreadable(folder, err))
		}
		for _, entry := range entries {
			name, ok := objectiveName(entry.Name())
			file := path.Join(folder, entry.Name())
			switch rival := definedIn[name]; {
			case !ok:
			case rival == "":
				definedIn[name] = file
				if d := c.load(fsys, file, entry); d.mistakes == nil {
					inScope = append(inScope, d.objective)
				} else {
					mistakes = append(mistakes, d.mistakes...)
				}
			case path.Dir(rival) == folder:
				mistakes = append(mistakes, Mistake{file, 1, 1, fmt.Sprintf("%s defines %q too; rename or remove one", path.Base(rival), name)})
			}
		}
		if dir == path.Dir(dir) {
			break
		}
	}
	slices.SortFunc(inScope, func(a, b Objective) int { return strings.Compare(a.Name, b.Name) })
	return inScope, mistakes
}

func (c *Catalog) load(fsys fs.FS, file string, entry fs.DirEntry) definition {
	data, err := readDefinition(fsys, file, entry)
	if err != nil {
		return definition{mistakes: Mistakes{unreadable(file, err)}}
	}
	key := source{file, string(data)}
	c.mu.Lock()
	defer c.mu.Unlock()
	d, ok := c.parsed[key]
	if !ok {
		o, p := parse(file, data)
		d = definition{objective: o, warnings: p.warnings}
		d.mistakes, _ = errors.AsType[Mistakes](p.err())
		if c.bytes += len(data); c.bytes > maxCachedBytes {
			clear(c.parsed)
			c.bytes = len(data)
		}
		c.parsed[key] = d
	}
	return d
}

// readFolder gives no entries and no error where there is no folder.
func readFolder(fsys fs.FS, folder string) ([]fs.DirEntry, error) {
	info, err := fs.Stat(fsys, folder)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && !info.IsDir():
		return nil, nil
	case err != nil:
		return nil, err
	}
	return fs.ReadDir(fsys, folder)
}

// readDefinition reads no more than Parse needs in order to refuse a file that is too large.
func readDefinition(fsys fs.FS, name string, entry fs.DirEntry) ([]byte, error) {
	if !entry.Type().IsRegular() { // It may be a link to one that is.
		if info, err := fs.Stat(fsys, name); err == nil && !info.Mode().IsRegular() {
			return nil, errors.New("not a regular file")
		}
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFileBytes+1))
}

func unreadable(name string, err error) Mistake {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return Mistake{name, 1, 1, fmt.Sprintf("cannot be read: %v; mend or remove it", err)}
}
