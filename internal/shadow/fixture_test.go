//go:build linux

package shadow

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"goal-lsp/internal/tree"
)

type files = map[string]string

// deleted stands for no file in an overlay.
const deleted = "<deleted>"

// A fixture is a project in a temporary folder, and its shadow.
type fixture struct {
	testing.TB
	root string
	opts Options
	held *Held
	*Shadow
}

func newFixture(t testing.TB, confine bool, content files) *fixture {
	t.Helper()
	base := t.TempDir()
	f := &fixture{TB: t, root: filepath.Join(base, "my projé"), opts: Options{Cache: filepath.Join(base, "it's a cache", "goal-lsp"), Confine: confine}}
	if confined, why := Confinement(f.opts); confined != confine {
		t.Fatal(why)
	}
	f.must(os.Mkdir(f.root, 0o755))
	f.write(content)
	f.reopen()
	return f
}

func inBothModes(t *testing.T, content files, test func(*fixture)) {
	t.Helper()
	for name, confine := range map[string]bool{"confined": true, "plain": false} {
		t.Run(name, func(t *testing.T) { test(newFixture(t, confine, content)) })
	}
}

// reopen stands for another process, or applies changed options.
func (f *fixture) reopen() { f.Shadow = New(f.root, f.opts) }

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) write(content files) {
	f.Helper()
	for name, text := range content {
		path := filepath.Join(f.root, name)
		f.must(os.MkdirAll(filepath.Dir(path), 0o755))
		f.must(os.WriteFile(path, []byte(text), 0o644))
	}
}

// user runs a script in the real tree.
func (f *fixture) user(script string) string {
	f.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = f.root
	output, err := cmd.CombinedOutput()
	if err != nil {
		f.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

func changeOf(overlay files) tree.Change {
	change := tree.Change{}
	for name, text := range overlay {
		change[name] = tree.File{Content: text, Deleted: text == deleted}
	}
	return change
}

// once runs one command on the project as it is now.
func once(ctx context.Context, s *Shadow, overlay files, cmd Command) (Outcome, error) {
	held := s.Hold(nil)
	defer held.Close()
	return held.Run(ctx, changeOf(overlay), cmd)
}

// keep makes all later commands run on one held state.
func (f *fixture) keep(base files) {
	f.held = f.Hold(changeOf(base))
	f.Cleanup(f.held.Close)
}

func (f *fixture) try(overlay files, cmd Command) (Outcome, error) {
	if f.held != nil {
		return f.held.Run(f.Context(), changeOf(overlay), cmd)
	}
	return once(f.Context(), f.Shadow, overlay, cmd)
}

func (f *fixture) run(overlay files, cmd Command) Outcome {
	f.Helper()
	outcome, err := f.try(overlay, cmd)
	f.must(err)
	return outcome
}

// prints requires script to succeed in the shadow with exactly this output.
func (f *fixture) prints(overlay files, script, want string) {
	f.Helper()
	if got := f.run(overlay, Command{Script: script}); got.ExitCode != 0 || got.Output != want {
		f.Fatalf("%s: exit %d with %q, want exit 0 with %q", script, got.ExitCode, got.Output, want)
	}
}

func (f *fixture) refuses(overlay files, cmd Command, parts ...string) {
	f.Helper()
	_, err := f.try(overlay, cmd)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			f.Errorf("error = %v, want one with %q", err, part)
		}
	}
}

// unchangedBy requires the real tree and its siblings to be the same after action as before.
func (f *fixture) unchangedBy(action func()) {
	f.Helper()
	before := f.snapshot()
	action()
	if after := f.snapshot(); !maps.Equal(before, after) {
		maps.DeleteFunc(after, func(name, state string) bool { return before[name] == state })
		f.Errorf("the real tree changed; new or different: %q", after)
	}
}

func (f *fixture) snapshot() files {
	state := files{}
	f.must(filepath.WalkDir(filepath.Dir(f.root), func(path string, e fs.DirEntry, err error) error {
		if path == filepath.Dir(f.opts.Cache) {
			return filepath.SkipDir
		}
		if err != nil || e.IsDir() {
			return err
		}
		content, _ := os.ReadFile(path)
		info, err := e.Info()
		if err == nil {
			state[path] = info.Mode().String() + string(content)
		}
		return err
	}))
	return state
}
