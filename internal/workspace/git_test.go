package workspace

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// sh runs a script in a folder, with none of the user's git configuration.
func sh(t *testing.T, dir, script string) string {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	cmd := exec.Command("sh", "-ec", `commit() { git add -A; git -c user.name=test -c user.email=test commit -qm test; }; `+script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func newRepository(t *testing.T, contents files) string {
	t.Helper()
	root := newRoot(t, contents)
	sh(t, root, "git init -qb main; commit")
	return root
}

func TestFiles(t *testing.T) {
	inGit := newRepository(t, files{".gitignore": "node_modules\n", "a/é \"x\".go": "", "gone": "", "link": "-> a"})
	must(t, os.Remove(filepath.Join(inGit, "gone")))
	plain := newRoot(t, files{".gitignore": "", "a/é \"x\".go": "", "link": "-> a"})
	for _, root := range []string{inGit, plain} {
		write(t, root, files{"-[n]ew": "", "-new": "", "node_modules/x.js": ""})
		got, err := Files(t.Context(), root, nil)
		must(t, err)
		equal(t, got, []string{"-[n]ew", "-new", ".gitignore", "a/é \"x\".go"})
		got, err = Files(t.Context(), root, []string{"link", filepath.Join(root, "a"), "-[n]ew"})
		must(t, err)
		equal(t, got, []string{"-[n]ew", "a/é \"x\".go"})
		_, err = Files(t.Context(), root, []string{"missing"})
		refused(t, err, "missing: no such file")
		_, err = Files(t.Context(), root, []string{".."})
		refused(t, err, "is outside")
	}
}

func TestChanged(t *testing.T) {
	contents := files{".gitignore": "ignored\n"}
	for name := range strings.FieldsSeq("same theirs committed edited renamed moved deleted dropped") {
		contents[name] = strings.Repeat(name+"\n", 20)
	}
	root := newRepository(t, contents)
	fork := sh(t, root, `git rev-parse HEAD; git branch topic; echo x >> theirs; commit; git switch -q topic
		echo x >> committed; git mv renamed 'é renamed'; echo added > added; commit
		echo x >> edited; echo new > 'un tracked'; touch ignored same`)
	want := map[string]string{"committed": "committed", "edited": "edited", "é renamed": "renamed", "added": "", "un tracked": ""}
	base, got, err := Changed(t.Context(), root, "main")
	must(t, err)
	equal(t, base, fork)
	equal(t, got, want)

	status := sh(t, root, "rm deleted; mv moved unstaged; echo x >> unstaged; git rm -q --cached dropped; git status --porcelain")
	want["unstaged"] = "moved"
	_, got, err = Changed(t.Context(), root, "main")
	must(t, err)
	equal(t, got, want)
	equal(t, sh(t, root, "git status --porcelain"), status)
}

func TestChangedExplainsMissingHistory(t *testing.T) {
	root := newRepository(t, files{"a": ""})
	sh(t, root, `git branch old; echo x > a; commit; git switch -q --orphan other; touch b; commit; git switch -q main
		git clone -q --depth 1 --no-single-branch "file://$PWD" shallow`)
	for _, test := range [][3]string{
		{root, "nope", `git knows no commit "nope"; check the name`},
		{root, "--output=x", `git knows no commit "--output=x"`},
		{root, "old..main", `git knows no commit "old..main"`},
		{root, "other", "share no history; name the branch"},
		{filepath.Join(root, "shallow"), "HEAD~1", "git fetch --unshallow"},
		{filepath.Join(root, "shallow"), "origin/old", "git fetch --unshallow"},
		{t.TempDir(), "main", "is not a git repository"},
	} {
		_, _, err := Changed(t.Context(), test[0], test[1])
		refused(t, err, test[2])
	}
}

func TestAtRef(t *testing.T) {
	root := newRepository(t, files{".goals/é a.yaml": "old", "a.b": "", "a/b": "b"})
	write(t, root, files{".goals/é a.yaml": "new", "link": "-> .goals", "a/up": "-> ../..", "loop": "-> loop", "huge": strings.Repeat("x", MaxSearchBytes+1)})
	sh(t, root, "commit; echo edited > a/b")
	before, err := AtRef(t.Context(), root, "HEAD~1")
	must(t, err)
	must(t, fstest.TestFS(before, ".goals/é a.yaml", "a.b", "a/b"))
	head, err := AtRef(t.Context(), root, "HEAD")
	must(t, err)
	read := func(fsys fs.FS, name string) string {
		data, err := fs.ReadFile(fsys, name)
		if err != nil {
			return cause(err).Error()
		}
		return string(data)
	}
	equal(t, read(before, ".goals/é a.yaml"), "old")
	for name, want := range map[string]string{
		"link/é a.yaml": "new", "a/b": "b", "a/up/x": "a link that leaves the root", "loop": "too many links",
		"huge": "larger than the 64 MiB limit; split or exclude it", "missing": "file does not exist",
	} {
		equal(t, read(head, name), want)
	}
}
