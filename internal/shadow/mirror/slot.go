package mirror

import (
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
)

// A slot is a locked folder that holds one copy of one project.
type slot struct {
	dir  string
	lock *flock.Flock
}

// takeSlot locks the project's first free slot. Low numbers go first so that build caches stay warm.
func takeSlot(config Config) (*slot, error) {
	shadows := filepath.Join(config.Cache, shadowsFolder)
	if err := os.MkdirAll(shadows, 0o700); err != nil {
		return nil, err
	}
	// Build output records absolute paths, which differ between a mounted copy and a plain one.
	key := sha256.Sum256(fmt.Appendf(nil, "%t %s", config.Mounted, config.Root))
	for n := 1; ; n++ {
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
