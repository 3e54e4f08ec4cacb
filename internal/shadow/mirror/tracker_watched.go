package mirror

import (
	"context"
	"maps"
	"os"
	"path"
	"slices"
)

// startWatch lists the folder afresh, with a watch on all of it. It is false if that cannot be had.
// Every file has a watch of its own, since its folder hears nothing of a write through a hard link elsewhere.
func (t *tracker) startWatch(ctx context.Context) bool {
	root, err := lstat(t.dir)
	if t.watch = newWatch(t.dir, len(t.files)); err == nil && t.watch != nil {
		t.files, t.closed, t.inside, t.due, t.root = make(listing, len(t.files)), paths{}, map[string]paths{}, paths{}, root.Inode
		if t.enter(ctx, ".", nil) {
			return true
		}
	}
	t.giveUp()
	return false
}

func (t *tracker) giveUp() {
	t.stop()
	t.scans, t.wait = 0, min(2*t.wait, longestWait)
}

// stop ends all watching. The next refresh scans.
func (t *tracker) stop() {
	t.stopListening()
	if t.watch != nil {
		t.watch.close()
	}
	t.watch, t.inside = nil, nil
}

// update looks at what was touched. Like the methods below, it is false if the listing may now lack something.
func (t *tracker) update(ctx context.Context, before listing) bool {
	touched := t.due
	t.due = paths{}
	// No event tells that a folder above has been moved.
	if root, err := lstat(t.dir); err != nil || root.Inode != t.root || !t.watch.collect(touched) {
		return false
	}
	maps.Copy(touched, t.closed)
	for rel := range touched {
		if isMarker(path.Base(rel)) && path.Dir(rel) != "." {
			touched[path.Dir(rel)] = true
		}
	}
	// A folder comes before its contents, which it has then dealt with.
	for _, rel := range slices.Sorted(maps.Keys(touched)) {
		if rel == "." {
			return false
		}
		if _, done := before[rel]; done {
			continue
		}
		if t.forget(rel, before); t.inside[path.Dir(rel)] != nil && !t.add(ctx, rel, before) {
			return false
		}
	}
	return true
}

// forget takes out a path, and all below it.
func (t *tracker) forget(rel string, before listing) {
	for child := range t.inside[rel] {
		t.forget(child, before)
	}
	if _, known := before[rel]; !known {
		before[rel] = t.files[rel]
	}
	delete(t.inside[path.Dir(rel)], rel)
	delete(t.inside, rel)
	delete(t.files, rel)
	delete(t.closed, rel)
}

// add lists and watches a path, and all below it, as a scan would. Before may be nil.
func (t *tracker) add(ctx context.Context, rel string, before listing) bool {
	if _, known := before[rel]; !known && before != nil {
		before[rel] = entry{}
	}
	e := entry{path: t.dir + "/" + rel}
	var err error
	if e.stat, err = lstat(e.path); err != nil {
		return unavailable(err)
	}
	t.inside[path.Dir(rel)][rel] = true
	chosen := t.choose(rel, e)
	if isClosed(e, chosen) {
		t.closed[rel] = true
	}
	if chosen == omit {
		return true
	}
	if t.files[rel] = e; e.Mode.IsDir() {
		return chosen != enter || t.enter(ctx, rel, before)
	}
	if !t.follow(rel, false) {
		return false
	}
	// It may have changed before its watch began.
	if e.stat, err = lstat(e.path); err == nil && e.Mode.Type() == t.files[rel].Mode.Type() {
		t.files[rel] = e
	}
	return true
}

func (t *tracker) enter(ctx context.Context, dir string, before listing) bool {
	t.inside[dir] = paths{}
	if ctx.Err() != nil || !t.follow(dir, true) {
		return false
	}
	entries, err := os.ReadDir(t.dir + "/" + dir)
	for _, e := range entries {
		if !t.add(ctx, path.Join(dir, e.Name()), before) {
			return false
		}
	}
	return err == nil || dir != "." && unavailable(err)
}

// follow watches a path. One that may not be read cannot be watched, and so is looked at again.
func (t *tracker) follow(rel string, isFolder bool) bool {
	err := t.watch.add(rel, isFolder)
	if unavailable(err) {
		t.due[rel] = true
		return true
	}
	return err == nil
}
