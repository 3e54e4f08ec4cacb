package workspace

import (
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
		{"commit", ""},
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
}
