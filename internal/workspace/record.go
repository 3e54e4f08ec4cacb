package workspace

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"goal-lsp/internal/tree"
)

// A record holds no content for a file that git lacks and that is past these limits.
const (
	maxRecordedFileBytes = 8 << 20
	maxRecordedBytes     = 256 << 20
	// maxRecordedInstalled bounds the untracked dependencies. If there are more, none is copied.
	maxRecordedInstalled = 1000
)

// A record's list has a line for each file. It is not JSON, which cannot hold a name that is not UTF-8.
const (
	listPrefix = "tree-"
	listLine   = "%q %q %d %t %t\n"
	// oldListLine is that of releases which recorded neither modes nor untracked dependencies.
	oldListLine = "%q %q %d %t\n"
)

// A Recorder keeps states of a root, committed or not, so that they can be read after the files have moved on.
// It writes only to its folder: a list for each state, and a copy of each file whose content git does not hold.
type Recorder struct{ Root, Folder string }

// A Record is one state of the files that git does not ignore, and of the root's objectives even if it does.
type Record struct {
	// ID is the same for two records of the same files.
	ID    string
	Files map[string]RecordedFile
	// IsOld means that an earlier release made it, which recorded neither modes nor untracked dependencies.
	IsOld bool
}

// A RecordedFile is known by the id of its content or, if it is an untracked dependency, by its mark and its name.
type RecordedFile struct {
	ID                   string
	Size                 int64
	IsLink, IsExecutable bool
}

// IsInstalled reports whether the record has the file as an untracked dependency.
func (record *Record) IsInstalled(name string) bool {
	return strings.HasSuffix(record.Files[name].ID, " "+name)
}

func (record *Record) countInstalled() (count int) {
	for name := range record.Files {
		if record.IsInstalled(name) {
			count++
		}
	}
	return count
}

// Record keeps the root as it is now, and returns the id to load it by. For a state that is kept already, it only looks.
func (r Recorder) Record(ctx context.Context) (id string, err error) {
	disk := &Snapshotter{Root: r.Root}
	snapshot, err := disk.Take(ctx, time.Now())
	if err != nil {
		return "", err
	}
	rules := r.ignoredRules(snapshot)
	snapshot = snapshot.With(rules)
	record := &Record{ID: snapshot.Around(), Files: map[string]RecordedFile{}}
	if _, err := os.Stat(r.listOf(record.ID)); err == nil {
		return record.ID, nil
	}
	room := int64(maxRecordedBytes)
	for _, name := range append(snapshot.Files(), disk.installed...) {
		info, err := os.Lstat(filepath.Join(r.Root, name))
		if err != nil {
			continue // It has just been removed.
		}
		file := RecordedFile{ID: snapshot.ID(name), Size: info.Size(), IsLink: info.Mode()&fs.ModeSymlink != 0, IsExecutable: isExecutable(info)}
		if !file.IsLink && !info.Mode().IsRegular() {
			continue
		}
		_, needsCopy := disk.known[name]
		if file.ID == "" {
			file.ID, needsCopy = snapshot.Mark(name)+" "+name, len(disk.installed) <= maxRecordedInstalled
		}
		if rule, isRule := rules[name]; isRule {
			file.IsLink, err = false, r.keep(file.ID, rule.Content)
		} else if needsCopy && file.Size <= min(maxRecordedFileBytes, room) {
			room, err = room-file.Size, r.copy(name, file)
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return "", err
		}
		record.Files[name] = file
	}
	return record.ID, r.save(record)
}

// ignoredRules reads the root's objectives and its .gitignore, where git ignores them.
func (r Recorder) ignoredRules(snapshot tree.Snapshot) tree.Change {
	rules := tree.Change{}
	names, _ := fs.Glob(rootFS(r.Root), ".goals/*") // The pattern is sound.
	for _, name := range append(names, ".gitignore") {
		if snapshot.Has(name) {
			continue
		}
		if raw, err := readText(rootFS(r.Root), name); err == nil {
			rules[name] = tree.File{Content: raw}
		}
	}
	return rules
}

