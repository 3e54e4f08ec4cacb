package mirror

import (
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"goal-lsp/internal/tree"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func put(dir, name, text string) {
	_ = os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755)
	_ = os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)
}

// A way is how a tracker works.
type way struct {
	wait, fewest int
	listens      bool
}

// The first way lists everything anew each time, and the second watches every file.
var ways = [...]way{{math.MaxInt, math.MaxInt, false}, {0, 0, false}, {math.MaxInt, 0, false}, {math.MaxInt, 0, true}}

func fixed(t *testing.T, root string, way way) *Mirror {
	pool, config := &Pool{}, Config{Root: root, Cache: t.TempDir(), MaxBytes: 1 << 30, Mounted: way.listens}
	m, _, err := pool.Acquire(t.Context(), config)
	must(0, err)
	t.Cleanup(m.Release)
	must(0, m.Fix(t.Context(), nil))
	must(m.WatchProject(t.Context()))
	for _, tracker := range []*tracker{m.project.tracker, pool.lookout.tracker} {
		tracker.wait, tracker.fewest, tracker.tries, tracker.fewestListened = way.wait, way.fewest, math.MaxInt, 0
	}
	return m
}

// mapped writes a file's first byte through a memory map, and returns what ends the map.
func mapped(name string, b byte) (unmap func()) {
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		return func() {}
	}
	defer file.Close()
	if must(file.Stat()).Size() == 0 {
		return func() {}
	}
	memory := must(unix.Mmap(int(file.Fd()), 0, 1, unix.PROT_WRITE, unix.MAP_SHARED))
	memory[0] = b
	return func() { must(0, unix.Munmap(memory)) }
}

// A deed is something that a command does to the paths p and q. Away is a path outside. Many fail, alike on both sides.
type deed func(p, q, away, text string)

var deeds = map[string]deed{
	"write":    func(p, _, _, text string) { put(p, "", text) },
	"read":     func(p, _, _, _ string) { _, _ = os.ReadFile(p) },
	"remove":   func(p, _, _, _ string) { _ = os.RemoveAll(p) },
	"truncate": func(p, _, _, _ string) { _ = os.Truncate(p, 0) },
	"folder":   func(p, _, _, _ string) { _, _ = os.RemoveAll(p), os.MkdirAll(p, 0o755) },
	"symlink":  func(p, _, _, _ string) { _, _ = os.RemoveAll(p), os.Symlink("nowhere", p) },
	"chmod":    func(p, _, _, _ string) { _ = os.Chmod(p, 0o710) },
	"rename":   func(p, q, _, _ string) { _ = os.Rename(p, q) },
	"exchange": func(p, q, _, _ string) { _ = unix.Renameat2(unix.AT_FDCWD, p, unix.AT_FDCWD, q, unix.RENAME_EXCHANGE) },
	"mmap":     func(p, _, _, text string) { mapped(p, text[0])() },
	"link":     func(p, q, _, _ string) { _, _ = os.Remove(q), os.Link(p, q) },
	"tag":      func(p, _, _, _ string) { put(p, "CACHEDIR.TAG", "") },
	"untag":    func(p, _, _, _ string) { _ = os.Remove(p + "/CACHEDIR.TAG") },
	"write through a hard link": func(p, _, away, text string) {
		if os.Link(p, away) == nil {
			put(away, "", text)
			_ = os.Remove(away)
		}
	},
	"write while away": func(p, _, away, text string) {
		if os.Rename(p, away) == nil {
			put(away, "a", text)
			_ = os.Rename(away, p)
		}
	},
}

// contents describes all that a folder holds.
func contents(dir string) (lines []string) {
	must(0, filepath.WalkDir(dir, func(name string, e fs.DirEntry, err error) error {
		content, _ := os.ReadFile(name)
		target, _ := os.Readlink(name)
		lines = append(lines, fmt.Sprintf("%s %v %q %s", name[len(dir):], must(e.Info()).Mode(), content, target))
		return err
	}))
	return lines
}

// A round is one command: what it is given, and what it does to its copy and to the project.
type round struct {
	change        tree.Change
	reports       []string
	copy, project [][]string
	cancelled     bool
}

type findings struct {
	Refused                                             bool
	Saw, Drifted, Rewritten, Reports, Escaped, Settings []string
}

