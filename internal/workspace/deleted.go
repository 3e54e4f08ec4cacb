package workspace

import (
	"context"
	"slices"
)

// Deleted lists, sorted, the files of a commit, as [Changed] returns it, that are no longer at their paths.
func Deleted(ctx context.Context, root, commit string) ([]string, error) {
	files, err := repository{root: root}.records(ctx, "diff", "--name-only", "-z", "--no-renames", "--diff-filter=D", "--ignore-submodules", commit, "--")
	slices.Sort(files)
	// A file that was only dropped from the index is still there.
	return slices.DeleteFunc(files, func(file string) bool { return isRegular(root, file) }), err
}
