package survey

import (
	"context"
	"io/fs"
	"path"
	"slices"

	"goal-lsp/internal/check"
	"goal-lsp/internal/evidence"
	"goal-lsp/objectives"
)

// atBase gives what a use's command said at the base, or nil if there was nothing to run it on.
func (s *survey) atBase(ctx context.Context, u *use, past func() (*check.Trial, error)) (*objectives.Result, error) {
	var was *objectives.Result
	for _, q := range s.askedAtBase(u) {
		trial, err := past()
		if err != nil {
			return nil, err
		}
		r, err := trial.Run(ctx, q)
		if err != nil {
			return nil, err
		}
		if was == nil {
			// What a file had before it moved into the objective's scope is new there.
			was = new(withFindings(r, findingsWhere(r, func(file string) bool {
				later, moved := s.base.renamed[file]
				return !moved || s.origin(u.Objective, later) != "" || !s.Engine.Covers(u.Objective, later)
			})))
			continue
		}
		// A file that moved in from another folder brings its own findings, and no others.
		*was = withFindings(*was, append(was.Evidence.Findings, findingsWhere(r, func(file string) bool {
			_, moved := slices.BinarySearch(u.files, s.base.renamed[file])
			return moved
		})...))
	}
	return was, nil
}

func findingsWhere(r objectives.Result, wanted func(file string) bool) []evidence.Finding {
	return slices.DeleteFunc(slices.Clone(r.Evidence.Findings), func(f evidence.Finding) bool { return !wanted(f.File) })
}

// askedAtBase lists one question for each invocation that ran for the use's files at the base. Today's, if it is among them, comes first.
func (s *survey) askedAtBase(u *use) (all []check.Question) {
	if !s.existed(u.Objective.Dir()) {
		return nil
	}
	seen := map[string]bool{}
	add := func(file string) {
		q := u.Question
		q.File = file
		switch key := q.Invocation(); {
		case seen[key]:
		case key == u.Invocation():
			seen[key], all = true, slices.Insert(all, 0, q)
		default:
			seen[key], all = true, append(all, q)
		}
	}
	script := u.Criterion.Text
	for _, file := range u.files {
		origin := s.origin(u.Objective, file)
		if origin != "" {
			add(origin)
		}
		// A newcomer is not to blame for what already failed in its folder, or in the repository.
		if origin != file && !check.RunsPerFile(script) && (!check.RunsPerFolder(script) || s.existed(path.Dir(file))) {
			add(file)
		}
	}
	return all
}

func (s *survey) existed(dir string) bool { return isFolder(s.base.then, dir) }

func isFolder(fsys fs.FS, dir string) bool {
	info, err := fs.Stat(fsys, dir)
	return err == nil && info.IsDir()
}
