package mirror

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// compare finds the files to write, and the racy records that have since proved true.
func (f *folder) compare(have listing) (writes []write, settled []string) {
	for rel, want := range f.want.within(f.doubted) {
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
	for rel := range within(known, f.doubted) {
		if want, wanted := f.want.lookup(rel); !wanted || want.Mode.IsDir() {
			delete(known, rel)
		}
	}
	return changed || len(settled) > 0 || len(known) != before
}

func (e entry) racy(now time.Time) bool { return e.Mode.IsRegular() && e.fresh(now) }
