//go:build linux

package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"goal-lsp/internal/tree"
)

var noFile = tree.File{Deleted: true}

func content(text string) tree.File { return tree.File{Content: text} }

// contents has every file in the root, so that a draft that was left behind shows.
func contents(t *testing.T, root string) files {
	t.Helper()
	entries, err := os.ReadDir(root)
	must(t, err)
	all := files{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(root, entry.Name()))
		must(t, err)
		all[entry.Name()] = string(data)
	}
	return all
}

func TestReplaceNeedsTheExpectedState(t *testing.T) {
	states := []tree.File{noFile, content(""), content("old\r\n"), content("old\r\nand more")}
	asFiles := func(state tree.File) files {
		if state.Deleted {
			return files{}
		}
		return files{"a": state.Content}
	}
	for _, actual := range states {
		for _, from := range states {
			for _, to := range states {
				f := File{newRoot(t, asFiles(actual)), "a"}
				want, wantErr := to, error(nil)
				if from != actual {
					want, wantErr = actual, ErrChanged
				}
				equal(t, f.Replace(from, to), wantErr)
				equal(t, contents(t, f.Root), asFiles(want))
			}
		}
	}
	refused(t, File{newRoot(t, nil), "no/x"}.Replace(noFile, content("")), "no/x cannot be saved")
}

func TestReplaceKeepsLinksOwnerAndMode(t *testing.T) {
	for _, linked := range []bool{false, true} {
		f := File{newRoot(t, files{"run.sh": "the old text", "alias": "-> run.sh"}), "run.sh"}
		want := files{"run.sh": "new", "alias": "new"}
		if linked {
			must(t, os.Link(f.Abs(), filepath.Join(f.Root, "twin")))
			want["twin"] = "new"
		}
		if os.Geteuid() == 0 {
			must(t, os.Chown(f.Abs(), 1234, 5678))
		}
		must(t, os.Chmod(f.Abs(), 0o751))
		attributes := func() []uint32 {
			var stat syscall.Stat_t
			must(t, syscall.Stat(f.Abs(), &stat))
			return []uint32{stat.Uid, stat.Gid, stat.Mode}
		}
		before := attributes()
		must(t, File{f.Root, "alias"}.Replace(content("the old text"), content("new")))
		equal(t, contents(t, f.Root), want)
		equal(t, attributes(), before)
	}
}

// Each last step is given a file that was saved or moved after Replace had looked at it.
func TestLastMomentSaveIsKept(t *testing.T) {
	for step, finish := range map[string]func(name string) error{
		"swap":      func(name string) error { return swapIn(name, "old", "ours") },
		"overwrite": func(name string) error { return overwrite(name, "old", "ours") },
		"remove":    func(name string) error { return remove(name, "old") },
	} {
		f := File{newRoot(t, files{"a": "saved"}), "a"}
		if err := finish(f.Abs()); !errors.Is(err, ErrChanged) {
			t.Errorf("%s: %v", step, err)
		}
		if err := finish(f.Abs() + ".moved"); err == nil {
			t.Errorf("%s wrote a file that had moved", step)
		}
		equal(t, contents(t, f.Root), files{"a": "saved"})
	}
}
