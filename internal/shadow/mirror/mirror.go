// Package mirror keeps persistent copies of a project that commands may freely change.
//
// Each copy is a slot, a folder under CACHE/shadows that has one holder at a time:
//
//	KEY-N.lock       locked from Acquire to Release
//	KEY-N/root       the project's path; its mtime is the slot's last use
//	KEY-N/manifest   what was copied, and how both sides looked then
//	KEY-N/work/NAME  the copy, under the project's own folder name
//	KEY-N/aside      held content that is out of its place in the copy
//	KEY-N/side       where a command may leave files for its caller
//	KEY-N/build      build output that would otherwise go to a folder that the user shares
//
// Bringing a slot up to date also undoes whatever the previous command did to it.
package mirror

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"goal-lsp/internal/tree"
)

// Config says what to mirror, and where.
type Config struct {
	Root     string   // absolute, with links resolved
	Cache    string   // likewise
	Exclude  []string // doublestar globs; without a slash, at any depth
	MaxBytes int64
	Spare    bool // the holder has another copy, so it does not wait for this one
	Slots    int  // how many copies there may be, if that is more than the usual four
	Mounted  bool // commands see the copy mounted over Root, so its real siblings are in place

	// Purpose names a pool of copies apart from the checks', whose purpose is "".
	Purpose string
	// Holds, if set, makes the copy partial: it has only the files and folders that this admits, and no history.
	Holds func(rel string) bool
}

// Pool hands out slots and remembers their manifests. The zero value is ready, and safe for concurrent use.
type Pool struct {
	// manifests maps a free slot's folder to its *manifest. The holder takes it out and puts it back,
	// since a file lock alone does not order memory between goroutines.
	manifests sync.Map
	lookout   lookout
}

// Mirror is a copy of one state of the project, held exclusively until Release.
type Mirror struct {
	Dir   string // the copy of the root
	Side  string // a folder outside the copy, which Reset empties
	Build string // a folder outside the copy, for build output that lasts as long as the copy does
	// Objects is the project's git object store, if it has one. Whoever mounts Dir over the root
	// must also mount Objects at ObjectsMount.
	Objects string

	config  Config
	slot    *slot
	real    listing // the project as Fix found it
	project *folder
	folders []*folder // parents first
	pool    *Pool
	known   *manifest
	unsaved bool // known is ahead of its file
	saving  sync.WaitGroup

	last *request // nil unless the last Reset succeeded
	// These are worked out from the held files when first needed: the size of each folder, and the matches of globs.
	sizes   map[string]int
	matched map[string][]string
}

// Acquire takes a slot. If all are held, in whichever process, it waits for one and reports that it did.
// So whoever holds a mirror must not wait for another, or for somebody who does.
func (p *Pool) Acquire(ctx context.Context, config Config) (m *Mirror, waited bool, err error) {
	taken, waited, err := awaitSlot(ctx, config)
	if err != nil {
		return nil, waited, err
	}
	m = &Mirror{
		Dir: filepath.Join(taken.dir, "work", folderName(config.Root)), Side: filepath.Join(taken.dir, "side"),
		Build:  filepath.Join(taken.dir, "build"),
		config: config, slot: taken, pool: p, known: &manifest{}, matched: map[string][]string{},
	}
	if remembered, ok := p.manifests.LoadAndDelete(taken.dir); ok {
		m.known, _ = remembered.(*manifest)
	}
	m.known.refresh(taken.dir)
	return m, waited, nil
}

// Fix fixes the mirror's state: the project as it is now, with base laid over it.
// The first Reset copies that state, so it must follow at once.
func (m *Mirror) Fix(ctx context.Context, base tree.Change) (err error) {
	heldAt := time.Now()
	if m.real, err = m.config.scanProject(ctx, len(m.known.Project)); err != nil {
		return err
	}
	if err := m.config.checkSize(m.real); err != nil {
		return err
	}
	gitFiles, objects := m.config.gitFiles(ctx)
	m.Objects = objects
	name := filepath.Base(m.Dir)
	m.project = &folder{
		dir: m.Dir, held: m.real, records: &m.known.Project, linkTarget: m.config.linkTarget, built: m.Build,
		keep: func(rel string, e entry) bool {
			return rel == ".git" && objects != "" || isCache(e) && !holdsTestResults(e)
		},
	}
	m.folders = []*folder{{
		dir: filepath.Dir(m.Dir), held: m.config.siblings(), records: &m.known.Siblings, linkTarget: itself,
		keep: func(rel string, _ entry) bool { return rel == name },
	}, m.project}
	if len(base) > 0 {
		files, err := m.layOver(base)
		if err != nil {
			return err
		}
		m.project.held, m.sizes = files.flat(), nil
	}
	if objects != "" {
		m.folders = append(m.folders, &folder{
			dir: filepath.Join(m.Dir, ".git"), held: gitFiles, records: &m.known.Git, linkTarget: itself,
			keep: func(string, entry) bool { return false },
		})
	}
	for i, f := range m.folders {
		f.heldAt, f.saved, f.aside = heldAt, map[string]bool{}, filepath.Join(m.asideDir(), strconv.Itoa(i))
		if f.tracker = newTracker(f.dir, f.inspect); f != m.project {
			f.tracker.wait = math.MaxInt // These do not grow with the project, and a user may have only so many watches.
		}
	}
	if err := removeTree(m.asideDir()); err != nil || objects == "" {
		return err
	}
	return m.folders[2].preserve(movingGitFiles(gitFiles))
}

