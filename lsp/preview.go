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

// A previewAnswer has each file as applying a candidate would leave it or, on a conflict, as the candidate has it.
type previewAnswer struct {
	Run      int64            `json:"run"`
	Conflict bool             `json:"conflict"`
	Diff     string           `json:"diff"`
	Files    []fileDiffAnswer `json:"files"`
}

// preview also shows the diff to an editor with no plugin, as a file of that name.
func (v onView) preview(candidate runner.Candidate, name string) (previewAnswer, error) {
	answer := previewAnswer{Run: candidate.Run, Files: []fileDiffAnswer{}}
	diffs, err := v.runner.Preview(candidate, v)
	if err != nil {
		return answer, err
	}
	for i := range diffs {
		d := &diffs[i]
		d.Before.Content, d.After.Content = text.Clean(d.Before.Content), text.Clean(d.After.Content)
		answer.Files = append(answer.Files, fileDiffAnswer{v.describe(d.File, d.Change), d.Before.Content, d.After.Content, d.Conflict})
		answer.Conflict = answer.Conflict || d.Conflict
	}
	if answer.Diff = runner.Patch(diffs); !v.editor.plugin {
		_, err = v.scratch(name, answer.Diff)
	}
	return answer, err
}

// preview adds what concerns the document itself.
func (s *server) preview(c call, args candidateArguments) (any, error) {
	now, candidate, err := s.candidate(c.document, args)
	if err != nil {
		return nil, err
	}
	view, own := onView{s.buffersOf(c.document)}, c.document.file.Path
	shown, err := view.preview(candidate, fmt.Sprintf("%s.run-%d.%d.diff", path.Base(own), candidate.Run, candidate.Iteration))
	if err != nil {
		return nil, err
	}
	after, changes := text.Clean(now.text), []fileDiffAnswer{}
	for _, d := range candidate.Diffs() {
		changes = append(changes, fileDiffAnswer{view.describe(d.File, d.Change), d.Before.Content, d.After.Content, false})
	}
	for _, d := range shown.Files {
		if d.File == own {
			after = d.After
		}
	}
	original, proposed := candidate.Original, candidate.Text
	if candidate.File.Abs() != c.document.file.Abs() {
		original, proposed = candidate.OthersBefore[own].Content, candidate.Others[own].Content
	}
	return fields{
		"run": candidate.Run, "iteration": candidate.Iteration, "conflict": shown.Conflict, "files": shown.Files, "changes": changes,
		"text": after, "diff": shown.Diff, "original": original, "candidate": proposed,
	}, nil
}
