package mirror

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
)

// The copy is the only store of the held state, since the user may change the originals at any time. So a held file
// is put aside before a change covers it. What a command destroys is copied from the original again, and its sum
// tells whether that is still the held content.

// findTouched returns the present sums of the copies that no longer look as they were written.
func (f *folder) findTouched(ctx context.Context, have listing) (map[string]string, error) {
	touched := map[string]string{}
	for rel, r := range within(*f.records, f.doubted) {
		switch e, exists := have[rel]; {
		case e.stat == r.Copy, r.Copy == stat{}:
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case exists && e.isLink() && r.Copy.Mode.Type() == e.Mode.Type():
			touched[rel], _ = os.Readlink(e.path)
		case exists && e.Mode.IsRegular() && r.Copy.Mode.IsRegular() && e.Size == r.Copy.Size:
			if e.Mode&0o400 == 0 {
				_ = os.Chmod(e.path, e.Mode|0o400)
			}
			touched[rel] = fileSum(e.path)
		default:
			touched[rel] = ""
		}
	}
	return touched, nil
}

// preserve notes the held sums of the covered and the touched files, and puts aside the content that can still be had.
func (f *folder) preserve(covered []string) error {
	for rel := range f.touched {
		covered = append(covered, rel)
	}
	for _, rel := range covered {
		e := f.held[rel]
		if e.path == "" || e.Mode.IsDir() || f.saved[rel] {
			continue
		}
		e.sum = f.heldSum(rel)
		var err error
		if e.Mode.IsRegular() {
			e, err = f.putAside(rel, e)
		}
		f.held[rel] = e
		if err != nil {
			return err
		}
	}
	return nil
}

// heldSum returns the sum of a held file or link, or "" for a file that has not been copied.
func (f *folder) heldSum(rel string) string {
	switch e, r := f.held[rel], (*f.records)[rel]; {
	case e.sum != "":
		return e.sum
	case f.synced && r.Source == e.stat:
		return r.Sum
	case !f.synced && e.isLink():
		target, _ := f.linkTarget(e.path)
		return target
	}
	return ""
}

// putAside returns e with the path of its content in the aside folder, or unchanged if that content is lost.
func (f *folder) putAside(rel string, e entry) (entry, error) {
	present, touched := f.touched[rel]
	if !touched {
		present = (*f.records)[rel].Sum
	}
	_, exists := f.have[rel]
	if f.synced && (!exists || e.sum == "" || present != e.sum) {
		return e, nil
	}
	if err := os.MkdirAll(f.aside, 0o700); err != nil {
		return e, err
	}
	f.asideCount++
	place := filepath.Join(f.aside, strconv.Itoa(f.asideCount))
	var err error
	if f.synced {
		if err = os.Rename(filepath.Join(f.dir, rel), place); err == nil {
			delete(f.have, rel)
		}
	} else {
		e.sum, err = copyFile(place, e)
	}
	if err == nil && e.sum != "" {
		e.path, f.saved[rel] = place, true
	}
	return e, err
}

// drifted lists the copies below root that lack their held content, relative to root.
func (f *folder) drifted(root string) (names []string) {
	for _, rel := range f.adrift {
		if name, inside := Within(root, filepath.Join(f.dir, rel)); inside {
			names = append(names, name)
		}
	}
	return names
}
