package lsp

import (
	"fmt"
	"path"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
)

// A fileAnswer is one file of a change.
type fileAnswer struct {
	File   string `json:"file"`
	URI    string `json:"uri"`
	Change string `json:"change"`
}

type fileDiffAnswer struct {
	fileAnswer
	Before   string `json:"before"`
	After    string `json:"after"`
	Conflict bool   `json:"conflict"`
}

func (b *buffers) describe(file, change string) fileAnswer {
	return fileAnswer{file, string(b.snapshot(b.documentAt(file)).uri), change}
}

// onView is the editor's files for a preview, which can show even those that are not safe to edit.
type onView struct{ *buffers }

func (v onView) Read(file string) (tree.File, error) {
	d := v.documentAt(file)
	now, err := v.read(d)
	if v.isGone(d, now) {
		return tree.File{Deleted: true}, nil
	}
	return tree.File{Content: now.text}, err
}

// preview answers with each file as applying the candidate would leave it or, on a conflict, as the candidate has it.
// An editor with no plugin is shown the diff as a file.
func (s *server) preview(c call, args candidateArguments) (any, error) {
	now, candidate, err := s.candidate(c.document, args)
	if err != nil {
		return nil, err
	}
	view, own := onView{s.buffersOf(c.document)}, c.document.file.Path
	diffs, err := s.runner.Preview(candidate, view)
	if err != nil {
		return nil, err
	}
	after, conflict, files, changes := text.Clean(now.text), false, []fileDiffAnswer{}, []fileDiffAnswer{}
	for _, d := range candidate.Diffs() {
		changes = append(changes, fileDiffAnswer{view.describe(d.File, d.Change), d.Before.Content, d.After.Content, false})
	}
	for i := range diffs {
		d := &diffs[i]
		d.Before.Content, d.After.Content = text.Clean(d.Before.Content), text.Clean(d.After.Content)
		files = append(files, fileDiffAnswer{view.describe(d.File, d.Change), d.Before.Content, d.After.Content, d.Conflict})
		conflict = conflict || d.Conflict
		if d.File == own {
			after = d.After.Content
		}
	}
	diff := runner.Patch(diffs)
	if !s.editor.plugin {
		name := fmt.Sprintf("%s.run-%d.%d.diff", path.Base(own), candidate.Run, candidate.Iteration)
		if _, err := s.scratch(name, diff); err != nil {
			return nil, err
		}
	}
	original, proposed := candidate.Original, candidate.Text
	if candidate.File.Abs() != c.document.file.Abs() {
		original, proposed = candidate.OthersBefore[own].Content, candidate.Others[own].Content
	}
	return fields{
		"run": candidate.Run, "iteration": candidate.Iteration, "conflict": conflict, "files": files, "changes": changes,
		"text": after, "diff": diff, "original": original, "candidate": proposed,
	}, nil
}
