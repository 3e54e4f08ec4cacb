package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// Team returns the team objectives that apply to the file, and the mistakes in any objective file in its scope.
// For a whole project they are those at its root that only run commands which need no file.
func (r *Runner) Team(file workspace.File) ([]objectives.Objective, objectives.Mistakes) {
	if isWhole(file) {
		objs, mistakes := r.catalog.InScope(file.FS(), ".")
		return slices.DeleteFunc(objs, func(o objectives.Objective) bool { return isJudged(o) || needsFile(o) != "" }), mistakes
	}
	return r.catalog.For(file.FS(), file.Path)
}

// Warnings lists what the objective files in scope in a folder can hardly mean, and the files there that are passed over.
func (r *Runner) Warnings(root, dir string) objectives.Mistakes {
	return r.catalog.Warnings(workspace.File{Root: root}.FS(), dir)
}

// RootObjectives returns the team objectives of every .goals folder under the root that git does not ignore.
func (r *Runner) RootObjectives(ctx context.Context, root string) ([]objectives.Objective, objectives.Mistakes, error) {
	files, err := workspace.Files(ctx, root, nil)
	all, mistakes := r.objectivesAmong(root, files)
	return all, mistakes, err
}

// objectivesAmong returns the team objectives of the root's own .goals folder, and of each that holds one of the files.
func (r *Runner) objectivesAmong(root string, files []string) ([]objectives.Objective, objectives.Mistakes) {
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
		mistakes = mistakes.And(wrong)
	}
	return all, mistakes
}

// requireNamed refuses objectives that cannot be read, and names that none of them has.
func requireNamed(all []objectives.Objective, mistakes objectives.Mistakes, pursue []string) error {
	known := slices.Compact(slices.Sorted(slices.Values(names(all))))
	switch {
	case len(mistakes) > 0:
		return mistakes
	case len(known) == 0:
		return errors.New("there is no team objective to pursue: add one under .goals/, as `goal-lsp init` does")
	}
	for _, name := range pursue {
		if !slices.Contains(known, name) {
			return fmt.Errorf("there is no objective named %q: choose from %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

// GoalsStamp changes whenever a team objective that is in scope for one of the files does. It reads no objective.
func GoalsStamp(files []workspace.File) string {
	var stamp strings.Builder
	seen := map[string]bool{}
	for _, file := range files {
		for dir := path.Dir(file.Path); ; dir = path.Dir(dir) {
			folder := filepath.Join(file.Root, dir, ".goals")
			if seen[folder] {
				break
			}
			seen[folder] = true
			entries, _ := os.ReadDir(folder) // Most folders have no .goals.
			for _, entry := range entries {
				if info, err := os.Stat(filepath.Join(folder, entry.Name())); err == nil {
					fmt.Fprintln(&stamp, folder, entry.Name(), info.Size(), info.Mode(), info.ModTime().UnixNano())
				}
			}
		}
	}
	return stamp.String()
}
