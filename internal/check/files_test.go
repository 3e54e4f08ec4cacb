package check

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"goal-lsp/internal/scope"
	"goal-lsp/internal/shadow"
	"goal-lsp/internal/tree"
)

// sessionOn opens a session on a new folder. A text that starts with "-> " makes a link.
func sessionOn(t testing.TB, content map[string]string) *Session {
	root := filepath.Join(must(filepath.EvalSymlinks(t.TempDir())), "my projé")
	writeAll(root, content)
	engine := New(root, shadow.New(root, shadow.Options{Cache: t.TempDir()}))
	engine.Secrets = []string{modelKey}
	s := engine.Open()
	t.Cleanup(s.Close)
	return s
}

func writeAll(root string, content map[string]string) {
	for name, text := range content {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			must(0, os.Symlink(target, filepath.Join(root, name)))
		} else {
			must(0, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
		}
	}
}

// stageAll makes a repository whose index holds the folder's files.
func stageAll(t testing.TB, dir string) {
	for _, args := range [][]string{{"init", "-q"}, {"add", "-A"}} {
		if out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v: %s", args, err, out)
		}
	}
}

func TestOnePolicyForReadingAndWriting(t *testing.T) {
	s := sessionOn(t, map[string]string{
		"app.py": "x = 1\n", "docs/a b.md": "a\n", ".gitignore": "build/\n*.log\n", "build/gen.py": "", "build/api.md": "api\n", "AGENTS.md": "",
		".env": "A=1\n", "key.txt": "-----BEGIN RSA PRIVATE" + " KEY-----\nAAAA\n", "notes.txt": modelKey, "logo.png": "\x00", "big.txt": strings.Repeat("a", 1<<20+1),
		"vendor/x/x.go": "", ".claude/settings.json": "{}", "../outside/a.txt": "out\n", "moved/a.txt": "in\n",
		"alias.py": "-> app.py", "env.txt": "-> .env", "out.txt": "-> ../outside/a.txt", "out": "-> ../outside", "manual": "-> docs",
		"git.txt": "-> .git/config", "gen.py": "-> build/gen.py", "peek.py": "-> svc/grade.py", "dangling": "-> nowhere",
		"svc/.goals/held.yaml": "criteria: [{run: python grade.py, hidden: true}]", "svc/grade.py": "", "svc/main.py": "",
		"svc/.goals/lint.yaml": "criteria: [{run: sh lint.sh}]", "svc/lint.sh": "",
	})
	stageAll(t, s.Root)
	must(0, os.RemoveAll(filepath.Join(s.Root, "moved")))
	writeAll(s.Root, map[string]string{"inner/a.py": "", "moved": "-> ../outside"})
	stageAll(t, filepath.Join(s.Root, "inner"))
	rules := scope.Rules{Everything: true, Allow: []string{"config"}, Pursued: parsed("", "objective: x\ncontext: [build/*.md, .env]")}
	f := must(s.Files(t.Context(), rules))

	want := []string{".gitignore", "AGENTS.md", "app.py", "build/api.md", "docs/a b.md", "inner/a.py", "svc/lint.sh", "svc/main.py"}
	if got := f.Files(); !slices.Equal(got, want) {
		t.Errorf("the files are %q", got)
	}
	for _, name := range append(want, "alias.py", "manual/a b.md") {
		if _, ok := f.Read(name); !ok {
			t.Errorf("%s is not shown", name)
		}
	}
	unseen := strings.Fields(`.env key.txt notes.txt logo.png big.txt build/gen.py vendor/x/x.go .claude/settings.json .git/config ../outside/a.txt
		env.txt out.txt out/a.txt moved/a.txt git.txt gen.py peek.py dangling svc/grade.py svc/.goals/held.yaml docs docs/../.env`)
	for _, name := range append(unseen, "", filepath.Join(s.Root, "app.py")) {
		if text, ok := f.Read(name); ok || text != "" {
			t.Errorf("%s is shown as %q", name, text)
		}
	}
	for _, name := range append(unseen, strings.Fields(`alias.py out/new.txt manual/new.md app.py/a.py inner/a.py inner/new.py build/api.md build/new.py
		new.log node_modules/x/index.js config/.env.local .goals/new.yaml AGENTS.md svc/lint.sh`)...) {
		for _, becomes := range []tree.File{{Content: "x\n"}, {Deleted: true}} {
			if a := f.Admit(name, becomes); a.Refused == "" || a.Outside {
				t.Errorf("%s gets %+v", name, a)
			}
		}
	}
	for _, name := range []string{"app.py", "docs/a b.md", "svc/main.py", "new/folder/é.py", "data/*.csv", ".env.example"} {
		if a := f.Admit(name, tree.File{Content: "x\n"}); a != (scope.Answer{}) {
			t.Errorf("%s gets %+v", name, a)
		}
	}
}