func (m *Mirror) asideDir() string { return filepath.Join(m.slot.dir, "aside") }

// Copies names a file's place in the copy and then all that is put aside, since a change may cover the file.
func (m *Mirror) Copies(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		place := filepath.Join(m.Dir, file)
		if !yield(place) {
			return
		}
		aside, _ := fs.Glob(os.DirFS(m.asideDir()), "*/*") // The only error is a bad pattern.
		for _, name := range aside {
			if !yield(filepath.Join(m.asideDir(), name)) {
				return
			}
		}
	}
}

// Reset makes the copy hold the fixed state with change laid over it, less the files that match the globs in reports.
// It returns, sorted, the files that are as the project has them today, because their held content was lost.
func (m *Mirror) Reset(ctx context.Context, change tree.Change, reports Globs) (drifted []string, err error) {
	m.saving.Wait()
	first := !m.project.synced
	files, err := m.wanted(change, reports)
	if err != nil {
		return nil, err
	}
	m.last = nil
	for _, f := range m.folders {
		want := layered{under: f.held}
		if f == m.project {
			want = files
		}
		wrote, err := f.sync(ctx, want)
		if err != nil {
			return nil, fmt.Errorf("mirroring %s for checks: %w", m.config.Root, err)
		}
		m.unsaved = m.unsaved || wrote
		drifted = append(drifted, f.drifted(m.Dir)...)
	}
	if err := errors.Join(
		m.clearCaches(ctx, slices.Concat(reports, toxResults)), removeTree(m.Side), os.Mkdir(m.Side, 0o700), ensureFolder(m.Build),
	); err != nil {
		return nil, fmt.Errorf("clearing what an earlier check left: %w", err)
	}
	if first && m.unsaved { // a crash should not cost the whole copy
		m.unsaved = false
		m.saving.Go(func() { m.known.save(m.slot.dir) })
	}
	if m.config.Mounted {
		m.project.tracker.listen(files)
	}
	m.last = &request{maps.Clone(change), reports}
	slices.Sort(drifted)
	return drifted, nil
}

// Inspect looks at the copy after a command. It returns, sorted, the files that the command left with other content or
// removed, and the files that match reports. The next Reset relies on what it saw, so nothing may write there in between.
func (m *Mirror) Inspect(ctx context.Context, reports Globs) (rewritten, found []string, err error) {
	for _, f := range m.folders[:2] {
		if err := f.look(ctx); err != nil {
			return nil, nil, fmt.Errorf("reading what the check left in the mirror: %w", err)
		}
	}
	for rel, sum := range m.project.touched {
		if sum != m.known.Project[rel].Sum {
			rewritten = append(rewritten, rel)
		}
	}
	slices.Sort(rewritten)
	found, err = m.findReports(ctx, reports)
	return rewritten, found, err
}

// Files returns the files and links that match, among those that the last Reset put in the copy, in no order.
func (m *Mirror) Files(globs Globs) []string { return m.matches(m.project.want, globs) }

// Release removes what the last command left, except for build caches, and gives the slot back.
func (m *Mirror) Release() {
	m.saving.Wait()
	for _, f := range m.folders {
		f.sweep()
	}
	m.pool.lookout.leave(m)
	if m.unsaved {
		m.known.save(m.slot.dir)
	}
	_, _ = removeTree(m.asideDir()), removeTree(m.Side) // the next holder reports what cannot be removed
	m.pool.manifests.Store(m.slot.dir, m.known)
	m.slot.release()
}

func folderName(root string) string {
	if filepath.Dir(root) == root {
		return "root"
	}
	return filepath.Base(root)
}
