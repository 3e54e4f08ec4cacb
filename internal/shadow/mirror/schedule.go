package mirror

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"strings"
	"time"
)

// Build tools decide what is stale from mtimes, so a careless one lets a check pass on another
// text's build. The stamps chosen here keep four promises, none of them by waiting:
//
//   - A rewritten file is newer than anything built from its predecessor (cargo's target folder).
//   - Copies keep the order of their originals, so output that is stale in the project is stale here.
//   - Files from memory are newer than all copies, such as output that the user built.
//   - Tools that read whole seconds see a new second: Python's bytecode and mypy's cache, which
//     compare second and size, and the make that macOS ships.

const (
	stampStep = int64(time.Microsecond)
	// maxLead is how far ahead of the clock an mtime with no record may be, and still be taken for one of our stamps.
	maxLead = 10 * time.Minute
)

// schedule adds the writes that keep the promises, and gives each its stamp.
func (f *folder) schedule(writes []write, cold bool) []write {
	now := time.Now()
	if f.noteStamps(now.Add(maxLead).UnixNano()); len(writes) == 0 {
		return nil
	}
	writes = append(writes, f.overtaken(writes)...)
	slices.SortFunc(writes, func(a, b write) int {
		return cmp.Or(cmp.Compare(a.age(), b.age()), cmp.Compare(a.rel, b.rel))
	})
	last := f.newest
	nextSecond := secondAfter(last)
	for i := range writes {
		w := &writes[i]
		switch {
		case cold && !w.source.inMemory():
			w.stamp = min(w.source.Mtime, now.UnixNano())
		case w.source.inMemory() && runtime.GOOS == "darwin":
			w.stamp = max(now.UnixNano(), secondAfter(last))
		case isPython(w.rel):
			w.stamp = max(now.UnixNano(), last+stampStep, nextSecond)
		default:
			w.stamp = max(now.UnixNano(), last+stampStep)
		}
		last = max(last, w.stamp)
	}
	f.newest = last
	return writes
}

// overtaken returns new stamps for the unchanged files that must stay newer than those being written.
// Putting back a file that an overlay covered overtakes nothing: a source that looks too new is merely rebuilt.
func (f *folder) overtaken(writes []write) (restamps []write) {
	written := make(map[string]bool, len(writes))
	oldest := int64(math.MaxInt64)
	for _, w := range writes {
		written[w.rel] = true
		if w.source.Mode.IsRegular() && !w.restores {
			oldest = min(oldest, w.age())
		}
	}
	if oldest == math.MaxInt64 {
		return nil
	}
	for rel, e := range f.want.within(nil) {
		w := write{rel: rel, source: e, stampOnly: true}
		if e.Mode.IsRegular() && w.age() > oldest && !written[rel] && (*f.records)[rel].Copy != (stat{}) {
			w.sum = (*f.records)[rel].Sum
			restamps = append(restamps, w)
		}
	}
	return restamps
}

// age orders writes: copies by their original's mtime, then files from memory.
func (w write) age() int64 {
	if w.source.inMemory() {
		return math.MaxInt64
	}
	return w.source.Mtime
}

// noteStamps raises newest to the mtimes that were just seen. Many quick changes take our own any distance past the limit.
func (f *folder) noteStamps(limit int64) {
	for rel, e := range within(f.have, f.doubted) {
		if e.Mode.IsRegular() && e.Mtime > f.newest && (e.Mtime < limit || (*f.records)[rel].Copy == e.stat) {
			f.newest = e.Mtime
		}
	}
}

func secondAfter(stamp int64) int64 {
	return time.Unix(0, stamp).Truncate(time.Second).Add(time.Second).UnixNano()
}

func isPython(name string) bool {
	return strings.HasSuffix(name, ".py") || strings.HasSuffix(name, ".pyi")
}
