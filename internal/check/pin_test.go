package check

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"goal-lsp/internal/scope"
	"goal-lsp/internal/shadow"
	"goal-lsp/internal/tree"
)

// pinnedOn pins a new repository whose index holds the files, and returns its cache folder too.
func pinnedOn(t testing.TB, mirrors int, staged, untracked files) (pinned *Engine, cache string) {
	root, cache := filepath.Join(must(filepath.EvalSymlinks(t.TempDir())), "my projé"), t.TempDir()
	writeAll(root, staged)
	stageAll(t, root)
	writeAll(root, untracked)
	pinned, release, err := New(root, shadow.New(root, shadow.Options{Cache: cache})).Pin(t.Context(), mirrors)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(release)
	return pinned, cache
}

func slotsIn(cache string) int {
	return len(must(filepath.Glob(filepath.Join(cache, "shadows", "*", "work"))))
}

func TestPinnedSessionsShareMirrors(t *testing.T) {
	t.Parallel()
	e, cache := pinnedOn(t, 2, files{"a": "a\n", "b": "b\n"}, nil)
	must(e.Open().Files(t.Context(), scope.Rules{File: "a"}))
	if n := slotsIn(cache); n != 0 {
		t.Errorf("%d mirrors were made before any command", n)
	}
	var all sync.WaitGroup
	for i := range 12 {
		all.Go(func() {
			s, text := e.Open(), fmt.Sprintln(i)
			t.Cleanup(s.Close)
			got := must(s.run(t.Context(), tree.Change{"a": {Content: text}}, shadow.Command{Script: "cat a b; echo spoilt > b"}))
			if got.Output != text+"b\n" || len(s.Drifted) > 0 {
				t.Errorf("session %d saw %q, and %q drifted", i, got.Output, s.Drifted)
			}
		})
	}
	all.Wait()
	if n := slotsIn(cache); n > 2 {
		t.Errorf("there are %d mirrors", n)
	}
}

func TestALateMirrorHoldsThePinnedState(t *testing.T) {
	t.Parallel()
	e, _ := pinnedOn(t, 1, files{"edited": "1\n", "removed": "2\n"}, files{"read": "3\n", "lost": "4\n"})
	e.Open().Saved("read")
	writeAll(e.Root, files{"edited": "x\n", "read": "x\n", "lost": "x\n", "added": "x\n"})
	must(0, os.Remove(filepath.Join(e.Root, "removed")))
	for range 2 {
		s := e.Open()
		got := must(s.run(t.Context(), nil, shadow.Command{Script: "cat edited removed read; test ! -e added"}))
		if got.Output != "1\n2\n3\n" || got.ExitCode != 0 || !slices.Equal(s.Drifted, []string{"lost"}) {
			t.Errorf("the command gave %+v, and %q drifted", got, s.Drifted)
		}
	}
}

func TestAPinMakesDoWithTheMirrorsThatItHas(t *testing.T) {
	t.Parallel()
	e, _ := pinnedOn(t, 3, files{"a": "a\n"}, nil)
	for range 2 { // Others hold all the places but one, and the one that spare mirrors leave free.
		other := e.Shadow.Hold(nil)
		must(0, other.Take(t.Context(), false))
		t.Cleanup(other.Close)
	}
	var all sync.WaitGroup
	for range 6 {
		all.Go(func() { must(e.Open().run(t.Context(), nil, shadow.Command{Script: "true"})) })
	}
	all.Wait()
	unpinned := e.pin.live.Open()
	defer unpinned.Close()
	if got := must(unpinned.run(t.Context(), nil, shadow.Command{Script: "cat a"})); got.Output != "a\n" || len(e.pin.mirrors) != 1 {
		t.Errorf("another session saw %q beside %d pinned mirrors", got.Output, len(e.pin.mirrors))
	}
}

func TestPinnedSessionsDoNotShareWhatTheyInclude(t *testing.T) {
	t.Parallel()
	e, _ := pinnedOn(t, 1, files{".gitignore": "notes\n", "a": ""}, files{"notes": "private\n"})
	with := must(e.Open().Files(t.Context(), scope.Rules{File: "a", Pursued: parsed("", "objective: x\ncontext: [notes]")}))
	without := must(e.Open().Files(t.Context(), scope.Rules{File: "a"}))
	if _, shown := with.Read("notes"); !shown {
		t.Error("the context is not shown")
	}
	if _, shown := without.Read("notes"); shown {
		t.Error("another session's context is shown")
	}
}
