package mirror

import (
	"context"
	"crypto/sha256"
	"io"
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
	want       listing
	records    *records
	keep       func(rel string, e entry) bool // spares an entry that is not wanted
	linkTarget func(link string) (string, error)
}

// sync makes the folder hold what it should, and reports whether its records are worth saving.
// They are left alone after an error, so the next sync does the same work again.
func (f folder) sync(ctx context.Context) (changed bool, err error) {
	started := time.Now()
	if err := ensureFolder(f.dir); err != nil {
		return false, err
	}
	have, err := scan(ctx, f.dir, len(f.want), f.inspect)
	if err != nil {
		return false, err
	}
	cold := len(have) == 0
	if err := f.reshape(have); err != nil {
		return false, err
	}
	writes, settled := f.compare(have, started)
	writes = f.schedule(writes, have, cold)
	if err := f.apply(ctx, writes); err != nil {
		return false, err
	}
	return f.record(writes, settled, started), nil
}

// inspect enters the folders that are wanted, first undoing any change to their mode.
func (f folder) inspect(rel string, e entry) choice {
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

// reshape removes strays, from the disk and from have, and creates missing folders. After it no
// wanted path leads through a link.
func (f folder) reshape(have listing) error {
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
func (f folder) compare(have listing, now time.Time) (writes []write, settled []string) {
	for rel, want := range f.want {
		if want.Mode.IsDir() {
			continue
		}
		r, known := (*f.records)[rel]
		current := known && r.Source == want.stat && r.Copy == have[rel].stat && r.Digest == want.digest()
		switch {
		case !current, r.Racy && !sameContent(want.path, have[rel].path):
			writes = append(writes, write{rel: rel, source: want, restores: r.Digest != ""})
		case r.Racy && !want.racy(now):
			settled = append(settled, rel)
		}
	}
	return writes, settled
}

func (f folder) apply(ctx context.Context, writes []write) error {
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

func (f folder) record(writes []write, settled []string, now time.Time) (changed bool) {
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
		known[w.rel] = record{Source: w.source.stat, Copy: w.result, Digest: w.source.digest(), Racy: w.source.racy(now)}
	}
	before := len(known)
	for rel := range known {
		if _, wanted := f.want[rel]; !wanted {
			delete(known, rel)
		}
	}
	return changed || len(settled) > 0 || len(known) != before
}

func (e entry) digest() string {
	if !e.inMemory() {
		return ""
	}
	sum := sha256.Sum256([]byte(e.text))
	return string(sum[:])
}

func (e entry) racy(now time.Time) bool { return e.Mode.IsRegular() && e.fresh(now) }

func sameContent(a, b string) bool {
	var sums [2]string
	for i, path := range []string{a, b} {
		file, err := os.Open(path)
		if err != nil {
			return false
		}
		hash := sha256.New()
		_, err = io.Copy(hash, file)
		_ = file.Close()
		if err != nil {
			return false
		}
		sums[i] = string(hash.Sum(nil))
	}
	return sums[0] == sums[1]
}
