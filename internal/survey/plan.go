package survey

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// A target is a file, with a cell for each criterion that applies to it.
type target struct {
	path  string
	objs  []objectives.Objective
	cells []cell
	// skipped says why the file was not evaluated.
	skipped string
	// withheld means that it was kept from the judge.
	withheld bool
}

// A cell is one criterion on one file. One goroutine at a time fills it.
type cell struct {
	objective *objectives.Objective
	criterion *objectives.Criterion
	Result
}

func (c *cell) set(verdict objectives.Verdict, reason string) { c.Verdict, c.Reason = verdict, reason }

func newTarget(file string, inScope []objectives.Objective) *target {
	t := &target{path: file}
	for i := range inScope {
		o := &inScope[i]
		if !o.Matches(file) {
			continue
		}
		t.objs = append(t.objs, *o)
		for j := range o.Criteria {
			if c := &o.Criteria[j]; c.Kind != objectives.Improve {
				t.cells = append(t.cells, cell{objective: o, criterion: c})
			}
		}
	}
	return t
}

// plan chooses the targets, and has their commands approved.
func (s *survey) plan(ctx context.Context) error {
	files, err := workspace.Files(ctx, s.Root, s.Paths)
	s.goals = workspace.File{Root: s.Root}.FS()
	if err == nil && s.GoalsFrom != "" {
		s.goals, err = workspace.AtRef(ctx, s.Root, s.GoalsFrom)
	}
	// Ahead of a branch's first commit, which is where a pre-commit hook starts, everything is new.
	if err == nil && s.Since != "" && (s.Since != "HEAD" || !workspace.Unborn(ctx, s.Root)) {
		s.base, err = openBase(ctx, s.Root, s.Since)
	}
	if err != nil {
		return err
	}
	s.warnOfUnlisted(files)
	s.scope(".")
	var used []objectives.Objective
	seen := map[string]bool{}
	for _, file := range files {
		// An unchanged file's scope is read too, for its mistakes.
		inScope := s.scope(path.Dir(file))
		if s.base != nil && !s.base.changed(file) {
			continue
		}
		t := newTarget(file, inScope)
		if len(t.cells) == 0 || !s.Shard.holds(t) {
			continue
		}
		s.targets = append(s.targets, t)
		for _, o := range t.objs {
			if !seen[o.Path] {
				o.Fix = nil // A survey runs no fixer, so none needs approval.
				seen[o.Path], used = true, append(used, o)
			}
		}
	}
	s.report.Objectives = used
	return s.Approve(used)
}

// warnOfUnlisted names each path that was asked for and holds none of the sorted files, lest it seem to have passed.
func (s *survey) warnOfUnlisted(files []string) {
	for _, asked := range s.Paths {
		name, inside := workspace.Relative(s.Root, asked)
		_, isFile := slices.BinarySearch(files, name)
		next, _ := slices.BinarySearch(files, name+"/")
		if isFolder := next < len(files) && strings.HasPrefix(files[next], name+"/"); inside && name != "." && !isFile && !isFolder {
			s.note(&s.report.Warnings, name+" was not checked: it is ignored by git, in a submodule, or an empty folder.")
		}
	}
}

// scope gives a folder's objectives, and notes their mistakes. Its callers take turns.
func (s *survey) scope(dir string) []objectives.Objective {
	objs, known := s.scopes[dir]
	if known {
		return objs
	}
	if _, err := fs.Stat(s.goals, path.Join(dir, ".goals")); dir != "." && errors.Is(err, fs.ErrNotExist) {
		objs = s.scope(path.Dir(dir))
	} else {
		var mistakes objectives.Mistakes
		objs, mistakes = s.catalog.InScope(s.goals, dir)
		for _, m := range mistakes {
			if !slices.Contains(s.report.Mistakes, m) {
				s.report.Mistakes = append(s.report.Mistakes, m)
			}
		}
	}
	s.scopes[dir] = objs
	return objs
}

// answersFor reports whether a check of that file, in whichever shard, would hold it to the objective.
func (s *survey) answersFor(file string, o *objectives.Objective) bool {
	if !o.Matches(file) || s.base != nil && !s.base.changed(file) {
		return false
	}
	all, _ := s.listed() // With no list, no file answers.
	_, listed := slices.BinarySearch(all, file)
	if _, err := (workspace.File{Root: s.Root, Path: file}).Read(); err != nil || !listed {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.scope(path.Dir(file)), func(nearest objectives.Objective) bool { return nearest.Path == o.Path })
}
