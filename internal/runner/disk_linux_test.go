package runner

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"goal-lsp/agent"
	"goal-lsp/internal/config"
	"goal-lsp/internal/store"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
)

// The change under test is written in this order: a.txt, "b/new é/c.txt", held.txt, m.txt, and the deletions.
var (
	missing   = tree.File{Deleted: true}
	oldTexts  = tree.Change{"a.txt": {Content: "\ufeffa\r\n"}, "b/new é/c.txt": missing, "held.txt": {Content: "held, and long\n"}, "m.txt": {}, "gone/run.sh": {Content: "exit\n"}}
	newTexts  = tree.Change{"a.txt": {Content: "\ufeffA\r\n"}, "b/new é/c.txt": {}, "held.txt": {Content: "HELD\n"}, "m.txt": {Content: "M"}, "gone/run.sh": missing}
	oldLayout = map[string]string{"a.txt": "\ufeffa\r\n", "held.txt": "held, and long\n", "m.txt": "", "gone": "folder", "gone/run.sh": "exit\n"}
	newLayout = map[string]string{"a.txt": "\ufeffA\r\n", "b": "folder", "b/new é": "folder", "b/new é/c.txt": "", "held.txt": "HELD\n", "m.txt": "M"}
)

// A diskCase is a project with run 1 on offer.
type diskCase struct {
	*testing.T
	*Runner
	home, root string
	said       []string
}

func openDiskCase(t *testing.T, home string) *diskCase {
	d := &diskCase{T: t, home: home, root: filepath.Join(home, "project")}
	d.Runner = New(config.Settings{Database: filepath.Join(home, "goals.db"), Cache: filepath.Join(home, "cache")})
	d.Notify = func(sentence string) { d.said = append(d.said, sentence) }
	t.Cleanup(func() { d.ok(d.Close()) })
	return d
}

func newDiskCase(t *testing.T) *diskCase {
	t.Parallel()
	d := openDiskCase(t, t.TempDir())
	for file, state := range oldTexts {
		if !state.Deleted {
			d.save(file, state.Content)
		}
	}
	record := store.Run{Root: d.root, Path: d.abs("a.txt"), Offered: true, Report: agent.NewReport("a.txt")}
	d.ok(d.store.BeginRun(&record))
	record.Report.Outcome = agent.Achieved
	d.ok(d.store.EndRun(record, store.Sequel{}))
	return d
}

func (d *diskCase) ok(err error) {
	if d.Helper(); err != nil {
		d.Fatal(err)
	}
}

func (d *diskCase) abs(file string) string { return filepath.Join(d.root, file) }

func (d *diskCase) save(file, content string) {
	d.ok(os.MkdirAll(filepath.Dir(d.abs(file)), 0o755))
	d.ok(os.WriteFile(d.abs(file), []byte(content), 0o755))
}

func (d *diskCase) write(ctx context.Context, from, to tree.Change) error {
	return d.recorded(NewDisk(workspace.File{Root: d.root, Path: "."}), Candidate{Run: 1, Iteration: 2}).Write(ctx, from, to)
}

func (d *diskCase) layout() map[string]string {
	found := map[string]string{}
	d.ok(fs.WalkDir(os.DirFS(d.root), ".", func(name string, entry fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(d.abs(name)); err == nil && !entry.IsDir() {
			found[name] = string(content)
		} else if name != "." {
			found[name] = "folder"
		}
		return err
	}))
	return found
}

func (d *diskCase) wantLayout(want map[string]string) {
	if d.Helper(); !maps.Equal(d.layout(), want) {
		d.Errorf("the project holds %q, want %q", d.layout(), want)
	}
}

// wantRecovery runs two commands, of which only the first has something to say.
func (d *diskCase) wantRecovery(delivered bool, says string) {
	d.Helper()
	d.ok(d.recoverInterrupted())
	record, err := d.record(1)
	d.ok(err)
	if len(d.said) != 1 || !strings.Contains(d.said[0], says) || !slices.Equal(record.Report.Warnings, d.said) {
		d.Errorf("it said %q and recorded %q, want %q once", d.said, record.Report.Warnings, says)
	}
	if record.Offered == delivered || slices.Equal(record.Delivered, []int{2}) != delivered {
		d.Errorf("offered %v, delivered %v", record.Offered, record.Delivered)
	}
}

// hold makes a write to held.txt wait until release is called. A file with two names is written in place, and
// the system keeps whoever opens a leased file for writing waiting. The lease changes its type when one does.
func (d *diskCase) hold() (await, release func()) {
	d.ok(os.Link(d.abs("held.txt"), filepath.Join(d.home, "second name")))
	file, err := os.Open(d.abs("held.txt"))
	d.ok(err)
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	d.ok(err)
	return func() {
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			if lease, _ := unix.FcntlInt(file.Fd(), unix.F_GETLEASE, 0); lease != unix.F_RDLCK {
				return
			}
		}
		d.Fatal("nothing came to write held.txt")
	}, func() { d.ok(file.Close()) }
}

