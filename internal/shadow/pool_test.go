//go:build linux

package shadow

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"goal-lsp/internal/tree"
)

func (f *fixture) hasMirrors(want int) {
	f.Helper()
	if found, _ := filepath.Glob(filepath.Join(f.opts.Cache, "shadows", "*", "root")); len(found) != want {
		f.Errorf("%d mirrors, want %d", len(found), want)
	}
}

func TestFifthHolderWaits(t *testing.T) {
	f := newFixture(t, false, files{"a": "old"})
	var holders []*Held
	for range 4 {
		f.reopen()
		f.keep(nil)
		f.must(f.held.Reserve(t.Context(), nil))
		holders = append(holders, f.held)
	}
	f.keep(files{"a": "before the wait"})
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := f.held.Run(ctx, nil, Command{Script: ":"}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("with no free mirror: %v", err)
		}
		reserved := make(chan error)
		go func() {
			reserved <- f.held.Reserve(t.Context(), func() (tree.Change, error) { return changeOf(files{"a": "after the wait"}), nil })
		}()
		synctest.Wait()
		holders[2].Close()
		if err := <-reserved; err != nil {
			t.Error(err)
		}
	})
	f.prints(nil, "cat a", "after the wait")
	f.hasMirrors(4)

	_, err := once(t.Context(), f.WithMirrors(5), nil, Command{Script: ":"})
	f.must(err)
	f.hasMirrors(5)
}

func TestClosedMirrorKeepsNoJunk(t *testing.T) {
	const litter = `mkdir -p out/deep target; touch target/CACHEDIR.TAG
		for f in junk d/junk out/deep/junk .git/junk log "$GOAL_LSP_SIDE/junk"; do echo litter >> "$f"; done; chmod 500 out/deep`
	inBothModes(t, files{"d/a": "a", "log": "log"}, func(f *fixture) {
		f.user("git init -q")
		for _, script := range []string{litter, litter + "; echo ready; sleep 60"} {
			ctx, cancel := context.WithCancel(f.Context())
			_, _ = once(ctx, f.Shadow, nil, Command{Script: script, Output: cancelling(cancel)})
			cancel()
			f.must(filepath.WalkDir(f.opts.Cache, func(name string, _ fs.DirEntry, err error) error {
				if strings.HasSuffix(name, "/junk") || strings.HasSuffix(name, "/log") {
					f.Errorf("%s is left", name)
				}
				return err
			}))
			f.prints(nil, "cat log; ls target", "logCACHEDIR.TAG\n")
		}
	})
}

// cancelling stops a command at its first output.
type cancelling context.CancelFunc

func (cancel cancelling) Write(p []byte) (int, error) {
	cancel()
	return len(p), nil
}
