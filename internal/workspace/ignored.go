package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ExcludeFile is git's list of ignored files that is never committed, as [IgnoredBy] names it.
const ExcludeFile = ".git/info/exclude"

// Excludes returns the text of the root's [ExcludeFile], which is empty if there is none.
func Excludes(root string) string {
	content, _ := os.ReadFile(filepath.Join(gitFolder(root), "info", "exclude"))
	return string(content)
}

// gitFolder finds the repository's own files without starting git. In a submodule or a linked work tree, .git is a file
// that points to them, and a linked work tree's folder points on to the one that it shares with the main tree.
func gitFolder(root string) string {
	folder := filepath.Join(root, ".git")
	if pointer, err := os.ReadFile(folder); err == nil {
		folder = fromRoot(root, strings.TrimSpace(strings.TrimPrefix(string(pointer), "gitdir:")))
	}
	if pointer, err := os.ReadFile(filepath.Join(folder, "commondir")); err == nil {
		folder = fromRoot(folder, strings.TrimSpace(string(pointer)))
	}
	return folder
}

// IgnoredBy lists the files, and the folders with a final slash, that git ignores on account of a chosen line.
// The source of a line is a root-relative .gitignore, or [ExcludeFile].
func IgnoredBy(ctx context.Context, root string, chosen func(source, line string) bool) ([]string, error) {
	if !isWorkTree(root) {
		return nil, nil
	}
	r := repository{root: root, globs: true}
	var err error
	if r.stdin, err = r.git(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"); err != nil || r.stdin == "" {
		return nil, err
	}
	out, err := r.git(ctx, "check-ignore", "-z", "--verbose", "--stdin")
	if foundNothing(err) {
		return nil, nil
	}
	var ignored []string
	// Each has four fields: the source, the line's number, the line and the path.
	for fields := range slices.Chunk(strings.Split(out, "\x00"), 4) {
		if strings.HasSuffix(fields[0], "/info/exclude") { // Git gives its real path, which may be outside the root.
			fields[0] = ExcludeFile
		}
		if len(fields) == 4 && chosen(fields[0], fields[2]) {
			ignored = append(ignored, fields[3])
		}
	}
	return ignored, err
}
