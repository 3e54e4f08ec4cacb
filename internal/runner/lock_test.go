package runner

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"goal-lsp/internal/config"
	"goal-lsp/internal/workspace"
)

func TestARunWaitsForALookAtItsLockButNotForAnotherRun(t *testing.T) {
	r := &Runner{Settings: config.Settings{Cache: t.TempDir()}}
	synctest.Test(t, func(t *testing.T) {
		first := r.lockFor("a.go")
		if err := first.acquire(workspace.File{Path: "a.go"}); err != nil {
			t.Fatal(err)
		}
		first.sign(7)
		asked := time.Now()
		if err := r.lockFor("a.go").acquire(workspace.File{Path: "a.go"}); err == nil || !strings.Contains(err.Error(), "held by run 7") || time.Since(asked) > 0 {
			t.Fatalf("a second run got %v after %v", err, time.Since(asked))
		}
		first.release()

		go func() { _, _ = r.lockFor("a.go").ifFree(func() error { time.Sleep(time.Second); return nil }) }()
		synctest.Wait()
		next := r.lockFor("a.go")
		if err := next.acquire(workspace.File{Path: "a.go"}); err != nil {
			t.Error(err)
			time.Sleep(time.Second) // On the fake clock: the look must end before the bubble does.
		}
		next.release()
	})
}
