package check

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"goal-lsp/internal/generate"
	"goal-lsp/internal/locate"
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

func TestAModeOrADependencyThatMovesUnderAPinHasDrifted(t *testing.T) {
	t.Parallel()
	e, _ := pinnedOn(t, 1, files{"script": "true\n"}, files{"vendor/v": "1\n"})
	writeAll(e.Root, files{"vendor/v": "22\n"})
	must(0, os.Chmod(filepath.Join(e.Root, "script"), 0o755))
	s := e.Open()
	got := must(s.run(t.Context(), nil, shadow.Command{Script: "test -e vendor/v"}))
	if got.ExitCode != 0 || !slices.Equal(s.Drifted, []string{"script", "vendor/v"}) {
		t.Errorf("the command gave %+v, and %q drifted", got, s.Drifted)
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

func TestPinnedContextIsTheSnapshots(t *testing.T) {
	t.Parallel()
	e, _ := pinnedOn(t, 1, files{
		"app.py": "", "test_app.py": "pinned\n", "docs/a.md": "a\n", "grade.py": "", "test_grade.py": "hidden\n", ".gitignore": "test_gen.py\nnotes\n",
		".goals/held.yaml": "criteria: [{run: pytest test_grade.py, hidden: true}]",
	}, files{"gen.py": "", "test_gen.py": "ignored\n", "notes": "listed\n"})
	writeAll(e.Root, files{"test_app.py": "later\n"})
	for _, test := range []struct{ file, objective, want string }{
		{"app.py", "objective: x", "[{test_app.py pinned\n}]"},
		{"gen.py", "objective: x", "[]"},
		{"grade.py", "objective: x", "[]"},
		{"app.py", "objective: x\ncontext: ['*.md', notes, test_$GOAL_STEM.py]", "[{docs/a.md a\n} {notes listed\n} {test_app.py pinned\n}]"},
		{"docs/a.md", "objective: x\ncontext: ['*.md', notes, test_$GOAL_STEM.py]", "[{notes listed\n}]"},
	} {
		k := &Checker{Session: e.Open(), File: test.file}
		if got := fmt.Sprint(k.Context(parsed("", test.objective), nil)); got != test.want {
			t.Errorf("%s under %q gets %q", test.file, test.objective, got)
		}
	}
}

func TestManyPinnedSessionsLendCopiesAtOnce(t *testing.T) {
	t.Parallel()
	e, _ := pinnedOn(t, 2, files{"own": "0\n", "edited": "1\n", "removed": "2\n"}, nil)
	writeAll(e.Root, files{"edited": "x\n", "added": "x\n"})
	must(0, os.Remove(filepath.Join(e.Root, "removed")))
	var all sync.WaitGroup
	for i := range 6 {
		all.Go(func() {
			k, work := &Checker{Session: e.Open(), File: "own", Saved: "0\n"}, generate.Work{}
			defer k.Close()
			lent := must(k.Lend(t.Context(), must(k.Files(t.Context(), scope.Rules{File: "own"})), k.as(fmt.Sprintln(i)), &work))
			must(k.Shadow.Host(t.Context(), shadow.Guest{Script: "cat edited removed added >> own", Copy: lent, Starting: func() {}, Exited: func() {}}))
			want := tree.Change{"own": {Content: fmt.Sprintln(i) + "1\n2\n"}}
			got := must(k.run(t.Context(), work.Change, shadow.Command{Script: "cat own"}))
			if !maps.Equal(work.Change, want) || got.Output != want["own"].Content {
				t.Errorf("agent %d left %v, and a check saw %q", i, work.Change, got.Output)
			}
		})
	}
	all.Wait()
}

func TestARunOfManySearchesOnlyNearItsFile(t *testing.T) {
	t.Parallel()
	content := files{"src/m100.py": "tax(far())\n", "src/m101.py": "def tax(x):\n    return x\n", "z/far.py": "def far():\n    return 1\n", "tests/test_m100.py": "", "src/m102.pem": "-----BEGIN RSA PRIVATE" + " KEY-----\nAAAA\n"}
	for i := range 3 * nearFiles {
		content[fmt.Sprintf("src/m%03d_.py", i)] = "x = 1\n"
	}
	e, _ := pinnedOn(t, 1, content, nil)
	for rules, want := range map[*scope.Rules]string{{File: "src/m100.py"}: "[src/m101.py]", {File: "src/m100.py", Everything: true}: "[src/m101.py z/far.py]"} {
		f := must(e.Open().Files(t.Context(), *rules))
		near := f.(scope.Neighbourhood).Near()
		if !rules.IsWide() && (len(near) > nearFiles+1 || !slices.Contains(near, "tests/test_m100.py") || slices.Contains(near, "src/m102.pem")) {
			t.Errorf("near are %q", near)
		}
		var shown []string
		for _, view := range locate.Find(f, locate.Clues{File: rules.File, Lines: []int{1}, Among: near}, 2000).Views {
			if strings.Contains(view.Text, "def ") {
				shown = append(shown, view.Path)
			}
		}
		if slices.Sort(shown); fmt.Sprint(shown) != want {
			t.Errorf("%+v shows %v", rules, shown)
		}
	}
}

// BenchmarkPinnedRun is what the engine does for one small run, which should not depend on the project's size.
func BenchmarkPinnedRun(b *testing.B) {
	objs := parsed("", "criteria: [{run: 'test -f \"$GOAL_FILE\"'}]")
	for _, size := range []int{300, 3000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			name, content := func(i int) string { return fmt.Sprintf("p%d/f%d.py", i%size/20, i%size) }, files{}
			for i := range size {
				content[name(i)] = strings.Repeat(fmt.Sprintf("value%d = total(1)\n", i), 50)
			}
			e, _ := pinnedOn(b, 1, content, nil)
			run := func(i int) {
				k := &Checker{Session: e.Open(), File: name(i), Saved: content[name(i)]}
				defer k.Close()
				f := must(k.Files(b.Context(), scope.Rules{File: k.File, Pursued: objs}))
				k.Context(objs, must(k.Check(b.Context(), k.File, objs, k.as("x = 1\n"), nil)))
				locate.Find(f, locate.Clues{File: k.File, Lines: []int{1}, Among: f.(scope.Neighbourhood).Near()}, 8000)
			}
			for i := range 12 {
				run(i)
			}
			for i := 0; b.Loop(); i++ {
				run(i)
			}
		})
	}
}
