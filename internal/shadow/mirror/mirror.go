// Package mirror keeps persistent copies of a project that commands may freely change.
//
// Each copy is a slot, a folder under CACHE/shadows that one command uses at a time:
//
//	KEY-N.lock       held from the sync to the end of the command
//	KEY-N/root       the project's path; its mtime is the slot's last use
//	KEY-N/manifest   what was copied, and how both sides looked then
//	KEY-N/work/NAME  the copy, under the project's own folder name
//
// Bringing a slot up to date also undoes whatever the previous command did to it.
package mirror

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// Config says what to mirror, and where.
type Config struct {
	Root     string   // absolute, with links resolved
	Cache    string   // likewise
	Exclude  []string // doublestar globs; without a slash, at any depth
	MaxBytes int64
	Mounted  bool // commands see the copy mounted over Root, so its real siblings are in place
}

// Pool hands out slots and remembers their manifests. The zero value is ready, and safe for concurrent use.
type Pool struct {
	// manifests maps a free slot's folder to its *manifest. The holder takes it out and puts it back,
	// since a file lock alone does not order memory between goroutines.
	manifests sync.Map
}

// Mirror is an up-to-date copy of the project, held exclusively until Release.
type Mirror struct {
	Dir string // the copy of the root
	// Objects is the project's git object store, if it has one. Whoever mounts Dir over the root
	// must also mount Objects at ObjectsMount.
	Objects string

	config Config
	slot   *slot
	real   listing // the project as it was synced
	saved  sync.WaitGroup
	pool   *Pool
	known  *manifest
}

// Acquire takes a free slot and makes it equal to the project, less the absent files, with overlay laid over it.
// Overlay maps root-relative slash paths to their content.
func (p *Pool) Acquire(ctx context.Context, config Config, overlay map[string]string, absent []string) (*Mirror, error) {
	held, err := takeSlot(config)
	if err != nil {
		return nil, fmt.Errorf("the checks' cache folder is unusable (%w); set XDG_CACHE_HOME to a writable folder", err)
	}
	m := &Mirror{Dir: filepath.Join(held.dir, "work", folderName(config.Root)), config: config, slot: held, pool: p, known: &manifest{}}
	if remembered, ok := p.manifests.LoadAndDelete(held.dir); ok {
		m.known, _ = remembered.(*manifest)
	}
	m.known.refresh(held.dir)
	changed, err := m.update(ctx, m.known, overlay, absent)
	if err != nil {
		m.Release()
		return nil, err
	}
	if changed {
		m.saved.Go(func() { m.known.save(held.dir) })
	}
	return m, nil
}

func (m *Mirror) update(ctx context.Context, known *manifest, overlay map[string]string, absent []string) (changed bool, err error) {
	if m.real, err = m.config.scanProject(ctx, len(known.Project)); err != nil {
		return false, err
	}
	if err := m.config.checkSize(m.real); err != nil {
		return false, err
	}
	files, err := m.config.layOver(m.real, overlay, absent)
	if err != nil {
		return false, err
	}
	gitFiles, objects := m.config.gitFiles(ctx)
	m.Objects = objects
	name := filepath.Base(m.Dir)
	folders := []folder{{
		dir: filepath.Dir(m.Dir), want: m.config.siblings(), records: &known.Siblings, linkTarget: itself,
		keep: func(rel string, _ entry) bool { return rel == name },
	}, {
		dir: m.Dir, want: files, records: &known.Project, linkTarget: m.config.linkTarget,
		keep: func(rel string, e entry) bool { return rel == ".git" && objects != "" || isCache(e) },
	}}
	if objects != "" {
		folders = append(folders, folder{
			dir: filepath.Join(m.Dir, ".git"), want: gitFiles, records: &known.Git, linkTarget: itself,
			keep: func(string, entry) bool { return false },
		})
	}
	for _, f := range folders {
		wrote, err := f.sync(ctx)
		if err != nil {
			return false, fmt.Errorf("mirroring %s for checks: %w", m.config.Root, err)
		}
		changed = changed || wrote
	}
	return changed, nil
}

// Release gives the slot back.
func (m *Mirror) Release() {
	m.saved.Wait()
	m.pool.manifests.Store(m.slot.dir, m.known)
	m.slot.release()
}

// Read returns the copy's version of a regular file, following no link that leaves the copy.
func (m *Mirror) Read(rel string) (string, error) {
	root, err := os.OpenRoot(m.Dir)
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()
	info, err := root.Stat(rel)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", &fs.PathError{Op: "read", Path: rel, Err: errors.New("not a regular file")}
	}
	content, err := root.ReadFile(rel)
	return string(content), err
}

// RealChanges lists, in order, the project's own files that were changed, added or removed since Acquire.
func (m *Mirror) RealChanges(ctx context.Context) ([]string, error) {
	now, err := m.config.scanProject(ctx, len(m.real))
	if err != nil {
		return nil, err
	}
	var changed []string
	for rel, e := range now {
		if !e.Mode.IsDir() && e.stat != m.real[rel].stat {
			changed = append(changed, rel)
		}
	}
	for rel, e := range m.real {
		if after, ok := now[rel]; !e.Mode.IsDir() && (!ok || after.Mode.IsDir()) {
			changed = append(changed, rel)
		}
	}
	slices.Sort(changed)
	return changed, nil
}

func folderName(root string) string {
	if filepath.Dir(root) == root {
		return "root"
	}
	return filepath.Base(root)
}