func (r round) play(t *testing.T, m *Mirror) (f findings) {
	reports := must(ParseGlobs(r.reports))
	var err error
	if f.Drifted, err = m.Reset(t.Context(), r.change, reports); err != nil {
		return findings{Refused: true}
	}
	f.Saw, f.Settings = contents(m.Dir), slices.Sorted(slices.Values(m.Files(must(ParseGlobs([]string{"**/a"})))))
	escaped := must(m.WatchProject(t.Context()))
	for dir, acts := range map[string][][]string{m.Dir: r.copy, m.config.Root: r.project} {
		away := filepath.Join(m.Build, "away")
		if m.config.Mounted && dir == m.Dir { // A confined command can link and rename only within its copy.
			away = filepath.Join(m.Dir, "away")
		}
		for _, act := range acts {
			deeds[act[0]](filepath.Join(dir, act[1]), filepath.Join(dir, act[2]), away, act[3])
			must(0, os.RemoveAll(away))
		}
	}
	if !r.cancelled {
		f.Escaped = must(escaped())
		f.Rewritten, f.Reports, err = m.Inspect(t.Context(), reports)
		must(0, err)
	}
	return f
}

func TestAWatchFindsWhatAScanFinds(t *testing.T) {
	t.Parallel()
	files := []string{"a", "b", "d/a", "d/e/a", "d/e/r.xml", "f/a"}
	names := append([]string{"d", "d/e", "f", "new", "new/deep/a", "new/r.xml", "d/__pycache__/a"}, files...)
	var kinds []string
	for kind := range deeds {
		kinds = append(kinds, kind)
	}
	slices.Sort(kinds)
	for seed := range uint64(25) {
		random := rand.New(rand.NewPCG(seed, 1))
		pick := func(from ...string) string { return from[random.IntN(len(from))] }
		acts := func(n int) (all [][]string) {
			for range n {
				all = append(all, []string{pick(kinds...), pick(names...), pick(names...), pick("1", "2", "3")})
			}
			return all
		}
		var mirrors [len(ways)]*Mirror
		for i := range mirrors {
			root := filepath.Join(t.TempDir(), "project")
			for _, name := range files {
				put(root, name, "0")
			}
			mirrors[i] = fixed(t, root, ways[i])
		}
		var history []round
		for range 30 {
			r := round{change: tree.Change{}, copy: acts(random.IntN(4)), project: acts(random.IntN(4) / 3), cancelled: random.IntN(8) == 0}
			for range random.IntN(3) {
				r.change[pick(names...)] = tree.File{Content: pick("0", "x"), Deleted: random.IntN(3) == 0}
			}
			if random.IntN(3) == 0 {
				r.reports = []string{"**/*.xml"}
			}
			if len(history) > 0 && random.IntN(3) == 0 {
				r.change = history[len(history)-1].change
			}
			history = append(history, r)
			if len(r.project) > 0 {
				awaitTick()
			}
			want := r.play(t, mirrors[0])
			for i, m := range mirrors[1:] {
				if got := r.play(t, m); !reflect.DeepEqual(got, want) {
					t.Fatalf("seed %d, way %d, after %+v:\n got %+v\nwant %+v", seed, i+1, history, got, want)
				}
			}
		}
		if m := mirrors[1]; m.project.tracker.watch == nil || m.pool.lookout.tracker.watch == nil {
			t.Fatalf("seed %d did not keep its watches", seed)
		}
	}
}

// awaitTick returns once the file system's clock has moved, so that a write changes its file's times on both sides alike.
func awaitTick() {
	var start, now unix.Timespec
	must(0, unix.ClockGettime(unix.CLOCK_REALTIME, &start))
	for now.Nano() <= start.Nano() {
		time.Sleep(time.Millisecond) // It is the clock itself that is awaited.
		must(0, unix.ClockGettime(unix.CLOCK_REALTIME_COARSE, &now))
	}
}

// watching returns a mirror of many files, after the commands that it takes for a watch to start.
func watching(t *testing.T) *Mirror {
	root := filepath.Join(t.TempDir(), "project")
	for i := range fewestWatched {
		put(root, fmt.Sprintf("d%d/f%d.py", i%10, i), "0")
	}
	m, _, err := new(Pool).Acquire(t.Context(), Config{Root: root, Cache: t.TempDir(), MaxBytes: 1 << 30})
	must(0, err)
	t.Cleanup(m.Release)
	must(0, m.Fix(t.Context(), nil))
	for range firstWait + 1 {
		command(t, m, nil, func() {})
	}
	if m.project.tracker.watch == nil {
		t.Fatal("no watch has started")
	}
	return m
}

func command(t *testing.T, m *Mirror, change tree.Change, do func()) (rewritten []string) {
	must(m.Reset(t.Context(), change, nil))
	do()
	rewritten, _, err := m.Inspect(t.Context(), nil)
	must(0, err)
	return rewritten
}

func TestACommandCostsWhatItTouches(t *testing.T) {
	t.Parallel()
	m := watching(t)
	change := tree.Change{}
	for i := range 100 {
		change[fmt.Sprintf("d%d/f%d.py", i%10, i)] = tree.File{Content: "1"}
	}
	command(t, m, change, func() {})
	command(t, m, change, func() { must(os.ReadFile(m.Dir + "/d1/f1.py")) })
	if looked := m.project.doubted; !reflect.DeepEqual(looked, paths{"d1/f1.py": true}) {
		t.Errorf("the same change again, and one file read, had it look at %v", looked)
	}
}

