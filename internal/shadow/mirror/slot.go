package mirror

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	shadowsFolder = "shadows"
	lockSuffix    = ".lock"
	rootFile      = "root"
	// usualSlots is how many copies of one project there may be, unless a holder asks for more.
	usualSlots = 4
	// retryInterval is how often a holder that waits looks for a free slot. File locks cannot be awaited several at a time.
	retryInterval = 25 * time.Millisecond
)

// ErrBusy means that no slot is free for a spare copy.
var ErrBusy = errors.New("all of the project's mirrors are in use")

// A slot is a locked folder that holds one copy of one project.
type slot struct {
	dir  string
	lock *flock.Flock
}

// awaitSlot locks a slot as soon as one is free, and reports whether it had to wait.
func awaitSlot(ctx context.Context, config Config) (s *slot, waited bool, err error) {
	for ; ; waited = true {
		if s, err = takeSlot(config); err != nil {
			return nil, waited, fmt.Errorf("the checks' cache folder is unusable (%w); set XDG_CACHE_HOME to a writable folder", err)
		} else if s != nil {
			return s, waited, nil
		} else if config.Spare {
			return nil, false, ErrBusy
		}
		select {
		case <-ctx.Done():
			return nil, true, ctx.Err()
		case <-time.After(retryInterval):
		}
	}
}

// takeSlot locks the project's first free slot, or returns nil. Low numbers go first so that build caches stay warm.
func takeSlot(config Config) (*slot, error) {
	shadows := filepath.Join(config.Cache, shadowsFolder)
	if err := os.MkdirAll(shadows, 0o700); err != nil {
		return nil, err
	}
	// Build output records absolute paths, which differ between a mounted copy and a plain one.
	key := sha256.Sum256(fmt.Appendf(nil, "%t%s %s", config.Mounted, config.Purpose, config.Root))
	// Spare copies may be held for long, so they leave one of the usual slots to other work. Whoever asks for more gets another in its place.
	last := max(usualSlots, config.Slots)
	if config.Spare && last > usualSlots {
		last++
	}
	for n := 1; n <= last; n++ {
		if config.Spare && n == usualSlots {
			continue
		}
		s, free, err := trySlot(filepath.Join(shadows, fmt.Sprintf("%x-%d", key[:8], n)))
		if err != nil {
			return nil, err
		}
		if !free {
			continue
		}
		if err := s.markUsed(config.Root); err != nil {
			s.release()
			return nil, err
		}
		return s, nil
	}
	return nil, nil
}

func trySlot(dir string) (s *slot, free bool, err error) {
	s = &slot{dir: dir, lock: flock.New(dir + lockSuffix)}
	if free, err = s.lock.TryLock(); !free {
		return nil, false, err
	}
	// Prune unlinks lock files, and a lock on an unlinked file excludes nobody.
	held, heldErr := s.lock.Stat()
	named, namedErr := os.Stat(s.lock.Path())
	if heldErr == nil && namedErr == nil && os.SameFile(held, named) {
		return s, true, nil
	}
	s.release()
	if errors.Is(namedErr, fs.ErrNotExist) {
		namedErr = nil
	}
	return nil, false, errors.Join(heldErr, namedErr)
}

func (s *slot) markUsed(root string) error {
	marker, now := filepath.Join(s.dir, rootFile), time.Now()
	if os.Chtimes(marker, now, now) == nil {
		return nil
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(marker, []byte(root), 0o600)
}

func (s *slot) release() { _ = s.lock.Unlock() }
