package lsp

import (
	"slices"
	"time"

	"goal-lsp/internal/check"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

// shareVerdicts gives every open file its part of what a team's shared commands just said for one of them.
// It does so only while the project is as those commands saw it, and returns the documents to publish.
func (s *server) shareVerdicts(from *document, clean string, objs []objectives.Objective, seen runner.Evaluation) (changed []*document) {
	shared := sharedResults(from, objs, seen.Results)
	if len(shared) == 0 || s.projectText(from) != clean {
		return nil
	}
	root := from.file.Root
	snapshot, err := s.runner.Snapshot(s.working, root, time.Now())
	if err != nil || snapshot.Around(from.file.Path) != seen.Snapshot {
		return nil
	}
	engine := s.runner.Engine(root)
	for _, d := range s.allDocuments() {
		if now := s.snapshot(d); d == from || d.file.Root != root || !now.open || now.run() != nil {
			continue
		}
		part := runner.Evaluation{Snapshot: snapshot.Around(d.file.Path)}
		for _, result := range shared {
			q := result.Question
			if q.File = d.file.Path; engine.Covers(q.Objective, q.File) && q.Invocation() == result.Invocation() {
				part.Results = append(part.Results, result.of(q.File))
			}
		}
		if len(part.Results) > 0 {
			changed = append(changed, s.replaceVerdicts(d, s.verdicts(d, s.projectText(d), objs, part))...)
		}
	}
	return changed
}

// A sharedResult is a shared command's result, which can be had for any of its files.
type sharedResult struct {
	check.Question
	of func(file string) objectives.Result
}

func sharedResults(from *document, objs []objectives.Objective, results []objectives.Result) (all []sharedResult) {
	for _, q := range check.Questions(objs, from.file.Path) {
		i := slices.IndexFunc(results, func(r objectives.Result) bool { return r.ID == q.Criterion.ID })
		// A run also marks a pass as blind where only its own file is not read.
		if i >= 0 && q.IsShared() && results[i].Evidence != nil && !results[i].Blind {
			whole := check.Whole(results[i], from.file.Path)
			whole.Guard = false
			all = append(all, sharedResult{q, check.Divide(whole)})
		}
	}
	return all
}

// projectText is the clean text that a command finds for the document: its buffer if that is edited, and otherwise its file.
func (s *server) projectText(d *document) string {
	now := s.snapshot(d)
	if onDisk, err := d.file.Read(); err == nil && !now.isEdited() && !matchesDisk(now.text, onDisk) {
		return text.Clean(onDisk)
	}
	return text.Clean(now.text)
}