func TestEditingAnIgnoredFileDoesNotShowIt(t *testing.T) {
	s := sessionOn(t, files{".gitignore": "*.local\nnode_modules\n", "app.py": "", "a.local": "", "listed.local": "", "node_modules/p/i.js": ""})
	stageAll(t, s.Root)
	edited, onDisk := tree.Change{}, s.Snapshot
	for _, name := range []string{"app.py", "a.local", "listed.local", "node_modules/p/i.js"} {
		edited[name] = tree.File{Content: "unsaved\n"}
	}
	s.Snapshot = func(ctx context.Context) (tree.Snapshot, tree.Change, error) {
		snapshot, _, err := onDisk(ctx)
		return snapshot.With(edited), edited, err
	}
	objs := parsed("", "objective: x\ncontext: [listed.local]")
	f := must(s.Files(t.Context(), scope.Rules{Everything: true, Pursued: objs}))
	if got := f.Files(); !slices.Equal(got, []string{".gitignore", "app.py", "listed.local"}) {
		t.Errorf("the files are %q", got)
	}
	if lent := f.(*scopedFiles).lent(); lent["a.local"] || !lent["node_modules/p/i.js"] {
		t.Errorf("an agent gets %v", lent)
	}
	if got := (&Checker{Session: s}).sources(nil, []string{"a.local", "app.py"}); len(got) != 1 || got[0].Path != "app.py" {
		t.Errorf("the context is %+v", got)
	}
}

func TestHiddenChecksHideTestsAndNotSources(t *testing.T) {
	content := map[string]string{
		"a.go": "package a\n", "a_test.go": "", "b/b.go": "package b\n", "b/b_test.go": "//go:build holdout\n", "b/testdata/in": "", "b/rates.json": "",
		"src/app.py": "x = 1\n", "src/test_app.py": "", "tests/test_x.py": "", "tests/util.py": "", "held/reference.py": "x = 1\n", "want.txt": "",
		"grade.sh": "python3 src/test_app.py | diff - want.txt\nmypy src/app.py\n", "Makefile": "grade:\n\tgo test ./b\n",
	}
	for command, want := range map[string]string{
		"go test ./...":                     "a_test.go b/b_test.go b/testdata/in src/test_app.py tests/test_x.py tests/util.py",
		"go test ./b/...":                   "b/b_test.go b/testdata/in",
		"go test -tags=holdout ./...":       "b/b_test.go",
		"make grade":                        "b/b_test.go b/testdata/in",
		"pytest tests/":                     "tests/test_x.py tests/util.py",
		"pytest --cov=src tests held":       "held/reference.py tests/test_x.py tests/util.py",
		"cd src && python -m pytest -q":     "src/test_app.py",
		"pytest src":                        "src/test_app.py",
		"mypy src":                          "",
		"sh grade.sh":                       "grade.sh src/test_app.py want.txt",
		`pytest "tests/test_$GOAL_STEM.py"`: "tests/test_x.py",
	} {
		s := sessionOn(t, content)
		f := must(s.Files(t.Context(), scope.Rules{Everything: true, Allow: []string{"tests"}, Pursued: only(fmt.Sprintf("hidden: true, run: %q", command))}))
		hidden := slices.DeleteFunc(s.snapshot.Files(), func(file string) bool { return slices.Contains(f.Files(), file) })
		if strings.Join(hidden, " ") != want {
			t.Errorf("%s hides %v, want %s", command, hidden, want)
		}
		for _, file := range hidden {
			if f.Admit(file, tree.File{Deleted: true}).Refused == "" {
				t.Errorf("%s lets a run delete %s", command, file)
			}
		}
	}
}

func TestFilesKeepTheSnapshotsBytes(t *testing.T) {
	const marked = "\ufeffone\r\n"
	s := sessionOn(t, map[string]string{"staged": marked, "removed": "two\n", "crlf.bat": "three\r\n", ".gitattributes": "*.bat eol=crlf\n"})
	stageAll(t, s.Root)
	writeAll(s.Root, map[string]string{"read": "four\n", "copied": "five\n", "covered": "six\n"})
	f := must(s.Files(t.Context(), scope.Rules{Everything: true}))
	f.Read("read")
	admitted := f.Admit("new", tree.File{})
	must(s.run(t.Context(), tree.Change{"covered": {Content: "candidate\n"}, "read": {Deleted: true}}, shadow.Command{Script: "true"}))

	want := map[string]string{"staged": marked, "crlf.bat": "three\r\n", "read": "four\n", "copied": "five\n", "covered": "six\n"}
	for name := range want {
		writeAll(s.Root, map[string]string{name: "typed\n", "new": "typed\n"})
	}
	must(0, os.Remove(filepath.Join(s.Root, "removed")))
	want["removed"] = "two\n"
	for name, raw := range want {
		if got := s.Saved(name); got != (tree.File{Content: raw}) {
			t.Errorf("%s is saved as %+v", name, got)
		}
	}
	if got, _ := f.Read("staged"); got != "one\n" {
		t.Errorf("staged reads %q", got)
	}
	if _, ok := f.Read("new"); ok || !s.Saved("new").Deleted || f.Admit("new", tree.File{}) != admitted {
		t.Error("a file that the user made later has changed the answers")
	}
}

func BenchmarkFilesOfTenThousand(b *testing.B) {
	content := map[string]string{}
	for i := range 10_000 {
		content[fmt.Sprintf("src/package%d/module%d.py", i/50, i)] = strings.Repeat("def add(a, b):\n    return a + b\n", 100)
	}
	first := sessionOn(b, content)
	stageAll(b, first.Root)
	for b.Loop() {
		f := must(first.Open().Files(b.Context(), scope.Rules{Everything: true, Pursued: only("run: pytest")}))
		if len(f.Files()) != len(content) || f.Admit("src/new.py", tree.File{}).Refused != "" {
			b.Fatal("a file is missing or refused")
		}
	}
}
