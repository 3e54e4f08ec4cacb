package mirror

import (
	"context"
	"slices"
	"sync"
)

// A lookout notices changes to the project itself, for all the mirrors of a pool. It is safe for concurrent use.
type lookout struct {
	mu      sync.Mutex
	tracker *tracker
	// seen has, for each mirror that has asked, the earlier entries of the files that have changed during its command.
	// That is nil between commands.
	seen map[*Mirror]listing
}

// WatchProject returns a function that lists, sorted, the project's own files that were changed, added or removed since.
func (m *Mirror) WatchProject(ctx context.Context) (changes func() ([]string, error), err error) {
	l := &m.pool.lookout
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.tracker == nil {
		whole := m.config
		whole.Holds = nil
		l.tracker, l.seen = newTracker(whole.Root, whole.chooser()), map[*Mirror]listing{}
	}
	l.seen[m] = nil
	err = l.refresh(ctx, len(m.real))
	l.seen[m] = listing{}
	return func() (changed []string, err error) {
		l.mu.Lock()
		defer l.mu.Unlock()
		if err := l.refresh(ctx, 0); err != nil {
			return nil, err
		}
		for rel, was := range l.seen[m] {
			if fileStat(was) != fileStat(l.tracker.files[rel]) {
				changed = append(changed, rel)
			}
		}
		l.seen[m] = nil
		slices.Sort(changed)
		return changed, nil
	}, err
}

func (l *lookout) refresh(ctx context.Context, expected int) error {
	before, all, err := l.tracker.refresh(ctx, expected)
	if err != nil {
		return err
	}
	var changed []string
	for _, seen := range l.seen {
		if seen == nil {
			continue
		}
		if changed == nil {
			changed = l.changed(before, all)
		}
		for _, rel := range changed {
			if _, known := seen[rel]; !known {
				seen[rel] = before[rel]
			}
		}
	}
	return nil
}

// changed compares the files with what a refresh returned. The list is never nil.
func (l *lookout) changed(before listing, all bool) []string {
	changed := []string{}
	for rel, was := range before {
		if fileStat(was) != fileStat(l.tracker.files[rel]) {
			changed = append(changed, rel)
		}
	}
	if all {
		for rel := range l.tracker.files {
			if _, known := before[rel]; !known {
				changed = append(changed, rel)
			}
		}
	}
	return changed
}

// leave ends the lookout's work when the last mirror has left.
func (l *lookout) leave(m *Mirror) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if delete(l.seen, m); len(l.seen) == 0 && l.tracker != nil {
		l.tracker.stop()
		l.tracker = nil
	}
}

// fileStat takes a folder for no file at all.
func fileStat(e entry) stat {
	if e.Mode.IsDir() {
		return stat{}
	}
	return e.stat
}
