package runner

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	// probeGrace outlasts a look at a lock, which may wait for the database to record an interrupted run.
	probeGrace = 30 * time.Second
	probePoll  = 5 * time.Millisecond
	stopPoll   = 100 * time.Millisecond
)

// A fileLock allows one run a file, across processes. The system frees it when its holder dies.
// Beside it lie a file that names the holder, and one through which another process asks the holder to stop.
type fileLock struct {
	*flock.Flock
	holder, stop string
}

func (r *Runner) lockFor(path string) fileLock {
	name := filepath.Join(r.Settings.Cache, "locks", fmt.Sprintf("%x", sha256.Sum256([]byte(path)))[:32])
	return fileLock{flock.New(name), name + ".holder", name + ".stop"}
}

func (l fileLock) acquire(name string) error {
	if err := os.MkdirAll(filepath.Dir(l.Path()), 0o700); err != nil {
		return fault{fmt.Errorf("%w: set XDG_CACHE_HOME to a folder that you can write", err)}
	}
	// A run holds the lock alone. Whoever only looks at it shares it, and is waited for.
	for deadline := time.Now().Add(probeGrace); time.Now().Before(deadline); time.Sleep(probePoll) {
		locked, err := l.TryLock()
		if err != nil {
			return fault{fmt.Errorf("locking %s: %w", name, err)}
		}
		if locked {
			_ = os.Remove(l.stop) // It is usually not there.
			return nil
		}
		if l.held() {
			break
		}
	}
	holder, err := os.ReadFile(l.holder)
	if err != nil {
		holder = []byte("another run")
	}
	return fmt.Errorf("%s is held by %s: wait for it, or end it with `goal-lsp stop`", name, strings.TrimSpace(string(holder)))
}

func (l fileLock) sign(run int64) {
	// The name is only a courtesy to whoever is turned away.
	_ = os.WriteFile(l.holder, fmt.Appendf(nil, "run %d (pid %d)", run, os.Getpid()), 0o600)
}

func (l fileLock) release() {
	_ = os.Remove(l.holder)
	_ = os.Remove(l.stop)
	_ = l.Close()
}

// ifFree calls do, while no run can start, unless a run holds the lock. It reports whether it did.
func (l fileLock) ifFree(do func() error) (bool, error) {
	free, err := l.TryRLock()
	if !free && err == nil {
		return false, nil
	}
	defer func() { _ = l.Close() }()
	return true, do()
}

func (l fileLock) held() bool {
	free, _ := l.ifFree(func() error { return nil })
	return !free
}

// watch calls stop if another process asks for that before ctx ends.
func (l fileLock) watch(ctx context.Context, stop func()) {
	ticker := time.NewTicker(stopPoll)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if _, err := os.Stat(l.stop); err == nil {
				stop()
			}
		}
	}
}
