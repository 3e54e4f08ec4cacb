package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"goal-lsp/internal/text"
)

const maxGitErrorRunes = 300

// A repository runs the git program in a work tree.
type repository struct {
	root string
	// env is added to the environment of each command, and stdin is fed to it.
	env   []string
	stdin string
	// globs is for a command that refuses to take its paths literally.
	globs bool
}

func (r repository) git(ctx context.Context, args ...string) (string, error) {
	options := []string{"-c", "core.fsmonitor=false"}
	if !r.globs {
		options = append(options, "--literal-pathspecs")
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr = r.root, strings.NewReader(r.stdin), &stderr
	cmd.Env = append(cmd.Environ(), r.env...)
	out, err := cmd.Output()
	switch {
	case err == nil:
		return string(out), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("git is not on the PATH; install it")
	case stderr.Len() > 0:
		return "", fmt.Errorf("git %s: %s", args[0], text.OneLine(stderr.String(), maxGitErrorRunes))
	}
	return "", fmt.Errorf("git %s: %w", args[0], err)
}

// records runs a command whose output is separated by NULs.
func (r repository) records(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.git(ctx, args...)
	return slices.DeleteFunc(strings.Split(out, "\x00"), func(record string) bool { return record == "" }), err
}

// commit resolves a ref to a hash, which later commands cannot mistake for a flag.
func (r repository) commit(ctx context.Context, ref string) (string, error) {
	if !isWorkTree(r.root) {
		return "", fmt.Errorf("%s is not a git repository, so it has no %q; run this inside one", r.root, ref)
	}
	out, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if foundNothing(err) || strings.HasPrefix(out, "^") {
		return "", r.explain(ctx, fmt.Sprintf("git knows no commit %q", ref), "check the name, or fetch it")
	}
	return strings.TrimSpace(out), err
}

// foundNothing tells a silent exit, by which git answers "none", from a failure that it explains.
func foundNothing(err error) bool {
	_, ok := errors.AsType[*exec.ExitError](err)
	return ok
}

// explain words an error about missing history, of which a shallow clone is the usual cause.
func (r repository) explain(ctx context.Context, problem, advice string) error {
	if out, _ := r.git(ctx, "rev-parse", "--is-shallow-repository"); strings.TrimSpace(out) == "true" {
		return fmt.Errorf("%s in this shallow clone; run `git fetch --unshallow` and fetch the branch (in GitHub Actions, check out with fetch-depth: 0)", problem)
	}
	return fmt.Errorf("%s; %s", problem, advice)
}

// Files lists the regular files that git does not ignore, tracked or not, at or under the paths: root-relative and
// sorted. A path is absolute or relative to the root; none means the whole root. Outside git, it walks the
// folders and skips those of dependencies.
func Files(ctx context.Context, root string, paths []string) ([]string, error) {
	root = canonical(root)
	starts, err := startingPoints(root, paths)
	if err != nil {
		return nil, err
	}
	var files []string
	if isWorkTree(root) {
		files, err = repository{root: root}.records(ctx, append([]string{"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}, starts...)...)
	} else {
		files, err = walk(ctx, root, starts)
	}
	if err != nil {
		return nil, err
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return !isRegular(root, file) }), nil
}

func startingPoints(root string, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return []string{"."}, nil
	}
	starts := make([]string, len(paths))
	for i, given := range paths {
		if _, err := os.Stat(fromRoot(root, given)); err != nil {
			return nil, fmt.Errorf("%s: %w; check the path", given, cause(err))
		}
		start, ok := Relative(root, given)
		if !ok {
			return nil, fmt.Errorf("%s is outside %s; name paths of one project at a time", given, root)
		}
		starts[i] = start
	}
	return starts, nil
}

// Relative gives a path, absolute or relative to the root, as [Files] lists it, and reports whether it is in the root.
func Relative(root, given string) (string, bool) {
	return below(canonical(root), canonical(fromRoot(root, given)))
}

func fromRoot(root, given string) string {
	if filepath.IsAbs(given) {
		return given
	}
	return filepath.Join(root, given)
}

func walk(ctx context.Context, root string, starts []string) ([]string, error) {
	var files []string
	for _, start := range starts {
		err := fs.WalkDir(ownFS{rootFS(root)}, start, func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				return fmt.Errorf("%s: %w; mend it, or name other paths", name, cause(err))
			}
			if !entry.IsDir() {
				files = append(files, name)
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// isRegular is false for a link, so that no file is listed twice.
func isRegular(root, file string) bool {
	info, err := os.Lstat(filepath.Join(root, file))
	return err == nil && info.Mode().IsRegular()
}