const diskHome = "DISK_TEST_HOME"

// startWriter returns once another process has written two of the files.
func (d *diskCase) startWriter() (kill func()) {
	await, release := d.hold()
	writer := exec.CommandContext(d.Context(), os.Args[0], "-test.run=^TestAWriteLandsWhole$")
	writer.Env = append(os.Environ(), diskHome+"="+d.home)
	d.ok(writer.Start())
	await()
	if half := d.layout(); half["a.txt"] != newLayout["a.txt"] || half["m.txt"] != oldLayout["m.txt"] {
		d.Fatalf("the write is not half done: %q", half)
	}
	return func() {
		d.ok(writer.Process.Kill())
		_ = writer.Wait()
		release()
	}
}

func TestAWriteLandsWhole(t *testing.T) {
	if home := os.Getenv(diskHome); home != "" { // This is the process of startWriter.
		t.Fatal("the write was not held:", openDiskCase(t, home).write(t.Context(), oldTexts, newTexts))
	}
	d := newDiskCase(t)
	d.ok(d.write(t.Context(), oldTexts, newTexts))
	d.wantLayout(newLayout)
	d.ok(d.write(t.Context(), newTexts, oldTexts))
	d.ok(d.recoverInterrupted())
	if d.wantLayout(oldLayout); len(d.said) > 0 {
		t.Errorf("it said %q", d.said)
	}
}

func TestAConflictMidwayTakesTheWriteBack(t *testing.T) {
	d := newDiskCase(t)
	d.save("z.txt", "z")
	await, release := d.hold()
	ended := make(chan error)
	go func() {
		ended <- d.write(t.Context(), oldTexts.Then(tree.Change{"z.txt": {Content: "z"}}), newTexts.Then(tree.Change{"z.txt": missing}))
	}()
	await()
	d.save("z.txt", "mine")
	release()
	if err := <-ended; !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
	d.ok(d.recoverInterrupted())
	want := maps.Clone(oldLayout)
	want["z.txt"] = "mine"
	d.wantLayout(want)
	if info, err := os.Stat(d.abs("gone/run.sh")); err != nil || info.Mode()&0o100 == 0 {
		t.Errorf("the script came back as %v, %v", info, err)
	}
}

func TestAnErrorTakesTheWriteBack(t *testing.T) {
	d := newDiskCase(t)
	// The first makes a file where the second needs a folder.
	err := d.write(t.Context(), oldTexts.Then(tree.Change{"n/x": missing, "n/x/y": missing}), newTexts.Then(tree.Change{"n/x": {}, "n/x/y": {}}))
	if err == nil || !strings.Contains(err.Error(), "n/x/y cannot be saved") {
		t.Errorf("got %v", err)
	}
	d.wantLayout(oldLayout)
}

func TestNothingIsWrittenThroughALinkOrOutsideTheRoot(t *testing.T) {
	d := newDiskCase(t)
	d.ok(errors.Join(os.Symlink("gone", d.abs("in")), os.Symlink(d.home, d.abs("out")), os.Symlink("m.txt", d.abs("alias"))))
	before := d.layout()
	for file, old := range (tree.Change{"in/x": missing, "out/x": missing, "out/deep/x": missing, "alias": {}, "../x": missing}) {
		err := d.write(t.Context(), oldTexts.Then(tree.Change{file: old}), newTexts.Then(tree.Change{file: {Content: "x"}}))
		if err == nil || !strings.Contains(err.Error(), "has become a link") && !strings.Contains(err.Error(), "not a path inside") {
			t.Errorf("%s: got %v", file, err)
		}
	}
	d.wantLayout(before)
}

func TestAKilledWriteIsFinishedButALiveOneIsLeftAlone(t *testing.T) {
	d := newDiskCase(t)
	kill := d.startWriter()
	half := d.layout()
	d.ok(d.recoverInterrupted())
	soon, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if err := d.write(soon, tree.Change{"m.txt": {}}, tree.Change{"m.txt": {Content: "other"}}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a second write did not wait: %v", err)
	}
	d.wantLayout(half)

	kill()
	// A kill at other moments leaves a draft, or a file that was written in place and not yet cut.
	d.save(".goal-lsp-DRAFT", "M")
	d.save("held.txt", "HELD\n and long\n")
	d.wantRecovery(true, "It is now finished: a.txt, b/new é/c.txt, gone/run.sh, held.txt, m.txt.")
	d.wantLayout(newLayout)
}

func TestAKilledWriteIsNotFinishedOverTheUsersWork(t *testing.T) {
	d := newDiskCase(t)
	d.startWriter()()
	d.save("m.txt", "mine")
	half := d.layout()
	d.wantRecovery(false, "changed meanwhile: m.txt. Already saved: a.txt, b/new é/c.txt. Not saved: gone/run.sh, held.txt.")
	d.wantLayout(half)
}
