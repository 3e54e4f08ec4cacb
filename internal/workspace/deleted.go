package workspace

import (
	"context"
	"slices"
)

// Deleted lists, sorted, the files of a commit, as [Changed] returns it, that are no longer at their paths.
func Deleted(ctx context.Context, root, commit string) ([]string, error) {
	files, err := repository{root: root}.deleted(ctx, commit)
	// A file that was only dropped from the index is still there.
	return slices.DeleteFunc(files, func(file string) bool { return isRegular(root, file) }), err
}

// deleted takes revisions as [repository.diff] does.
func (r repository) deleted(ctx context.Context, revisions ...string) ([]string, error) {
	files, err := r.records(ctx, slices.Concat([]string{"diff", "--name-only", "-z", "--no-renames", "--diff-filter=D", "--ignore-submodules"}, revisions, []string{"--"})...)
	slices.Sort(files)
	return files, err
}
