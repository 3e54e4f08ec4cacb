package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// Shared is a personal objective as a team objective.
type Shared struct {
	// File is the objective's file, to commit.
	File      workspace.File
	Objective objectives.Objective
	// Count is the number of files that it covers, and Sample has the first few.
	Count  int
	Sample []string
	// NameError and FilesError say why it cannot be shared under that name, or for those files.
	NameError, FilesError error
}

const sampleFiles = 5

var (
	objectiveName = lazyregexp.New(`^[\pL\pN][\pL\pN._-]{0,63}$`)
	yamlEnding    = lazyregexp.New(`(?i)\.ya?ml$`)
)

// PlanShare works out what [Runner.Share] would write, and writes nothing.
func (r *Runner) PlanShare(file workspace.File, raw, name string, globs []string) (Shared, error) {
	stored, err := r.requirePersonal(file, raw)
	if err != nil {
		return Shared{}, err
	}
	name = yamlEnding.ReplaceAllString(strings.TrimSpace(name), "")
	s := Shared{Objective: stored.Objective.Shared(name, file.Path), Sample: []string{}, NameError: r.checkName(file, name)}
	s.File = workspace.File{Root: file.Root, Path: s.Objective.Path}
	if len(globs) == 0 {
		s.Count, s.Sample = 1, []string{file.Path}
		return s, nil
	}
	s.Objective.Files = globs
	// The globs are checked under a name that is known to be good.
	scope, err := objectives.Parse(".goals/shared.yaml", s.Objective.YAML())
	if mistakes, ok := errors.AsType[objectives.Mistakes](err); ok {
		s.FilesError = errors.New(mistakes[0].Message)
		return s, nil
	}
	files, err := workspace.Files(context.Background(), file.Root, nil)
	files = slices.DeleteFunc(files, func(name string) bool { return !scope.Matches(name) })
	if s.Count, s.Sample = len(files), append(s.Sample, files[:min(len(files), sampleFiles)]...); s.Count == 0 {
		s.FilesError = fmt.Errorf("no file matches %s: write the glob from the project's root", strings.Join(globs, ", "))
	}
	return s, err
}

func (r *Runner) checkName(file workspace.File, name string) error {
	if !objectiveName.MatchString(name) || name == objectives.Personal {
		return fmt.Errorf("%q cannot name a team objective: use letters, digits, dots and dashes, and not %q", name, objectives.Personal)
	}
	// A nearer objective of that name would hide the new one.
	inScope, _ := r.catalog.InScope(file.FS(), path.Dir(file.Path))
	if at := slices.Index(names(inScope), name); at >= 0 {
		return nameTaken(inScope[at].Path)
	}
	return checkFree(file.Root, path.Join(".goals", name))
}

func checkFree(root, stem string) error {
	for _, ext := range []string{".yaml", ".yml"} {
		if _, err := os.Lstat(workspace.File{Root: root, Path: stem + ext}.Abs()); err == nil {
			return nameTaken(stem + ext)
		}
	}
	return nil
}

// Share turns the file's personal objective into a team objective for the globs or, with none, for that file alone.
func (r *Runner) Share(file workspace.File, raw, name string, globs []string) (Shared, error) {
	s, err := r.PlanShare(file, raw, name, globs)
	if err = cmp.Or(err, s.NameError, s.FilesError); err != nil {
		return s, err
	}
	if _, err := r.Publish(file.Root, s.Objective); err != nil {
		return s, err
	}
	return s, r.store.ClearPersonal(file.Abs())
}

// Publish writes a new team objective of the user's own making, which approves its commands. It never overwrites one.
func (r *Runner) Publish(root string, o objectives.Objective) (workspace.File, error) {
	file := workspace.File{Root: root, Path: o.Path}
	if err := checkFree(root, path.Join(path.Dir(o.Path), o.Name)); err != nil {
		return file, err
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
