package workspace

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

const maxLinkHops = 40

// AtRef is the root's tree at a ref, as git would check it out: with its line endings converted and its filters, such
// as LFS, applied. Contents are read when asked for, under ctx, up to [MaxSearchBytes]. It is safe for concurrent use.
func AtRef(ctx context.Context, root, ref string) (fs.FS, error) {
	r := repository{root: root}
	commit, err := r.commit(ctx, ref)
	if err != nil {
		return nil, err
	}
	return r.treeFS(ctx, commit)
}

// treeFS lists a commit or a tree, given by its hash.
func (r repository) treeFS(ctx context.Context, hash string) (*commitFS, error) {
	records, err := r.records(ctx, "ls-tree", "-r", "-t", "-z", "--long", hash)
	if err != nil {
		return nil, err
	}
	t := &commitFS{
		entries: map[string]*treeEntry{".": {name: ".", mode: fs.ModeDir}},
		blob:    func(e *treeEntry) (string, error) { return r.blob(ctx, e) },
	}
	for _, record := range records {
		details, name, _ := strings.Cut(record, "\t")
		entry := parseTreeEntry(name, strings.Fields(details))
		// Git lists a folder before what it holds.
		if parent := t.entries[path.Dir(name)]; parent != nil && fs.ValidPath(name) {
			t.entries[name] = entry
			parent.children = append(parent.children, fs.FileInfoToDirEntry(entry))
		}
	}
	return t, nil
}

// blob returns a file as git would check it out, or a link's target.
func (r repository) blob(ctx context.Context, e *treeEntry) (string, error) {
	if e.mode == fs.ModeSymlink {
		return r.git(ctx, "cat-file", "blob", e.hash)
	}
	return r.git(ctx, "cat-file", "--filters", "--path="+e.name, e.hash)
}

// parseTreeEntry reads the mode, type, hash and size that ls-tree prints. A submodule is an empty folder.
func parseTreeEntry(name string, details []string) *treeEntry {
	entry := &treeEntry{name: name, hash: details[2]}
	entry.size, _ = strconv.ParseInt(details[3], 10, 64) // A folder has "-".
	switch {
	case details[1] != "blob":
		entry.mode = fs.ModeDir
	case details[0] == "120000":
		entry.mode = fs.ModeSymlink
	case details[0] == executableMode:
		entry.mode = 0o111
	}
	return entry
}

type commitFS struct {
	entries map[string]*treeEntry
	blob    func(*treeEntry) (string, error)
}

func (t *commitFS) Open(name string) (fs.File, error) {
	entry, err := t.find(name, maxLinkHops)
	if !fs.ValidPath(name) {
		err = fs.ErrInvalid
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return &treeFile{tree: t, entry: entry, unlisted: slices.Clone(entry.children)}, nil
}

// find follows the links in a name.
func (t *commitFS) find(name string, hops int) (*treeEntry, error) {
	entry, walked := t.entries["."], "."
	for rest := name; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		if entry = t.entries[path.Join(walked, part)]; entry == nil {
			return nil, fs.ErrNotExist
		}
		if entry.mode == fs.ModeSymlink {
			target, err := t.blob(entry)
			switch next := path.Join(walked, target, rest); {
			case err != nil:
				return nil, err
			case path.IsAbs(target) || !fs.ValidPath(next):
				return nil, errLeavesRoot
			case hops == 0:
				return nil, errors.New("too many links")
			default:
				return t.find(next, hops-1)
			}
		}
		walked = path.Join(walked, part)
	}
	return entry, nil
}

// A treeEntry is its own fs.FileInfo. Its name is its path from the root.
type treeEntry struct {
	name, hash string
	mode       fs.FileMode
	size       int64
	children   []fs.DirEntry
}

func (e *treeEntry) Name() string       { return path.Base(e.name) }
func (e *treeEntry) Size() int64        { return e.size }
func (e *treeEntry) Mode() fs.FileMode  { return e.mode | 0o444 }
func (e *treeEntry) ModTime() time.Time { return time.Time{} }
func (e *treeEntry) IsDir() bool        { return e.mode.IsDir() }
func (e *treeEntry) Sys() any           { return nil }

type treeFile struct {
	tree     *commitFS
	entry    *treeEntry
	content  io.Reader
	unlisted []fs.DirEntry
}

func (f *treeFile) Stat() (fs.FileInfo, error) { return f.entry, nil }
func (f *treeFile) Close() error               { return nil }

func (f *treeFile) Read(buffer []byte) (int, error) {
	if f.content == nil {
		if f.entry.size > MaxSearchBytes {
			return 0, errTooLargeToSearch
		}
		blob, err := f.tree.blob(f.entry)
		if err != nil {
			return 0, err
		}
		f.content = strings.NewReader(blob)
	}
	return f.content.Read(buffer)
}

func (f *treeFile) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.unlisted) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.unlisted) {
		n = len(f.unlisted)
	}
	listed := f.unlisted[:n:n]
	f.unlisted = f.unlisted[n:]
	return listed, nil
}