// RecordHead keeps the last commit in place of a start that was not seen. Objectives that were never committed, and
// submodules, are taken from now, as are modes that git does not track. It returns "" outside git.
func (r Recorder) RecordHead(ctx context.Context, now *Record) (id string, err error) {
	if !isWorkTree(r.Root) {
		return "", nil
	}
	files := map[string]RecordedFile{}
	for name, file := range now.Files {
		if path.Base(path.Dir(name)) == ".goals" || r.isNested(name) {
			files[name] = file
		}
	}
	if !Unborn(ctx, r.Root) {
		git := repository{root: r.Root}
		head, err := git.treeFS(ctx, "HEAD")
		if err != nil {
			return "", err
		}
		tracksModes := git.tracksModes(ctx)
		for name, entry := range head.entries {
			executable := now.Files[name].IsExecutable
			if tracksModes {
				executable = isExecutable(entry)
			}
			if !entry.IsDir() {
				files[name] = RecordedFile{entry.hash, entry.size, entry.mode == fs.ModeSymlink, executable}
			}
		}
	}
	return r.saveFiles(files)
}

// isNested reports whether a file belongs to a submodule, or to another repository inside the root's.
func (r Recorder) isNested(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if isWorkTree(filepath.Join(r.Root, dir)) {
			return isWorkTree(r.Root)
		}
	}
	return false
}

func (r Recorder) listOf(id string) string { return filepath.Join(r.Folder, listPrefix+id) }

func (r Recorder) copyOf(id string) string {
	return filepath.Join(r.Folder, fmt.Sprintf("file-%.16x", sha256.Sum256([]byte(id))))
}

// onDisk returns a file's bytes, or a link's target.
func (r Recorder) onDisk(name string, isLink bool) (string, error) {
	if isLink {
		return os.Readlink(filepath.Join(r.Root, name))
	}
	content, err := os.ReadFile(filepath.Join(r.Root, name))
	return string(content), err
}

// copy leaves out a file that cannot be read, which is a fault only if its old content is ever needed.
func (r Recorder) copy(name string, file RecordedFile) error {
	if _, err := os.Stat(r.copyOf(file.ID)); err == nil {
		return nil
	}
	if content, err := r.onDisk(name, file.IsLink); err == nil {
		return r.keep(file.ID, content)
	}
	return nil
}

func (r Recorder) keep(id, content string) error { return WriteWhole(r.copyOf(id), []byte(content)) }

func (r Recorder) saveFiles(files map[string]RecordedFile) (id string, err error) {
	ids, marks := map[string]string{}, map[string]string{}
	for name, file := range files {
		if ids[name] = file.ID; file.IsExecutable {
			marks[name] = tree.Executable
		}
	}
	record := &Record{ID: tree.NewSnapshot(ids, marks).Around(), Files: files}
	return record.ID, r.save(record)
}

func (r Recorder) save(record *Record) error {
	var list []byte
	for name, file := range record.Files {
		list = fmt.Appendf(list, listLine, name, file.ID, file.Size, file.IsLink, file.IsExecutable)
	}
	return WriteWhole(r.listOf(record.ID), list)
}

// Load reads a record that was kept.
func (r Recorder) Load(id string) (*Record, error) {
	list, err := os.ReadFile(r.listOf(id))
	record := &Record{ID: id, Files: map[string]RecordedFile{}}
	for line := range strings.Lines(string(list)) {
		var name string
		var file RecordedFile
		if _, err = fmt.Sscanf(line, listLine, &name, &file.ID, &file.Size, &file.IsLink, &file.IsExecutable); err != nil {
			_, err = fmt.Sscanf(line, oldListLine, &name, &file.ID, &file.Size, &file.IsLink)
			record.IsOld = true
		}
		if err != nil {
			break
		}
		record.Files[name] = file
	}
	if err != nil {
		return nil, fmt.Errorf("the record of the files is lost (%w); start a new session", cause(err))
	}
	return record, nil
}

// complete takes what an old record lacks from a later one.
func (record *Record) complete(later *Record) {
	if !record.IsOld {
		return
	}
	for name, now := range later.Files {
		if file, has := record.Files[name]; has {
			file.IsExecutable = now.IsExecutable
			record.Files[name] = file
		} else if inFolder(path.Dir(name), isDependencyFolder) {
			record.Files[name] = now
		}
	}
}

// KeepOnly removes the lists of all other records.
func (r Recorder) KeepOnly(ids ...string) {
	entries, _ := os.ReadDir(r.Folder) // What stays behind only takes room.
	for _, entry := range entries {
		if id, isList := strings.CutPrefix(entry.Name(), listPrefix); isList && !slices.Contains(ids, id) {
			discard(r.listOf(id))
		}
	}
}

// WriteWhole replaces a file of goal-lsp's own in one step, so that a process which is killed leaves no part of one.
func WriteWhole(name string, content []byte) error {
	draft := draftName(name)
	defer discard(draft)
	if err := os.WriteFile(draft, content, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, name)
}
