package check

import (
	"slices"

	"goal-lsp/agent"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// contextBytes caps the read-only files in a prompt, at about 4,000 tokens.
const contextBytes = 12_000

// Context implements [agent.Project].
func (k *Checker) Context(objs []objectives.Objective, results []objectives.Result) []agent.Source {
	var named []string
	for _, q := range Questions(objs, k.File) {
		explains := kinds[q.Criterion.Kind].explains
		for _, r := range results {
			if r.ID == q.Criterion.ID && r.Verdict != objectives.Met && !q.Criterion.Hidden && explains != nil {
				named = append(named, explains(q, r)...)
			}
		}
	}
	var sources []agent.Source
	for _, source := range k.sources(objs, named) {
		if !HoldsKey(source.Text, k.Secrets) {
			sources = append(sources, agent.Source(source))
		}
	}
	return sources
}

// sources reads the files from the snapshot if there is one. Otherwise it reads the disk, rather than take one for this alone.
func (k *Checker) sources(objs []objectives.Objective, named []string) []workspace.Source {
	file := workspace.File{Root: k.Root, Path: k.File}
	if k.hasState() {
		return file.SavedContext(objs, named, k.texts, contextBytes, &k.memo, func(names []string) *workspace.Policy {
			return file.Policy(savedProject{k.texts, k.all}, objs, k.others(append(slices.Clip(names), k.File)...), &k.memo)
		})
	}
	var edited tree.Change
	if k.Edited != nil {
		edited = k.Edited()
	}
	buffers := map[string]string{}
	for name, buffer := range edited {
		buffers[name] = buffer.Content
	}
	sources := file.Context(objs, named, buffers, contextBytes, k.Personal...)
	return slices.DeleteFunc(sources, func(source workspace.Source) bool { return edited[source.Path].Deleted })
}
