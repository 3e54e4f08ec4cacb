package mirror

import (
	"context"
	"maps"
	"sync"
)

const (
	// A watch costs about three scans to set up, so it pays only where there are many files and more looks to come.
	// The wait doubles whenever a watch fails.
	firstWait, longestWait = 10, 80
	fewestWatched          = 200
)

// A tracker keeps the listing of a folder up to date, in the cheapest of three ways that can be trusted. It listens to
// the folders while confined commands make no files. Failing that it scans, until it has been asked often enough for a
// watch on every file to pay. Then it looks only at what the system says was touched.
type tracker struct {
	dir    string
	choose func(rel string, e entry) choice
	files  listing
	// closed holds the folders that were not entered. What they contain decides what they are, so they are looked at
	// every time. Folders of bytecode are known by their name, and are too many for that.
	closed paths
	// due has the paths that the next refresh reports whether or not they have changed.
	due paths

	// scans counts those since the last watch, and wait is how many there must be before the next.
	scans, wait int
	fewest      int // entries worth a watch, or a comparison
	watch       *watch
	// While there is a watch, inside has the entries of each folder that was entered.
	inside map[string]paths
	root   uint64 // the folder's inode

	// listener watches the folders alone. It is started at most tries more times, for at least fewestListened entries.
	listener              *watch
	tries, fewestListened int
}

func newTracker(dir string, choose func(rel string, e entry) choice) *tracker {
	return &tracker{dir: dir, choose: choose, wait: firstWait, fewest: fewestWatched, tries: listenTries, fewestListened: fewestListened, due: paths{}}
}

// refresh updates the listing, and returns the old entries of the paths that may have changed, with a zero one for a new path.
// If any may have, it returns the old listing and says so. Expected is a guess at the number of entries.
func (t *tracker) refresh(ctx context.Context, expected int) (before listing, all bool, err error) {
	if t.listener != nil {
		if before, ok := t.hear(); ok {
			return before, false, nil
		}
		t.stopListening()
	}
	isLarge := t.files != nil && len(t.files) >= t.fewest
	t.scans++
	switch {
	case t.watch != nil:
		if before = (listing{}); t.update(ctx, before) {
			return before, false, nil
		}
		t.giveUp()
		maps.Copy(t.files, before)
		maps.DeleteFunc(t.files, func(_ string, e entry) bool { return e == entry{} })
	case isLarge && t.scans > t.wait:
		if before = t.files; t.startWatch(ctx) {
			return before, true, nil
		}
		t.files = before
	case isLarge:
		before, err = t.rescan(ctx)
		return before, false, err
	}
	files, err := scan(ctx, t.dir, max(expected, len(t.files)), t.noting())
	if before = t.files; err == nil {
		t.files, t.due = files, paths{}
	}
	return before, true, err
}

// rescan compares the folder with the listing, which costs far less than a new listing and all that would follow from it.
func (t *tracker) rescan(ctx context.Context) (before listing, err error) {
	var (
		mu      sync.Mutex
		folders [][]entry
		missing = len(t.files)
		changed = listing{}
	)
	if err := walk(ctx, t.dir, t.noting(), func(listed []entry) {
		mu.Lock()
		defer mu.Unlock()
		folders = append(folders, listed)
		for _, e := range listed {
			rel := e.path[len(t.dir)+1:]
			old, known := t.files[rel]
			if known {
				missing--
			}
			if old.stat != e.stat {
				changed[rel] = e
			}
		}
	}); err != nil {
		return nil, err
	}
	before = listing{}
	if missing > 0 {
		before = maps.Clone(t.files)
		for _, listed := range folders {
			for _, e := range listed {
				delete(before, e.path[len(t.dir)+1:])
			}
		}
		for rel := range before {
			delete(t.files, rel)
		}
	}
	maps.Copy(t.due, t.closed)
	for rel := range t.due {
		if _, isGone := before[rel]; !isGone {
			before[rel] = t.files[rel]
		}
	}
	for rel, e := range changed {
		before[rel], t.files[rel] = t.files[rel], e
	}
	t.due = paths{}
	return before, nil
}

// noting returns a choose that lists the closed folders anew. It may be called concurrently.
func (t *tracker) noting() func(rel string, e entry) choice {
	var mu sync.Mutex
	t.closed = paths{}
	return func(rel string, e entry) choice {
		chosen := t.choose(rel, e)
		if isClosed(e, chosen) {
			mu.Lock()
			defer mu.Unlock()
			t.closed[rel] = true
		}
		return chosen
	}
}

func isClosed(e entry, chosen choice) bool {
	return e.Mode.IsDir() && chosen != enter && !isBytecode(e)
}

// doubt has the next refresh look at a path. That is for one whose choice has changed, or that was made in a folder with no watch yet.
func (t *tracker) doubt(rel string) { t.due.add(rel) }
