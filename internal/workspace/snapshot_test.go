package workspace

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"goal-lsp/internal/tree"
)

func TestWhatMovesASnapshot(t *testing.T) {
	root := newRepository(t, files{"a": "1\n", "é b": "2\n", ".gitignore": "*.log\n"})
	disk := &Snapshotter{Root: root, Exclude: []string{"data"}}
	take := func() tree.Snapshot {
		snapshot, err := disk.Take(t.Context(), time.Now())
		must(t, err)
		return snapshot
	}
	for _, step := range []struct{ script, moved string }{
		{"touch a; echo x > dev.log; mkdir data; echo x > data/big", ""},
		{"echo 3 > 'é b'", "é b"},
		{"echo 4 > 'é b'", "é b"},
		{"echo new > c", "c"},
		{"chmod +x c", "c"},
		{"commit", ""},
		{"chmod -x c", "c"},
		{"git config core.fileMode false", ""},
		{"chmod +x c", "c"},
		{"chmod +x a", "a"},
		{"mkdir -p vendor/lib; echo 1 > vendor/lib/v.go", "vendor/lib/v.go"},
		{"echo 22 > vendor/lib/v.go", "vendor/lib/v.go"},
		{"mkdir __pycache__; echo x > __pycache__/a.pyc; echo x > vendor/v.log", ""},
		{"rm -r vendor", "vendor/lib/v.go"},
		{"rm c", "c"},
		{"git update-index --assume-unchanged a; echo 5 > a", "a"},
		{"git init -q inner; echo 6 > inner/d", "inner/d"},
		{"rm -rf .git dev.log", ""},
		{"echo 7 > a", "a"},
	} {
		before := take()
		sh(t, root, step.script)
		after := take()
		if moved := strings.Join(before.Moved(after), ","); moved != step.moved || (before.Around() == after.Around()) != (moved == "") {
			t.Errorf("%s: moved %q, want %q", step.script, moved, step.moved)
		}
	}

	edited := take().With(tree.Change{"a": {Content: "8\n"}, "é b": {Deleted: true}})
	equal(t, edited.Around("a", "é b"), take().Around("a", "é b"))
	sh(t, root, "echo 8 > a; rm 'é b'")
	equal(t, edited.Around(), take().Around())

	// A file's own mode is part of what lies around its text.
	sh(t, root, "chmod -x a")
	equal(t, edited.Around("a") == take().Around("a"), false)

	// A new script is saved as it was checked.
	script := tree.File{Content: "#!/bin/sh\n"}
	edited = take().With(tree.Change{"run": script})
	must(t, File{root, "run"}.Replace(tree.File{Deleted: true}, script))
	sh(t, root, "./run")
	equal(t, edited.Around(), take().Around())
}

func TestFilesThatDifferOnlyInModeAreNotRead(t *testing.T) {
	all := files{"edited": "1\n"}
	for i := range manyModes {
		all[strconv.Itoa(i)] = "1\n"
	}
	root := newRepository(t, all)
	sh(t, root, "git config core.fileMode false; chmod +x *; echo 22 > edited")
	disk := &Snapshotter{Root: root}
	snapshot, err := disk.Take(t.Context(), time.Now())
	must(t, err)
	equal(t, len(disk.known), 1)
	equal(t, snapshot.ID("0")+snapshot.Mark("0"), tree.ContentID("1\n")+tree.Executable)
	equal(t, snapshot.ID("edited")+snapshot.Mark("edited"), tree.ContentID("22\n")+tree.Executable)
}

func TestWhatAnEarlierReleaseStored(t *testing.T) {
	r := Recorder{Root: newRepository(t, files{"a": "1\n", "b": "2\n"}), Folder: t.TempDir()}
	id := tree.ContentID("1\n")
	if old := fmt.Sprintf("%x", sha256.Sum256([]byte("a\x00"+id))); tree.NewSnapshot(files{"a": id}, nil).Around() == old {
		t.Error("a sum that knew no modes still matches")
	}

	must(t, WriteWhole(r.listOf("old"), fmt.Appendf(nil, "\"a\" %q 2 false\n\"b\" %q 2 false\n", id, tree.ContentID("2\n"))))
	sh(t, r.Root, "chmod +x a; echo 3 > b; mkdir venv; echo 4 > venv/c")
	nowID, err := r.Record(t.Context())
	must(t, err)
	then, err := r.Load("old")
	must(t, err)
	now, err := r.Load(nowID)
	must(t, err)
	equal(t, fmt.Sprint(then.IsOld, now.IsOld, r.Since(t.Context(), then, now).Origins), "true false map[b:b]")
}
