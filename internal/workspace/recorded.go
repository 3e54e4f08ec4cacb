package workspace

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"sync"

	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
)

// maxMovePairs bounds the search for files that were both moved and edited, which compares each pair.
const maxMovePairs = 2500

var errNotRecorded = errors.New("it was too large to record, or git has since dropped it")

// content returns a recorded file's bytes, or a link's target.
func (r Recorder) content(ctx context.Context, name string, file RecordedFile) (string, error) {
	if content, err := os.ReadFile(r.copyOf(file.ID)); err == nil {
		return string(content), nil
	}
	content, err := repository{root: r.Root}.blob(ctx, file.entry(name))
	if err != nil && ctx.Err() == nil {
		err = errNotRecorded
	}
	return content, err
}

func (f RecordedFile) entry(name string) *treeEntry {
	entry := &treeEntry{name: name, hash: f.ID, size: f.Size}
	if f.IsLink {
		entry.mode = fs.ModeSymlink
	}
	return entry
}

// FS is [AtRef] for a record. It reads each file once.
func (r Recorder) FS(ctx context.Context, record *Record) fs.FS {
	var contents sync.Map
	t := &commitFS{
		entries: map[string]*treeEntry{".": {name: ".", mode: fs.ModeDir}},
		blob: func(e *treeEntry) (string, error) {
			read, _ := contents.LoadOrStore(e.name, sync.OnceValues(func() (string, error) { return r.content(ctx, e.name, record.Files[e.name]) }))
			return read.(func() (string, error))()
		},
	}
	var add func(*treeEntry)
	add = func(entry *treeEntry) {
		dir := path.Dir(entry.name)
		if t.entries[dir] == nil {
			add(&treeEntry{name: dir, mode: fs.ModeDir})
		}
		t.entries[entry.name] = entry
		t.entries[dir].children = append(t.entries[dir].children, fs.FileInfoToDirEntry(entry))
	}
	for _, name := range slices.Sorted(maps.Keys(record.Files)) {
		add(record.Files[name].entry(name))
	}
	return t
}

// differing lists, sorted, the files that are not the same in two records.
func differing(a, b *Record) []string {
	var names []string
	for _, record := range []*Record{a, b} {
		for name := range record.Files {
			if a.Files[name].ID != b.Files[name].ID || a.Files[name].IsExecutable != b.Files[name].IsExecutable {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A Difference is what has become of a record's regular files. Its lists are sorted.
type Difference struct {
	// Then holds the record's files.
	Then fs.FS
	// Origins, Gone and Modes are as [Changed], [Deleted] and [Modes] give them for a commit.
	Origins map[string]string
	Gone    []string
	Modes   map[string]tree.Mode
	// Nested lists the changed files of submodules, which are in neither.
	Nested []string
	// Links lists the symbolic links that are new, or lead somewhere else. They are not in Origins.
	Links []string
	// Installed lists the changed untracked dependencies, if there are too many to record. They are in none of the above.
	Installed []string
}

// Since compares a record with the one that was just made of the disk.
func (r Recorder) Since(ctx context.Context, then, now *Record) Difference {
	then.complete(now)
	d := Difference{Then: r.FS(ctx, then), Origins: map[string]string{}, Modes: map[string]tree.Mode{}}
	var added []string
	hasTooMany := max(then.countInstalled(), now.countInstalled()) > maxRecordedInstalled
	for _, name := range differing(then, now) {
		old, existed := then.Files[name]
		if hasTooMany && (then.IsInstalled(name) || !existed && now.IsInstalled(name)) {
			d.Installed = append(d.Installed, name)
			continue
		}
		if now.Files[name].IsLink && !r.isNested(name) {
			d.Links = append(d.Links, name)
		}
		if existed {
			d.Modes[name] = modeOf(old.IsExecutable)
		}
		switch existed, exists := existed && !old.IsLink, isRegular(r.Root, name); {
		case r.isNested(name):
			d.Nested = append(d.Nested, name)
		case existed && !exists:
			d.Gone = append(d.Gone, name)
		case exists && !existed:
			d.Origins[name], added = "", append(added, name)
		case exists && (old.IsExecutable != now.Files[name].IsExecutable || !r.isStillOnDisk(d.Then, name)):
			d.Origins[name] = name
		}
	}
	r.findMoves(d, added, then, now)
	return d
}

// isStillOnDisk sees through an id that changed without its content, as one does when git converts line endings.
func (r Recorder) isStillOnDisk(then fs.FS, name string) bool {
	old, err := fs.ReadFile(then, name)
	same, _ := hasContent(File{r.Root, name}.Abs(), string(old))
	return err == nil && same
}

// findMoves gives each added file that continues a deleted one its origin.
func (r Recorder) findMoves(d Difference, added []string, then, now *Record) {
	byID := map[string][]string{}
	for _, name := range d.Gone {
		byID[then.Files[name].ID] = append(byID[then.Files[name].ID], name)
	}
	added = slices.DeleteFunc(added, func(name string) bool {
		id := now.Files[name].ID
		if len(byID[id]) > 0 {
			d.Origins[name], byID[id] = byID[id][0], byID[id][1:]
		}
		return d.Origins[name] != ""
	})
	deleted := slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(byID))...)))
	if pairs := len(added) * len(deleted); pairs == 0 || pairs > maxMovePairs {
		return
	}
	var edits []tree.Edit
	for _, name := range deleted {
		raw, _ := readText(d.Then, name) // What is not text resembles nothing.
		edits = append(edits, tree.Edit{File: name, Before: tree.File{Content: text.Clean(raw)}, After: tree.File{Deleted: true}})
	}
	for _, name := range added {
		raw, _ := readText(rootFS(r.Root), name)
		edits = append(edits, tree.Edit{File: name, Before: tree.File{Deleted: true}, After: tree.File{Content: text.Clean(raw)}})
	}
	for from, to := range tree.Moves(edits) {
		d.Origins[to] = from
	}
}

// Join keeps a record that is base with the change between from and to made in it, and returns its id.
// Where that change cannot be told from what lies between base and from, the file is taken whole.
func (r Recorder) Join(ctx context.Context, base, from, to *Record) (id string, err error) {
	base.complete(to)
	from.complete(to)
	files := maps.Clone(base.Files)
	for _, name := range differing(from, to) {
		file, exists := to.Files[name]
		if !exists {
			delete(files, name)
			continue
		}
		if merged, ok := r.merge(ctx, name, base, from, to); ok {
			file = RecordedFile{ID: tree.ContentID(merged), Size: int64(len(merged))}
			if err := r.keep(file.ID, merged); err != nil {
				return "", err
			}
		}
		// A mode that this change left alone stays that of base.
		file.IsExecutable = to.Files[name].IsExecutable
		if old, has := base.Files[name]; has && from.Files[name].IsExecutable == file.IsExecutable {
			file.IsExecutable = old.IsExecutable
		}
		files[name] = file
	}
	return r.saveFiles(files)
}

func (r Recorder) merge(ctx context.Context, name string, base, from, to *Record) (merged string, ok bool) {
	if base.Files[name].ID == from.Files[name].ID {
		return "", false
	}
	var texts []string
	for _, record := range []*Record{from, base, to} {
		file, exists := record.Files[name]
		if !exists {
			texts = append(texts, "")
			continue
		}
		content, err := r.content(ctx, name, file)
		if err != nil || file.IsLink || text.Validate(content) != nil {
			return "", false
		}
		texts = append(texts, content)
	}
	return text.Merge(texts[0], texts[1], texts[2])
}
