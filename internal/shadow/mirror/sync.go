package mirror

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// A folder is a part of a slot, and what it should hold.
type folder struct {
	dir        string
	held       listing // the state that every command starts from
	want       listing // held, with the present change laid over it
	records    *records
	keep       func(rel string, e entry) bool // spares an entry that is not wanted
	linkTarget func(link string) (string, error)
	built      string // a folder elsewhere that holds what was built from this one, or ""

	heldAt time.Time // when the listing of the originals began
	synced bool      // the records describe the held state, so the originals no longer matter
	aside  string    // the folder for held content that is out of its place
	// saved has the files whose content has left its place, and says whether it lies in aside.
	saved      map[string]bool
	asideCount int

	have    listing           // what the folder holds; nil if that is not known
	closed  []string          // the folders in have whose contents are not listed
	touched map[string]string // the present sums of the copies that differ from their records; "" if gone
}

// look lists what the folder holds.
func (f *folder) look(ctx context.Context) error {
	f.have, f.closed = nil, nil
	if err := ensureFolder(f.dir); err != nil {
		return err
	}
	have, err := scan(ctx, f.dir, len(f.want), f.inspect)
	if err != nil {
		return err
	}
	for rel, e := range have {
		if e.Mode.IsDir() && !f.want[rel].Mode.IsDir() {
			f.closed = append(f.closed, rel)
		}
	}
	if f.synced {
		if f.touched, err = f.findTouched(ctx, have); err != nil {
			return err
		}
	}
	f.have = have
	return nil
}

// sync makes the folder hold want, and reports whether its records are worth saving. Covered names the held files
// that want replaces or lacks. The records are left alone after an error, so the next sync does the same work again.
func (f *folder) sync(ctx context.Context, want listing, covered []string) (changed bool, err error) {
	defer func() { f.have = nil }()
	if f.synced && f.have == nil { // with the old want, to see the files that the new one drops
		if err := f.look(ctx); err != nil {
			return false, err
		}
	}
	f.want = want
	if err := f.preserve(covered); err != nil {
		return false, err
	}
	if f.have == nil || slices.ContainsFunc(f.closed, func(rel string) bool { return want[rel].Mode.IsDir() }) {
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
	writes = f.schedule(writes, f.have, cold)
	if err := f.apply(ctx, writes); err != nil {
		return false, err
	}
	f.synced = true
	return f.record(writes, settled), nil
}

// inspect enters the folders that are wanted, first undoing any change to their mode.
func (f *folder) inspect(rel string, e entry) choice {
	if !e.Mode.IsDir() {
		return list
	}
	want := f.want[rel]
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
	for rel, e := range have {
		want, wanted := f.want[rel]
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
	for rel, want := range f.want {
		if want.Mode.IsDir() && !have[rel].Mode.IsDir() {
			missing = append(missing, rel)
		}
	}
	slices.Sort(missing)
	for _, rel := range missing {
		if err := os.Mkdir(filepath.Join(f.dir, rel), folderMode(f.want[rel])); err != nil {
			return err
		}
	}
	return nil
}

// compare finds the files to write, and the racy records that have since proved true.
func (f *folder) compare(have listing) (writes []write, settled []string) {
	for rel, want := range f.want {
		if want.Mode.IsDir() {
			continue
		}
		r, known := (*f.records)[rel]
		doubtful := r.Racy && !f.synced
		switch {
		case !known, r.Copy != have[rel].stat, !r.describes(want), doubtful && fileSum(want.path) != r.Sum:
			writes = append(writes, write{rel: rel, source: want, restores: r.Text})
		case doubtful && !want.racy(f.heldAt):
			settled = append(settled, rel)
		}
	}
	return writes, settled
}

// describes reports whether the recorded copy was made from want.
func (r record) describes(want entry) bool {
	switch {
	case r.Source != want.stat:
		return false
	case want.inMemory():
		return r.Sum == textSum(want.text)
	case want.sum != "":
		return r.Sum == want.sum
	}
	return r.Sum != "" || r.Copy == stat{} // an older release recorded no sums
}

func (f *folder) apply(ctx context.Context, writes []write) error {
	group, ctx := errgroup.WithContext(ctx)
	// Neighbours by age tend to share a folder, whose lock would serialise them if they were dealt out singly.
	for share := range slices.Chunk(writes, len(writes)/workers()+1) {
		group.Go(func() error {
			for i := range share {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := f.perform(&share[i]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (f *folder) record(writes []write, settled []string) (changed bool) {
	if *f.records == nil {
		*f.records = make(records, len(writes))
	}
	known := *f.records
	for _, rel := range settled {
		r := known[rel]
		r.Racy = false
		known[rel] = r
	}
	for _, w := range writes {
		// One candidate in place of another is not: a later process would write its own anyway.
		changed = changed || !w.source.inMemory() || !w.restores
		known[w.rel] = record{Source: w.source.stat, Copy: w.result, Sum: w.sum, Text: w.source.inMemory(), Racy: w.source.racy(f.heldAt)}
	}
	before := len(known)
	for rel := range known {
		if want, wanted := f.want[rel]; !wanted || want.Mode.IsDir() {
			delete(known, rel)
		}
	}
	return changed || len(settled) > 0 || len(known) != before
}

func (e entry) racy(now time.Time) bool { return e.Mode.IsRegular() && e.fresh(now) }