func TestLostEventsLeadToAScan(t *testing.T) {
	t.Parallel()
	m := watching(t)
	queue := must(strconv.Atoi(strings.TrimSpace(string(must(os.ReadFile("/proc/sys/fs/inotify/max_queued_events"))))))
	rewritten := command(t, m, nil, func() {
		for range queue/2 + 1 {
			must(0, must(os.Open(m.Dir+"/d0/f0.py")).Close())
		}
		put(m.Dir, "d1/f1.py", "1")
	})
	if !slices.Equal(rewritten, []string{"d1/f1.py"}) || m.project.tracker.watch != nil {
		t.Errorf("rewritten = %q, with the watch %v", rewritten, m.project.tracker.watch != nil)
	}
}

func TestAMapThatOutlivesItsCommandIsNoticed(t *testing.T) {
	t.Parallel()
	m := watching(t)
	var memory []byte
	command(t, m, nil, func() {
		file := must(os.OpenFile(m.Dir+"/d0/f0.py", os.O_RDWR, 0))
		memory = must(unix.Mmap(int(file.Fd()), 0, 1, unix.PROT_WRITE, unix.MAP_SHARED))
		must(0, file.Close())
	})
	defer func() { must(0, unix.Munmap(memory)) }()
	if rewritten := command(t, m, nil, func() { memory[0] = '1' }); !slices.Equal(rewritten, []string{"d0/f0.py"}) {
		t.Errorf("rewritten = %q", rewritten)
	}
}

// A tool that compares seconds and sizes would take one candidate for another.
func TestEveryPythonCandidateHasASecondOfItsOwn(t *testing.T) {
	t.Parallel()
	m, last := watching(t), int64(0)
	for i := range int(maxLead/time.Second) + 10 {
		command(t, m, tree.Change{"d0/f0.py": {Content: fmt.Sprint(i % 2)}}, func() {})
		second := must(os.Stat(m.Dir + "/d0/f0.py")).ModTime().Unix()
		if second <= last {
			t.Fatalf("candidate %d has the second %d after %d", i, second, last)
		}
		last = second
	}
}

func TestAFolderThatBecomesACacheLeavesTheProject(t *testing.T) {
	t.Parallel()
	for _, way := range ways {
		root := t.TempDir()
		put(root, "out/a", "")
		m := fixed(t, root, way)
		for _, do := range []string{"tag", "untag"} {
			escaped := must(m.WatchProject(t.Context()))
			deeds[do](root+"/out", "", "", "")
			if got := must(escaped()); !slices.Equal(got, []string{"out/a"}) {
				t.Errorf("%v after %s: %q", way, do, got)
			}
		}
	}
}

// listening returns a confined mirror with git's folder and a cache, whose folders are watched.
func listening(t *testing.T) *Mirror {
	root := filepath.Join(t.TempDir(), "project")
	for _, name := range []string{"a", "d/a", "d/b", ".git/config", ".git/HEAD"} {
		put(root, name, "0")
	}
	m := fixed(t, root, ways[len(ways)-1])
	command(t, m, nil, func() {
		put(m.Dir, "out/CACHEDIR.TAG", "")
		put(m.Dir, "out/deep/a", "")
		put(m.Dir, "d/__pycache__/a", "")
	})
	command(t, m, nil, func() {})
	return m
}

func TestACommandThatMakesNoFileCostsNoScan(t *testing.T) {
	t.Parallel()
	m := listening(t)
	scans := m.project.tracker.scans
	rewritten := command(t, m, tree.Change{"a": {Content: "1"}, "d/new": {}, "d/b": {Deleted: true}}, func() {
		contents(m.Dir)
		mapped(m.Dir+"/d/a", '1')()
	})
	command(t, m, nil, func() {
		if got := string(must(os.ReadFile(m.Dir + "/d/a"))); got != "0" {
			t.Errorf("the next command found %q", got)
		}
	})
	if more := m.project.tracker.scans - scans; more != 0 || !slices.Equal(rewritten, []string{"d/a"}) {
		t.Errorf("rewritten = %q, after %d scans", rewritten, more)
	}
}

func TestAWriteThroughALinkInAnyFolderIsNoticed(t *testing.T) {
	t.Parallel()
	for _, away := range []string{"link", "d/link", "out/deep/link", "d/__pycache__/link", ".git/objects/info/link"} {
		m := listening(t)
		rewritten := command(t, m, nil, func() { deeds["write through a hard link"](m.Dir+"/d/a", "", filepath.Join(m.Dir, away), "11") })
		if !slices.Equal(rewritten, []string{"d/a"}) {
			t.Errorf("through %s: rewritten = %q", away, rewritten)
		}
	}
}
