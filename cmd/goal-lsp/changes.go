package main

import (
	"path/filepath"

	"goal-lsp/agent"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/words"
	"goal-lsp/internal/workspace"
)

func changesIn(diffs []runner.FileDiff) []agent.FileChange {
	changes := []agent.FileChange{}
	for _, d := range diffs {
		changes = append(changes, agent.FileChange{File: d.File, Change: d.Change})
	}
	return changes
}

// typedChanges names changed files as the user would from the working folder.
func typedChanges(root string, changes []agent.FileChange) string {
	var named []agent.FileChange
	for _, c := range changes {
		c.File = filepath.ToSlash(typed(workspace.File{Root: root, Path: c.File}))
		named = append(named, c)
	}
	return words.Changes(named)
}

// patchOf is a candidate's change in the files' own line endings, so that git apply takes it.
// The run's own file is given as it was saved when the run began.
func patchOf(c runner.Candidate, own string) string {
	diffs := c.Diffs()
	for i, d := range diffs {
		saved := own
		if d.File != c.File.Path {
			saved, _ = workspace.File{Root: c.File.Root, Path: d.File}.Read() // A file that has gone has no line endings to keep.
			if !d.Before.Deleted && text.Clean(saved) != d.Before.Content {
				saved = text.SavedLike(saved, d.Before.Content)
			}
		}
		if !d.Before.Deleted {
			diffs[i].Before.Content = saved
		}
		if !d.After.Deleted {
			diffs[i].After.Content = text.SavedLike(diffs[i].Before.Content, d.After.Content)
		}
	}
	return runner.Patch(diffs)
}

// withOwn adds a clean text of the candidate's own file, if it has one, to a state of the others.
func withOwn(c runner.Candidate, own string, others tree.Change) tree.Change {
	if isProject(c.File) {
		return others
	}
	return tree.Change{c.File.Path: {Content: own}}.Then(others)
}

// findInLedger looks among the runs that concern a file, newest first, for an iteration whose clean files fit.
func findInLedger(r *runner.Runner, file workspace.File, fits func(tree.Change) bool) (runner.Candidate, bool, error) {
	runs, err := r.History(file)
	for _, run := range runs {
		for n := range len(run.Iterations) + 1 {
			// An iteration with no text is an error, and as good as any other that does not fit.
			if c, err := r.Candidate(run.Run, &n); err == nil && fits(withOwn(c, c.Text, c.Others)) {
				return c, true, nil
			}
		}
	}
	return runner.Candidate{}, false, err
}
