package mirror

import (
	"context"
	"errors"
	"io/fs"
	"runtime"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

// A stat is enough of a file's metadata to tell that it changed. Size and mtime alone are not.
type stat struct {
	Size, Mtime, Ctime int64 // times are Unix nanoseconds
	Inode              uint64
	Mode               fs.FileMode
}

// fresh reports whether the file system's clock may not have ticked since the last change,
// so that another change could leave the stat as it is.
func (s stat) fresh(now time.Time) bool {
	tick := 50 * time.Millisecond
	if s.Ctime%int64(time.Second) == 0 {
		tick = 3 * time.Second // the file system counts whole seconds, or pairs of them
	}
	return s.Ctime > now.Add(-tick).UnixNano()
}

// An entry is a file, folder or link on disk at path or, with no path, a file held in text.
type entry struct {
	stat
	path string
	text string
	// sum is what [record.Sum] must be. It is set once the copy stops holding the content: see held.go.
	sum string
	// laid tells an empty file from memory, with no permissions, from the zero entry.
	laid bool
}

func (e entry) inMemory() bool { return e.path == "" && e.Mode.IsRegular() }
func (e entry) isLink() bool   { return e.Mode&fs.ModeSymlink != 0 }

// A listing maps slash paths, relative to some folder, to their entries.
type listing map[string]entry

// A choice is what a scan does with an entry.
type choice int

const (
	omit  choice = iota
	list         // without looking inside
	enter        // list it and, if it is a folder, its contents
)

// scan lists dir. Expected is a guess at the number of entries.
func scan(ctx context.Context, dir string, expected int, choose func(rel string, e entry) choice) (listing, error) {
	var mu sync.Mutex
	found := make(listing, expected)
	return found, walk(ctx, dir, choose, func(listed []entry) {
		mu.Lock()
		defer mu.Unlock()
		for _, e := range listed {
			found[e.path[len(dir)+1:]] = e
		}
	})
}

// walk reads dir on all cores, and gives take each folder's entries. It calls both functions concurrently.
// Folders that vanish or cannot be read count as empty.
func walk(ctx context.Context, dir string, choose func(rel string, e entry) choice, take func(listed []entry)) error {
	var (
		group errgroup.Group
		visit func(path string) error
	)
	group.SetLimit(workers())
	visit = func(path string) error {
		entries, err := readFolder(path)
		if err != nil && (path == dir || !unavailable(err)) {
			return err
		}
		listed := entries[:0]
		for _, e := range entries {
			chosen := choose(e.path[len(dir)+1:], e)
			if chosen != omit {
				listed = append(listed, e)
			}
			if chosen != enter || !e.Mode.IsDir() {
				continue
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			if child := e.path; !group.TryGo(func() error { return visit(child) }) {
				if err := visit(child); err != nil {
					return err
				}
			}
		}
		take(listed)
		return nil
	}
	group.Go(func() error { return visit(dir) })
	return group.Wait()
}

func workers() int { return min(2*runtime.GOMAXPROCS(0), 16) }

// unavailable reports whether err concerns a file that a command could not have read either.
func unavailable(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR)
}
