package survey

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/check"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// A target is a file, with a cell for each criterion that applies to it.
type target struct {
	path  string
	objs  []objectives.Objective
	cells []cell
	// deleted marks a file that is gone, for which only shared commands run.
	deleted bool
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

func (c *cell) question(file string) check.Question {
	return check.Question{Objective: c.objective, Criterion: c.criterion, File: file}
}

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
	if err == nil && s.Staged {
		files, err = s.openIndex(ctx)
	}
	if err == nil && s.GoalsFrom != "" {
		s.Engine.Goals, err = workspace.AtRef(ctx, s.Root, s.GoalsFrom)
	}
	if s.Recorded != nil {
		s.Engine.Goals = s.Recorded.Then
	}
	// Ahead of a branch's first commit, which is where a pre-commit hook starts, everything is new.
	if err == nil && s.Since != "" && (s.Since != "HEAD" || !workspace.Unborn(ctx, s.Root)) {
		s.base, err = s.openBase(ctx)
	}
	if err != nil {
		return err
	}
	s.warnOfUnlisted(files)
	s.scope(".")
	var all []*target
	for _, file := range files {
		// An unchanged file's scope is read too, for its mistakes.
		if inScope := s.scope(path.Dir(file)); s.base == nil || s.base.changed(file) {
			all = append(all, newTarget(file, s.withPersonal(file, inScope)))
		}
	}
	all = append(all, s.deletions(all)...)
	s.targets = s.inShard(all)
	slices.SortFunc(s.targets, func(a, b *target) int { return strings.Compare(a.path, b.path) })
	seen := map[string]bool{}
	for _, t := range s.targets {
		for _, o := range t.objs {
			if !seen[o.Path] {
				o.Fix = nil // A survey runs no fixer, so none needs approval.
				seen[o.Path], s.report.Objectives = true, append(s.report.Objectives, o)
			}
		}
	}
	return s.Approve(s.report.Objectives)
}

// inShard returns the shard's targets, with the criteria that are wanted.
func (s *survey) inShard(all []*target) []*target {
	s.report.Elsewhere = map[string]bool{}
	return slices.DeleteFunc(all, func(t *target) bool {
		isHeld := s.Shard.holds(t)
		for _, o := range t.objs {
			if _, known := s.report.Elsewhere[o.Path]; !known {
				s.report.Elsewhere[o.Path] = !isHeld
			}
		}
		if s.Wants != nil {
			t.keep(s.Wants)
		}
		return len(t.cells) == 0 || !isHeld
	})
}

func (t *target) keep(wanted func(objectives.Objective, objectives.Criterion) bool) {
	t.cells = slices.DeleteFunc(t.cells, func(c cell) bool { return !wanted(*c.objective, *c.criterion) })
	for i, o := range t.objs {
		t.objs[i].Criteria = slices.DeleteFunc(slices.Clone(o.Criteria), func(c objectives.Criterion) bool { return !wanted(o, c) })
	}
	t.objs = slices.DeleteFunc(t.objs, func(o objectives.Objective) bool { return len(o.Criteria) == 0 })
}

// deletions makes a target of each file that is gone, with those of its shared commands that no other target runs.
func (s *survey) deletions(others []*target) (all []*target) {
	if s.base == nil || len(s.base.gone) == 0 {
		return nil
	}
	runs := map[string]bool{}
	isFirst := func(c cell, file string) bool {
		key := c.objective.Path + c.criterion.ID + c.question(file).Invocation()
		defer func() { runs[key] = true }()
		return !runs[key]
	}
	for _, t := range others {
		for _, c := range t.cells {
			isFirst(c, t.path)
		}
	}
	for _, file := range slices.DeleteFunc(slices.Clone(s.base.gone), func(file string) bool { return !s.wasAsked(file) }) {
		t := newTarget(file, s.scope(path.Dir(file)))
		t.deleted, t.cells = true, slices.DeleteFunc(t.cells, func(c cell) bool {
			script := c.criterion.Text
			lacksFolder := check.RunsPerFolder(script) && !isFolder(s.base.now, path.Dir(file)) || !isFolder(s.base.now, c.objective.Dir())
			return !c.criterion.Kind.IsCommand() || check.IsPerFile(*c.criterion) || lacksFolder || !isFirst(c, file)
		})
		all = append(all, t)
	}
	return all
}

// wasAsked reports whether the file lies under one of the request's paths.
func (s *survey) wasAsked(file string) bool {
	return len(s.Paths) == 0 || slices.ContainsFunc(s.Paths, func(asked string) bool {
		name, _ := workspace.Relative(s.Root, asked)
		return name == "." || name == file || strings.HasPrefix(file, name+"/")
	})
}

// warnOfUnlisted names each path that was asked for and holds none of the sorted files, lest it seem to have passed.
func (s *survey) warnOfUnlisted(files []string) {
	why := "it is ignored by git, in a submodule, or an empty folder."
	if s.Staged {
		why = "it is not in git's index."
	}
	for _, asked := range s.Paths {
		name, inside := workspace.Relative(s.Root, asked)
		_, isFile := slices.BinarySearch(files, name)
		next, _ := slices.BinarySearch(files, name+"/")
		if isFolder := next < len(files) && strings.HasPrefix(files[next], name+"/"); inside && name != "." && !isFile && !isFolder {
			s.note(&s.report.Warnings, name+" was not checked: "+why)
		}
	}
}

// scope gives a folder's objectives, and notes their mistakes and warnings.
func (s *survey) scope(dir string) []objectives.Objective {
	objs, known := s.scopes[dir]
	if known {
		return objs
	}
	if _, err := fs.Stat(s.Engine.Goals, path.Join(dir, ".goals")); dir != "." && errors.Is(err, fs.ErrNotExist) {
		objs = s.scope(path.Dir(dir))
	} else {
		var mistakes objectives.Mistakes
		objs, mistakes = s.Engine.Catalog.InScope(s.Engine.Goals, dir)
		s.report.Mistakes = s.report.Mistakes.And(mistakes)
		s.report.ObjectiveWarnings = s.report.ObjectiveWarnings.And(s.Engine.Catalog.Warnings(s.Engine.Goals, dir))
	}
	s.scopes[dir] = objs
	return objs
}
