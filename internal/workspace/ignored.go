package workspace

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ExcludeFile is the name that [IgnoredBy] gives to both of git's lists of ignored files that are never committed:
// the repository's and the user's.
const ExcludeFile = ".git/info/exclude"

// Excludes returns the texts of those two lists, with a line break between them. One that is missing is empty.
func Excludes(ctx context.Context, root string) string {
	content, _ := os.ReadFile(filepath.Join(gitFolder(root), "info", "exclude"))
	return string(content) + "\n" + UserExcludes(ctx, root)
}

// UserExcludes returns the text of the user's list alone.
func UserExcludes(ctx context.Context, root string) string {
	if !isWorkTree(root) {
		return ""
	}
	content, _ := os.ReadFile(fromRoot(root, userExcludeFile(ctx, root)))
	return strings.TrimPrefix(string(content), "\ufeff")
}

// userExcludeFile gives the path of the user's list, which is absolute or relative to the root.
func userExcludeFile(ctx context.Context, root string) string {
	if out, err := (repository{root: root}).git(ctx, "config", "-z", "--path", "core.excludesFile"); err == nil {
		return strings.TrimSuffix(out, "\x00")
	}
	home, _ := os.UserHomeDir() // Git prefers HOME on Windows too.
	config := filepath.Join(cmp.Or(os.Getenv("HOME"), home), ".config")
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), config), "git", "ignore")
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
	users := filepath.Clean(userExcludeFile(ctx, root))
	// Each has four fields: the source, the line's number, the line and the path.
	for fields := range slices.Chunk(strings.Split(out, "\x00"), 4) {
		// Git gives a list's real path, which may be outside the root.
		if strings.HasSuffix(fields[0], "/info/exclude") || filepath.Clean(fields[0]) == users {
			fields[0] = ExcludeFile
		}
		if len(fields) == 4 && chosen(fields[0], fields[2]) {
			ignored = append(ignored, fields[3])
		}
	}
	return ignored, err
}
