package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"goal-lsp/internal/tree"
)

// An Index is what the next commit would hold. In a git hook, it is the index that GIT_INDEX_FILE names.
type Index struct {
	// FS holds the staged files, as git would check them out.
	FS fs.FS
	// Files lists the regular ones, sorted.
	Files []string
	// Unlike lists the links whose staged state cannot be laid over the working tree.
	Unlike []string

	repository
	staged *commitFS
	treeID string
	// unstaged holds the paths at which the working tree may differ.
	unstaged map[string]bool
	// stagedModes holds the modes of the staged files that have another on disk, or are gone from it.
	stagedModes map[string]tree.Mode
}

// OpenIndex reads the root's index. It changes neither what is staged nor any file of the project.
func OpenIndex(ctx context.Context, root string) (*Index, error) {
	if !isWorkTree(root) {
		return nil, fmt.Errorf("%s is not a git repository, so nothing is staged; run this inside one", root)
	}
	x := &Index{repository: repository{root: root}, unstaged: map[string]bool{}, stagedModes: map[string]tree.Mode{}}
	id, err := x.git(ctx, "write-tree")
	if err != nil {
		return nil, fmt.Errorf("what is staged cannot be committed (%w); resolve any conflicts first", err)
	}
	x.treeID = strings.TrimSpace(id)
	if x.staged, err = x.treeFS(ctx, x.treeID); err != nil {
		return nil, err
	}
	if err := x.findUnstaged(ctx); err != nil {
		return nil, err
	}
	fromGit := x.staged.blob
	// A read from git is a process, so the disk serves each file that is the same there.
	x.staged.blob = func(e *treeEntry) (string, error) {
		if e.mode.IsRegular() && !x.unstaged[e.name] {
			if content, err := fs.ReadFile(rootFS(root), e.name); err == nil {
				return string(content), nil
			}
		}
		return fromGit(e)
	}
	x.FS = x.staged
	x.Files = slices.DeleteFunc(slices.Sorted(maps.Keys(x.staged.entries)), func(file string) bool { return !x.isRegular(file) })
	return x, nil
}

func (x *Index) isRegular(file string) bool {
	entry := x.staged.entries[file]
	return entry != nil && entry.mode.IsRegular()
}

func (x *Index) findUnstaged(ctx context.Context) error {
	changed, err := x.modePairs(ctx, x.treeID)
	if err != nil {
		return err
	}
	for file, mode := range changed {
		const absent, link = "000000", "120000"
		staged, onDisk := mode.then, mode.now
		switch x.unstaged[file] = true; {
		case staged == link, onDisk == link && staged != absent:
			x.Unlike = append(x.Unlike, file)
		case staged != onDisk:
			x.stagedModes[file] = modeOf(staged == executableMode)
		}
	}
	listed, err := x.records(ctx, "ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard")
	for _, record := range listed {
		switch tag, name := record[0], record[2:]; {
		case tag == '?':
			if !strings.HasSuffix(name, "/") && !x.isInstalled(name) {
				x.unstaged[name] = true
			}
		// Git was told not to compare a file with any other tag. One that a sparse checkout leaves out stays out.
		case tag != 'H' && isRegular(x.root, name):
			x.unstaged[name] = true
		}
	}
	return err
}

// isInstalled reports whether a file lies in a folder of dependencies of which nothing is staged. Commands need those.
func (x *Index) isInstalled(file string) bool {
	for dir := path.Dir(file); dir != "." && x.staged.entries[dir] == nil; dir = path.Dir(dir) {
		if isDependencyFolder(path.Base(dir)) {
			return true
		}
	}
	return false
}

// Since is [Changed] and [Deleted] for the index.
func (x *Index) Since(ctx context.Context, ref string) (base string, files map[string]string, deleted []string, err error) {
	if base, err = x.mergeBase(ctx, ref); err != nil {
		return "", nil, nil, err
	}
	if files, _, err = x.diff(ctx, base, x.treeID); err != nil {
		return "", nil, nil, err
	}
	maps.DeleteFunc(files, func(file, _ string) bool { return !x.isRegular(file) })
	deleted, err = x.deleted(ctx, base, x.treeID)
	return base, files, deleted, err
}

// Overlay is the change that turns the working tree into the index. Files that git ignores stay, except the dropped
// ones, which the index no longer holds.
func (x *Index) Overlay(dropped []string) (tree.Change, error) {
	overlay := tree.Change{}
	for _, file := range slices.Concat(slices.Collect(maps.Keys(x.unstaged)), dropped) {
		switch entry := x.staged.entries[file]; {
		case entry == nil || entry.IsDir():
			if info, err := os.Lstat(filepath.Join(x.root, file)); err == nil && !info.IsDir() {
				overlay[file] = tree.File{Deleted: true}
			}
		case entry.mode.IsRegular():
			content, err := x.staged.blob(entry)
			if err != nil {
				return nil, fmt.Errorf("%s cannot be read as it is staged: %w", file, err)
			}
			overlay[file] = tree.File{Content: content, Mode: x.stagedModes[file]}
		}
	}
	return overlay, nil
}

// Snapshot identifies the staged files.
func (x *Index) Snapshot() tree.Snapshot {
	ids, marks := map[string]string{}, map[string]string{}
	for name, entry := range x.staged.entries {
		if !entry.IsDir() {
			ids[name] = entry.hash
		}
		if tree.HasModes && isExecutable(entry) {
			marks[name] = tree.Executable
		}
	}
	return tree.NewSnapshot(ids, marks)
}
