package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// Team returns the team objectives that apply to the file, and the mistakes in any objective file in its scope.
func (r *Runner) Team(file workspace.File) ([]objectives.Objective, objectives.Mistakes) {
	return r.catalog.For(file.FS(), file.Path)
}

// RootObjectives returns the team objectives of every .goals folder under the root that git does not ignore.
func (r *Runner) RootObjectives(ctx context.Context, root string) ([]objectives.Objective, objectives.Mistakes, error) {
	files, err := workspace.Files(ctx, root, nil)
	dirs := []string{"."}
	for _, file := range files {
		if folder := path.Dir(file); path.Base(folder) == ".goals" && !slices.Contains(dirs, path.Dir(folder)) {
			dirs = append(dirs, path.Dir(folder))
		}
	}
	var all []objectives.Objective
	var mistakes objectives.Mistakes
	for _, dir := range dirs {
		objs, wrong := r.catalog.InScope(workspace.File{Root: root}.FS(), dir)
		all = append(all, slices.DeleteFunc(objs, func(o objectives.Objective) bool { return o.Dir() != dir })...)
		mistakes = append(mistakes, slices.DeleteFunc(wrong, func(m objectives.Mistake) bool { return slices.Contains(mistakes, m) })...)
	}
	return all, mistakes, err
}

var objectiveName = lazyregexp.New(`^[\pL\pN][\pL\pN._-]{0,63}$`)

// Share turns the file's personal objective into a team objective, and returns the file to commit.
func (r *Runner) Share(file workspace.File, raw, name string) (workspace.File, error) {
	if !objectiveName.MatchString(name) || name == objectives.Personal {
		return workspace.File{}, fmt.Errorf("%q cannot name a team objective: use letters, digits, dots and dashes, and not %q", name, objectives.Personal)
	}
	stored, err := r.requirePersonal(file, raw)
	if err != nil {
		return workspace.File{}, err
	}
	inScope, _ := r.catalog.InScope(file.FS(), path.Dir(file.Path))
	if at := slices.Index(names(inScope), name); at >= 0 {
		// A nearer objective of that name would hide the new one.
		return workspace.File{}, nameTaken(inScope[at].Path)
	}
	shared, err := r.Publish(file.Root, stored.Objective.Shared(name, file.Path))
	if err != nil {
		return shared, err
	}
	return shared, r.store.ClearPersonal(file.Abs())
}

// Publish writes a new team objective of the user's own making, which approves its commands. It never overwrites one.
func (r *Runner) Publish(root string, o objectives.Objective) (workspace.File, error) {
	file := workspace.File{Root: root, Path: o.Path}
	for _, ext := range []string{".yaml", ".yml"} {
		twin := workspace.File{Root: root, Path: path.Join(path.Dir(o.Path), o.Name+ext)}
		if _, err := os.Lstat(twin.Abs()); err == nil {
			return file, nameTaken(twin.Path)
		}
	}
	if err := r.Approve(root, commandsOf([]objectives.Objective{o})); err != nil {
		return file, err
	}
	if err := create(file, o.YAML()); err != nil {
		return file, fmt.Errorf("%s cannot be written (%w): check that .goals is a folder of the project that you can write to", o.Path, err)
	}
	return file, nil
}

// ErrNameTaken means that a team objective of that name exists.
var ErrNameTaken = errors.New("already exists")

func nameTaken(file string) error {
	return fmt.Errorf("%s %w: edit it, or choose another name", file, ErrNameTaken)
}

// create writes a file that does not exist. It goes through the root, so that no link leads it out of the repository.
func create(file workspace.File, content []byte) error {
	root, err := os.OpenRoot(file.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(file.Path), 0o777); err != nil {
		return err
	}
	out, err := root.OpenFile(file.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = out.Write(content)
	if err = cmp.Or(err, out.Close()); err != nil {
		_ = root.Remove(file.Path) // Half an objective would stop every run.
	}
	return err
}
