package runner

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
)

const (
	// probeGrace outlasts a look at a lock, which may wait for the database to record an interrupted run.
	probeGrace = 30 * time.Second
	probePoll  = 5 * time.Millisecond
	stopPoll   = 100 * time.Millisecond
)

// A fileLock allows one run a file, across the processes that share either the database or the cache folder.
// Its first part is the one that all users of the database can see.
type fileLock []lockFile

func (r *Runner) lockFor(path string) fileLock {
	in := func(folder, setting string) lockFile {
		name := filepath.Join(folder, fmt.Sprintf("%x", sha256.Sum256([]byte(path)))[:32])
		return lockFile{flock.New(name), name + ".holder", name + ".stop", setting}
	}
	cached := in(filepath.Join(r.Settings.Cache, "locks"), "XDG_CACHE_HOME")
	if !filepath.IsAbs(r.Settings.Database) { // It is in memory.
		return fileLock{cached}
	}
	return fileLock{in(r.Settings.Database+"-locks", "GOAL_DB"), cached}
}

func (l fileLock) acquire(file workspace.File) error {
	for i, part := range l {
		if err := part.acquire(file); err != nil {
			l[:i].release()
			return err
		}
	}
	return nil
}

func (l fileLock) sign(run int64) {
	for _, part := range l {
		// The name is only a courtesy to whoever is turned away.
		_ = os.WriteFile(part.holder, fmt.Appendf(nil, "run %d (pid %d)", run, os.Getpid()), 0o600)
	}
}

func (l fileLock) release() {
	for _, part := range l {
		_ = os.Remove(part.holder)
		_ = os.Remove(part.stop)
		_ = part.Close()
	}
}

// ifFree calls do, while no run of this database can start, unless one holds the lock. It reports whether it did.
func (l fileLock) ifFree(do func() error) (bool, error) { return l[0].ifFree(do) }

func (l fileLock) held() bool { return slices.ContainsFunc(l, lockFile.held) }

// evict asks the holder to stop, and waits for it to let go.
func (l fileLock) evict(ctx context.Context) error {
	for _, part := range l {
		if !part.held() {
			continue
		}
		if err := os.WriteFile(part.stop, nil, 0o600); err != nil {
			return err
		}
		if _, err := part.TryRLockContext(ctx, stopPoll/5); err != nil {
			return err
		}
		if err := part.Close(); err != nil {
			return err
		}
	}
	return nil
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
			if slices.ContainsFunc(l, lockFile.askedToStop) {
				stop()
			}
		}
	}
}

// A lockFile is freed by the system when its holder dies.
// Beside it lie a file that names the holder, and one through which another process asks the holder to stop.
type lockFile struct {
	*flock.Flock
	holder, stop string
	// setting is the variable that moves it.
	setting string
}

func (l lockFile) acquire(file workspace.File) error {
	name, stop := "the project", "goal-lsp stop"
	if !isWhole(file) {
		name, stop = file.Path, stop+" "+text.ShellWord(file.Path)
	}
	if err := os.MkdirAll(filepath.Dir(l.Path()), 0o700); err != nil {
		return l.unwritable(err)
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
	return fmt.Errorf("%s is held by %s: wait for it, or end it with `%s`", name, strings.TrimSpace(string(holder)), stop)
}

func (l lockFile) unwritable(err error) error {
	return fault{fmt.Errorf("%w: set %s to a place that you can write", err, l.setting)}
}

func (l lockFile) ifFree(do func() error) (bool, error) {
	free, err := l.TryRLock()
	if !free && err == nil {
		return false, nil
	}
	defer func() { _ = l.Close() }()
	return true, do()
}

func (l lockFile) held() bool {
	free, _ := l.ifFree(func() error { return nil })
	return !free
}

func (l lockFile) askedToStop() bool {
	_, err := os.Stat(l.stop)
	return err == nil
}
