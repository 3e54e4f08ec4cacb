package workspace

import "context"

// Deleted lists the files of a commit, as [Changed] returns it, that are no longer at their paths.
func Deleted(ctx context.Context, root, commit string) ([]string, error) {
	return repository{root: root}.records(ctx, "diff", "--name-only", "-z", "--no-renames", "--diff-filter=D", "--ignore-submodules", commit, "--")
}
