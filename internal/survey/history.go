package survey

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/evaluate"
	"goal-lsp/objectives"
)

// A history runs one job's command on the tree of the base.
type history struct {
	*survey
	// runs are by invocation, which differs from the job's own for a file that has moved.
	runs map[string]*evaluate.Shared
}

// result gives what the command said at the base, with its findings under today's paths, or nil if there was nothing to run it on.
func (h history) result(ctx context.Context, u *use) (*objectives.Result, error) {
	invocations, files := h.invocations(u)
	if len(invocations) == 0 {
		return nil, nil
	}
	rewind, err := h.base.rewind()
	if err != nil {
		return nil, err
	}
	var was *objectives.Result
	for _, key := range invocations {
		if h.runs[key] == nil {
			h.runs[key] = &evaluate.Shared{Root: h.Root, Shadow: h.Shadow, Rewind: rewind}
		}
		h.runs[key].Files = files[key]
		r, err := h.runs[key].Decide(ctx, *u.objective, *u.criterion)
		if err != nil {
			return nil, err
		}
		h.followRenames(r.Findings, files[key])
		if was == nil {
			was = &r
			continue
		}
		// A file that moved in from another folder brings its own findings, and no others.
		for _, f := range r.Findings {
			if _, moved := slices.BinarySearch(u.files, f.File); moved {
				was.Findings = append(was.Findings, f)
			}
		}
	}
	return was, nil
}

// invocations groups the files by what ran for them at the base. Today's invocation, if it is among them, comes first.
func (h history) invocations(u *use) (order []string, files map[string][]string) {
	o, c := *u.objective, *u.criterion
	today := evaluate.Invocation(o, c, u.files[0])
	files = map[string][]string{}
	add := func(file string) {
		key := evaluate.Invocation(o, c, file)
		switch {
		case files[key] != nil:
		case key == today:
			order = slices.Insert(order, 0, key)
		default:
			order = append(order, key)
		}
		files[key] = append(files[key], file)
	}
	if !h.existed(o.Dir()) {
		return nil, nil
	}
	for _, file := range u.files {
		origin := h.base.origins[file]
		if origin != "" {
			add(origin)
		}
		// A newcomer is not to blame for what already failed in its folder, or in the repository.
		perFolder := strings.Contains(c.Text, "GOAL_DIR")
		if origin != file && !runsPerFile(c.Text) && (!perFolder || h.existed(path.Dir(file))) {
			add(file)
		}
	}
	return order, files
}

func (h history) existed(dir string) bool {
	info, err := fs.Stat(h.base.tree, dir)
	return err == nil && info.IsDir()
}

// followRenames rewrites the paths in findings. A test's name may hold the path of its file, which is then likely
// to be where it failed or, for a command on one file, that file.
func (h history) followRenames(all []objectives.Finding, files []string) {
	for i, f := range all {
		for _, old := range slices.Compact([]string{f.File, files[0]}) {
			if renamed := h.base.renamed[old]; renamed != "" {
				all[i].Key = strings.Replace(all[i].Key, old, renamed, 1)
			}
		}
		all[i].File = cmp.Or(h.base.renamed[f.File], f.File)
	}
}
