package workspace

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"goal-lsp/internal/text"
)

// readPlain returns the bytes of a text file that is not itself a link.
func readPlain(root, file string) (string, error) {
	abs := filepath.Join(root, filepath.FromSlash(file))
	info, err := os.Lstat(abs)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > text.MaxBytes {
		return "", errIrregular
	}
	content, err := os.ReadFile(abs)
	if err != nil {
		return "", err
	}
	raw := string(content)
	if err := text.Validate(raw); err != nil {
		return "", err
	}
	return raw, nil
}

// Obstacle says what on disk keeps a run from writing f, in words that follow the file's name, or returns "".
// isOwn means that f is in the run's snapshot.
func (f File) Obstacle(ctx context.Context, isOwn bool) string {
	if inFolder(path.Dir(f.Path), isDependencyFolder) {
		return dependencyReason
	}
	place, exists := "", false
	for name := range strings.SplitSeq(f.Path, "/") {
		place = path.Join(place, name)
		abs := filepath.Join(f.Root, filepath.FromSlash(place))
		info, err := os.Lstat(abs)
		if exists = err == nil; !exists {
			break
		}
		switch isLast := place == f.Path; {
		case !info.Mode().IsRegular() && !info.IsDir():
			return "is a link or a special file, or lies behind one"
		case isLast && info.IsDir():
			return "is a folder"
		case !isLast && !info.IsDir():
			return "would lie under the file " + place
		case !isLast && isWorkTree(abs):
			return "is in another repository, " + place
		}
	}
	switch {
	case isOwn:
		return ""
	case len(ignored(ctx, f.Root, []string{f.Path})) > 0:
		return "is ignored by git"
	case exists:
		return "exists, but is not among the files that this run began with"
	}
	return ""
}

// ignored returns those of the files that git ignores. They need not exist. Without a working git, as for a snapshot, none is.
func ignored(ctx context.Context, root string, files []string) []string {
	if len(files) == 0 || !isWorkTree(root) {
		return nil
	}
	if tree, _ := workTree(filepath.Dir(filepath.Join(root, files[0]))); len(files) == 1 && tree != root {
		inner, _ := below(tree, filepath.Join(root, files[0]))
		return files[:len(ignored(ctx, tree, []string{inner}))]
	}
	// The leading ./ keeps a name from being read as a pattern's magic.
	asked := repository{root: root, stdin: "./" + strings.Join(files, "\x00./") + "\x00"}
	found, err := asked.records(ctx, "--no-literal-pathspecs", "check-ignore", "-z", "--stdin")
	if err != nil && !foundNothing(err) && len(files) > 1 { // Git stops at a file of a submodule, which that repository answers for.
		return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return len(ignored(ctx, root, []string{file})) == 0 })
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !slices.Contains(found, "./"+file) })
}
