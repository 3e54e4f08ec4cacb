package mirror

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A folder is a part of a slot, and what it should hold.
type folder struct {
	dir        string
	held       listing // the state that every command starts from
	want       layered // held, with the present change laid over it
	records    *records
	keep       func(rel string, e entry) bool // spares an entry that is not wanted
	linkTarget func(link string) (string, error)
	built      string // a folder elsewhere that holds what was built from this one, or ""

	heldAt time.Time // when the listing of the originals began
	synced bool      // the records describe the held state, so the originals no longer matter
	aside  string    // the folder for held content that is out of its place
	// saved has the files whose content lies in aside.
	saved      map[string]bool
	asideCount int

	adrift []string // the files that the last sync could not give their held content
	newest int64    // the latest stamp that a file here has had

	tracker *tracker
	have    listing // what the folder holds; nil if that is not known
	// doubted has every path at which want, have and the records may disagree, so that no other needs a thought.
	doubted paths
	touched map[string]string // the present sums of the copies that differ from their records; "" if gone
}

// look lists what the folder holds.
func (f *folder) look(ctx context.Context) error {
	f.have = nil
	if err := ensureFolder(f.dir); err != nil {
		return err
	}
	seen, all, err := f.tracker.refresh(ctx, len(f.held))
	if all {
		f.doubted = nil
	} else {
		for rel := range seen {
			f.doubted.add(rel)
		}
	}
	if err == nil && f.synced {
		f.touched, err = f.findTouched(ctx, f.tracker.files)
	}
	if err == nil {
		f.have = f.tracker.files
	}
	return err
}

// turnTo sets what is wanted, and returns the held files that this covers.
func (f *folder) turnTo(want layered) (covered []string, opensFolder bool) {
	for _, rel := range want.differences(f.want) {
		f.doubted.add(rel)
		f.tracker.doubt(rel)
		opensFolder = opensFolder || f.have[rel].Mode.IsDir() && want.at(rel).Mode.IsDir() && !f.want.at(rel).Mode.IsDir()
	}
	f.want = want
	for rel := range within(want.over, f.doubted) {
		covered = append(covered, rel)
	}
	return covered, opensFolder
}

// sync makes the folder hold want, and reports whether its records are worth saving.
// The records are left alone after an error, so the next sync does the same work again.
func (f *folder) sync(ctx context.Context, want layered) (changed bool, err error) {
	defer func() {
		if f.have = nil; err != nil {
			f.tracker.stop()
		}
	}()
	if f.synced && f.have == nil { // with the old want, to see the files that the new one drops
		if err := f.look(ctx); err != nil {
			return false, err
		}
	}
	covered, opensFolder := f.turnTo(want)
	if err := f.preserve(covered); err != nil {
		return false, err
	}
	if f.have == nil || opensFolder {
		if err := f.look(ctx); err != nil {
			return false, err
		}
	}
	cold := len(f.have) == 0
	if cold && f.built != "" { // a cold copy keeps old mtimes, which would make earlier output look fresh
		if err := errors.Join(removeTree(f.built), os.Mkdir(f.built, 0o700)); err != nil {
			return false, err
		}
	}
	if err := f.reshape(f.have); err != nil {
		return false, err
	}
	writes, settled := f.compare(f.have)
	writes = f.schedule(writes, cold)
	if err := f.apply(ctx, writes); err != nil {
		return false, err
	}
	f.synced = true
	changed = f.record(writes, settled)
	f.doubted, f.adrift = paths{}, nil
	for _, w := range writes {
		f.tracker.doubt(w.rel)
		if w.source.sum != "" && w.sum != w.source.sum {
			f.adrift = append(f.adrift, w.rel)
		}
	}
	return changed, nil
}

// inspect enters the folders that are wanted, first undoing any change to their mode.
func (f *folder) inspect(rel string, e entry) choice {
	if !e.Mode.IsDir() {
		return list
	}
	want := f.want.at(rel)
	if !want.Mode.IsDir() {
		return list
	}
	if e.Mode.Perm() != folderMode(want) {
		_ = os.Chmod(e.path, folderMode(want)) // if it matters, writing there reports it
	}
	return enter
}

func folderMode(e entry) fs.FileMode { return e.Mode.Perm() | 0o700 }

// sweep frees the space that the last command took. The next holder reports what cannot be removed.
func (f *folder) sweep() {
	if f.tracker != nil {
		defer f.tracker.stop()
	}
	if !f.synced || f.have == nil && f.look(context.Background()) != nil {
		return
	}
	_ = f.removeStrays(f.have)
	for rel := range f.touched {
		if e := f.have[rel]; e.Mode.IsRegular() && e.Size > (*f.records)[rel].Copy.Size {
			_ = os.Remove(e.path)
		}
	}
}

// removeStrays removes what is neither wanted nor kept, from the disk and from have.
func (f *folder) removeStrays(have listing) error {
	for rel, e := range within(have, f.doubted) {
		want, wanted := f.want.lookup(rel)
		if wanted && want.Mode.Type() == e.Mode.Type() || !wanted && f.keep(rel, e) {
			continue
		}
		if err := removeTree(e.path); err != nil {
			return err
		}
		delete(have, rel)
	}
	return nil
}

// reshape removes strays and creates missing folders. After it no wanted path leads through a link.
func (f *folder) reshape(have listing) error {
	if err := f.removeStrays(have); err != nil {
		return err
	}
	var missing []string
	for rel, want := range f.want.within(f.doubted) {
		if want.Mode.IsDir() && !have[rel].Mode.IsDir() {
			missing = append(missing, rel)
		}
	}
	slices.Sort(missing)
	for _, rel := range missing {
		f.tracker.doubt(rel)
		if err := os.Mkdir(filepath.Join(f.dir, rel), folderMode(f.want.at(rel))); err != nil {
			return err
		}
	}
	return nil
}
