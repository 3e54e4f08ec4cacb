package survey

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
)

// openIndex puts the index in the working tree's place: for objectives, patterns, the judge and commands.
// It returns the staged files that were asked for.
func (s *survey) openIndex(ctx context.Context) (files []string, err error) {
	if s.index, err = workspace.OpenIndex(ctx, s.Root); err != nil {
		return nil, err
	}
	s.Since, s.now, s.Engine.Goals = cmp.Or(s.Since, "HEAD"), s.index.FS, s.index.FS
	overlay := sync.OnceValues(func() (tree.Change, error) {
		for _, file := range s.index.Unlike {
			s.note(&s.report.Warnings, file+" has a change to its link that is not staged, and commands see that change.")
		}
		if s.base == nil {
			return s.index.Overlay(nil)
		}
		return s.index.Overlay(s.base.gone)
	})
	snapshot := sync.OnceValue(s.index.Snapshot)
	s.Engine.Snapshot = func(context.Context) (tree.Snapshot, tree.Change, error) {
		change, err := overlay()
		return snapshot(), change, err
	}
	return slices.DeleteFunc(slices.Clone(s.index.Files), func(file string) bool { return !s.wasAsked(file) }), nil
}
