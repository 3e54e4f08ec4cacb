package check

import (
	"context"
	"iter"
	"path"
	"slices"
	"sync"

	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// A state is one snapshot, and what is worked out from all of it, each part at its first use.
// The sessions of a pinned engine share one. It is safe for concurrent use, and its lists must not be modified.
type state struct {
	snapshot tree.Snapshot
	// edited holds the buffers that the snapshot includes.
	edited tree.Change
	texts  *workspace.Saved
	// all lists the files, sorted. byName groups them by their base name, and byFolder by their folder.
	all              func() []string
	byName, byFolder func() map[string][]string
	// team returns the objectives of every .goals that has a file in the snapshot.
	team func() []objectives.Objective
	memo workspace.Memo
}

// newState takes copies as [workspace.Saved] does.
func (e *Engine) newState(snapshot tree.Snapshot, edited tree.Change, copies func(file string) iter.Seq[string]) *state {
	all := sync.OnceValue(snapshot.Files)
	grouped := func(key func(file string) string) func() map[string][]string {
		return sync.OnceValue(func() map[string][]string {
			groups := map[string][]string{}
			for _, file := range all() {
				groups[key(file)] = append(groups[key(file)], file)
			}
			return groups
		})
	}
	return &state{
		snapshot: snapshot, edited: edited, all: all, byName: grouped(path.Base), byFolder: grouped(path.Dir),
		texts: &workspace.Saved{Root: e.Root, Snapshot: snapshot, Edited: edited, Copies: copies},
		team: sync.OnceValue(func() []objectives.Objective {
			near := slices.DeleteFunc(slices.Clone(all()), func(file string) bool { return path.Base(path.Dir(file)) != ".goals" })
			return workspace.TeamObjectives(e.Catalog, e.Goals, near)
		}),
	}
}

// others returns the team's objectives and the personal ones. The files lead to any .goals that git ignores.
func (s *Session) others(files ...string) []objectives.Objective {
	all := slices.Clip(s.team())
	for _, file := range files {
		for _, o := range s.inScope(path.Dir(file)) {
			if !slices.ContainsFunc(all, func(known objectives.Objective) bool { return known.Path == o.Path }) {
				all = append(all, o)
			}
		}
	}
	return slices.Concat(all, s.Personal)
}

// unlikeOnDisk lists the files that the disk may not have as a snapshot does, but for the snapshot's own buffers.
func (e *Engine) unlikeOnDisk(ctx context.Context, snapshot tree.Snapshot, buffers tree.Change) ([]string, error) {
	if e.pin != nil {
		e = e.pin.live
	}
	now, edited, err := e.Snapshot(ctx)
	// A buffer hides what the disk has under it.
	moved := append(snapshot.Moved(now), edited.Files()...)
	return slices.DeleteFunc(moved, func(file string) bool { _, isLaid := buffers[file]; return isLaid }), err
}
