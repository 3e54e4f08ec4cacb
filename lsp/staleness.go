package lsp

import (
	"slices"
	"time"

	"goal-lsp/internal/tree"
)

// lookShare bounds the time that an idle server spends looking at the disk: one part in this many.
const lookShare = 200

// diskChanged has the next look at a project read the disk again.
func (s *server) diskChanged() {
	s.mu.Lock()
	s.diskEvent = time.Now()
	s.mu.Unlock()
	s.outdate()
}

// A freshness says how old a look at a root's disk may be.
type freshness func(s *server, root string) time.Time

func rightNow(*server, string) time.Time { return time.Now() }

// lately allows a look from after the last write that the editor reported, and as old as its cost asks.
func lately(s *server, root string) time.Time {
	since := time.Now().Add(-max(pollEvery/2, lookShare*s.runner.SnapshotCost(root)))
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.diskEvent.After(since) {
		return s.diskEvent
	}
	return since
}

// followProject marks each command's verdict as stale, or as current again, by whether the project is as it was checked.
// It outdates the documents for which that changes.
func (s *server) followProject(fresh freshness) {
	// Looks take turns, or an older one could undo what a newer one found.
	s.looking.Lock()
	defer s.looking.Unlock()
	for overtaken := true; overtaken; {
		overtaken = s.lookAtProject(fresh)
	}
}

// lookAtProject reports whether verdicts were replaced meanwhile, and so need another look.
func (s *server) lookAtProject(fresh freshness) (overtaken bool) {
	snapshots := map[string]tree.Snapshot{}
	for _, d := range s.allDocuments() {
		root, seen := d.file.Root, s.snapshot(d)
		if !slices.ContainsFunc(seen.verdicts, verdict.dependsOnProject) {
			continue
		}
		if _, taken := snapshots[root]; !taken {
			snapshot, err := s.runner.Snapshot(s.working, root, fresh(s, root))
			if err != nil {
				return false // The server is shutting down.
			}
			snapshots[root] = snapshot
		}
		around, verdicts := snapshots[root].Around(d.file.Path), slices.Clone(seen.verdicts)
		changed := false
		for i, v := range verdicts {
			verdicts[i].moved = v.dependsOnProject() && v.snapshot != around
			changed = changed || verdicts[i].moved != v.moved
		}
		if !changed {
			continue
		}
		s.change(d, func(now *state) {
			if now.revision == seen.revision {
				now.verdicts = verdicts
			} else {
				overtaken = true
			}
		})
		s.outdate(append(touchedBy(verdicts), d)...)
	}
	return overtaken
}

func (v verdict) dependsOnProject() bool { return (v.Kind.IsCommand() || v.wide) && !v.live }
