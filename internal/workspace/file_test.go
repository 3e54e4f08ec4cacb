package workspace

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"goal-lsp/internal/text"
)

// files maps paths to contents. A content of "-> TARGET" makes a link.
type files map[string]string

func newRoot(t *testing.T, contents files) string {
	t.Helper()
	root := canonical(t.TempDir())
	write(t, root, contents)
	return root
}

func write(t *testing.T, root string, contents files) {
	t.Helper()
	for name, content := range contents {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			must(t, os.Symlink(target, path))
		} else {
			must(t, os.WriteFile(path, []byte(content), 0o644))
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v, want one line with %q", err, want)
	}
}

func TestRoot(t *testing.T) {
	top := newRoot(t, files{"repo/.git/HEAD": "", "repo/a/x": "", "repo/sub/.git": "gitdir: x", "plain/a/x": "", "link": "-> repo/a"})
	for _, test := range [][3]string{
		{"repo/a", "repo/a", "repo"}, {"repo/sub", "repo", "repo/sub"}, {"link", ".", "repo"}, {"repo/missing/b", ".", "repo"},
		{"plain/a", "plain", "plain"}, {"plain/a", "pla", "plain/a"},
	} {
		equal(t, Root(filepath.Join(top, test[0]), filepath.Join(top, test[1])), filepath.Join(top, test[2]))
	}
}

func TestLocate(t *testing.T) {
	top := newRoot(t, files{
		"repo/.git/HEAD": "", "repo/a b/é.go": "", "repo/alias.go": "-> a b/é.go", "door": "-> repo", "outside/x": "",
		"repo/escape": "-> ../outside/x", "repo/tunnel": "-> ../outside", "repo/broken": "-> nowhere",
	})
	t.Chdir(top)
	for path, want := range map[string]string{
		"repo/a b/é.go": "a b/é.go", "repo/alias.go": "a b/é.go", "door/a b/../alias.go": "a b/é.go", "door/new.go": "new.go",
	} {
		got, err := Locate(path, "")
		must(t, err)
		equal(t, got, File{filepath.Join(top, "repo"), want})
	}
	got, err := Locate("outside/x", ".")
	must(t, err)
	equal(t, got, File{top, "outside/x"})
	for path, want := range map[string]string{
		"repo/no/x.go": "there is no folder", "outside/x/y": "there is no folder", "repo/a b": "is a folder", "repo/new/": "is a folder",
		"repo/escape": "outside " + filepath.Join(top, "repo"), "repo/tunnel/new": "links to", "repo/broken": "a broken link",
	} {
		_, err := Locate(path, top)
		refused(t, err, want)
	}
}

func TestRead(t *testing.T) {
	root := newRoot(t, files{"saved": "\uFEFFa\r\nb", "binary": "a\x00", "latin": "caf\xe9", "huge": ""})
	must(t, os.Truncate(filepath.Join(root, "huge"), 1000*text.MaxBytes))
	must(t, exec.Command("mkfifo", filepath.Join(root, "pipe")).Run())
	for name, want := range map[string]string{"saved": "\uFEFFa\r\nb", "missing": ""} {
		raw, err := File{root, name}.Read()
		must(t, err)
		equal(t, raw, want)
	}
	for name, want := range map[string]string{"binary": "binary", "latin": "not UTF-8", "huge": "larger than the 1 MiB", "pipe": "not a regular file"} {
		_, err := File{root, name}.Read()
		refused(t, err, name+": "+want)
	}
}

func TestFSStaysInsideTheRoot(t *testing.T) {
	top := newRoot(t, files{"root/a/x": "inside", "outside": "outside"})
	fsys := File{Root: filepath.Join(top, "root")}.FS()
	must(t, fstest.TestFS(fsys, "a/x"))
	write(t, top, files{"root/absolute": "-> " + filepath.Join(top, "root/a/x"), "root/up": "-> .."})
	data, err := fs.ReadFile(fsys, "absolute")
	must(t, err)
	equal(t, string(data), "inside")
	_, err = fs.ReadFile(fsys, "up/outside")
	refused(t, err, "leaves the root")
}
