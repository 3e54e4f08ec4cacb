package workspace

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Changed finds the regular files that differ from the merge base of ref and HEAD, uncommitted and untracked ones
// included. It returns that commit, and a map from each file's path to the one it had there, which is "" for a new file.
func Changed(ctx context.Context, root, ref string) (base string, files map[string]string, err error) {
	r := repository{root: root}
	if base, err = r.mergeBase(ctx, ref); err != nil {
		return "", nil, err
	}
	files, deleted, err := r.diff(ctx, base)
	if err != nil {
		return "", nil, err
	}
	untracked, err := r.records(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return "", nil, err
	}
	untracked = slices.DeleteFunc(untracked, func(file string) bool { return !isRegular(root, file) })
	var origins map[string]string
	if deleted && len(untracked) > 0 {
		if origins, err = r.diffAsIfAdded(ctx, base, untracked, movedAway(files)); err != nil {
			return "", nil, err
		}
	}
	for _, file := range untracked {
		// A file that was only dropped from the index is absent from the second diff: it has not changed.
		if origin, differs := origins[file]; differs || origins == nil {
			files[file] = origin
		}
	}
	maps.DeleteFunc(files, func(file, _ string) bool { return !isRegular(root, file) })
	return base, files, nil
}

// Unborn reports whether the root is a git work tree whose branch has no commit yet.
func Unborn(ctx context.Context, root string) bool {
	if !isWorkTree(root) {
		return false
	}
	_, err := repository{root: root}.git(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	return foundNothing(err)
}

func (r repository) mergeBase(ctx context.Context, ref string) (string, error) {
	commit, err := r.commit(ctx, ref)
	if err != nil {
		return "", err
	}
	out, err := r.git(ctx, "merge-base", commit, "HEAD")
	if foundNothing(err) || err != nil && Unborn(ctx, r.root) {
		return "", r.explain(ctx, fmt.Sprintf("%q and HEAD share no history", ref), "name the branch that this one grew from")
	}
	return strings.TrimSpace(out), err
}

// diff maps the tracked files that differ from a revision to their paths there, and reports whether any is gone.
// A second revision stands in for the working tree.
func (r repository) diff(ctx context.Context, revisions ...string) (files map[string]string, deleted bool, err error) {
	records, err := r.records(ctx, slices.Concat([]string{"diff", "--name-status", "-z", "--find-renames", "--ignore-submodules"}, revisions, []string{"--"})...)
	files = map[string]string{}
	for len(records) >= 2 {
		status, old := records[0][0], records[1]
		records = records[2:]
		switch status {
		case 'R':
			files[records[0]], records = old, records[1:]
		case 'A':
			files[old] = ""
		case 'D':
			deleted = true
		default:
			files[old] = old
		}
	}
	return files, deleted, err
}

func movedAway(files map[string]string) []string {
	var origins []string
	for file, origin := range files {
		if origin != "" && origin != file {
			origins = append(origins, origin)
		}
	}
	return origins
}

// diffAsIfAdded lets git see files that were moved without being staged, by adding them to a scratch index.
// The claimed paths have a successor already, so a file that resembles one of them is a copy.
func (r repository) diffAsIfAdded(ctx context.Context, base string, untracked, claimed []string) (map[string]string, error) {
	scratch, err := os.MkdirTemp("", "goal-lsp-index-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	r.env = []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}
	if _, err := r.git(ctx, "read-tree", base); err != nil {
		return nil, err
	}
	r.stdin = strings.Join(claimed, "\x00")
	if _, err := r.git(ctx, "update-index", "--assume-unchanged", "-z", "--stdin"); err != nil {
		return nil, err
	}
	r.stdin = strings.Join(untracked, "\x00")
	if _, err := r.git(ctx, "add", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul"); err != nil {
		return nil, err
	}
	files, _, err := r.diff(ctx, base)
	return files, err
}
