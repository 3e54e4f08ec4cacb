package workspace

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

// minClippedBytes is the least that is worth showing of a file that does not fit.
const minClippedBytes = 200

// A Source is a read-only file shown to the models.
type Source struct {
	// Path is relative to the root.
	Path string
	// Text has LF line endings and no BOM.
	Text string
}

// Context gathers the files that the models see beside f, within maxBytes of text: what the objectives list under
// context and, if any lists nothing, f's paired file and the named ones. Unsaved buffers win over the disk. All paths
// are relative to the root.
//
// It leaves out f, what is not text, whatever lies outside the root, and what the [Policy] withholds. That heeds
// the team's objectives, and the personal ones that are given.
func (f File) Context(objs []objectives.Objective, named []string, buffers map[string]string, maxBytes int, personal ...objectives.Objective) []Source {
	memo := &Memo{}
	names := f.contextNames(objs, named, memo)
	places := f.resolveAll(names)
	team := TeamObjectives(objectives.NewCatalog(), f.FS(), append([]string{f.Path}, names...))
	policy := f.Policy(newDiskProject(f.Root), objs, slices.Concat(team, personal), memo)
	// This function has no context to end it, and git answers at once.
	isIgnored := ignored(context.Background(), f.Root, slices.Collect(maps.Values(places)))
	return f.gather(names, places, policy, maxBytes, func(file string) (string, bool, bool) {
		raw, isOpen := buffers[file]
		err := text.Validate(raw)
		if !isOpen {
			raw, err = readText(f.FS(), file)
		}
		return raw, slices.Contains(isIgnored, file), err == nil
	})
}

// SavedContext is [File.Context] with the texts of a snapshot. It takes a file that the snapshot lacks for one that git
// ignores, and gets the policy from the names that are asked for.
func (f File) SavedContext(objs []objectives.Objective, named []string, saved *Saved, maxBytes int, memo *Memo, policy func(names []string) *Policy) []Source {
	names := f.contextNames(objs, named, memo)
	return f.gather(names, f.resolveAll(names), policy(names), maxBytes, func(file string) (string, bool, bool) {
		if _, isEdited := saved.Edited[file]; isEdited || saved.Snapshot.Has(file) {
			raw, ok := saved.Raw(file)
			return raw, saved.IsIgnored(file), ok
		}
		raw, err := readText(f.FS(), file)
		return raw, true, err == nil
	})
}

// gather reads the named files at their places, as far as the policy and maxBytes allow.
func (f File) gather(names []string, places map[string]string, policy *Policy, maxBytes int, read func(file string) (raw string, isIgnored, ok bool)) []Source {
	var sources []Source
	seen := map[string]bool{f.Path: true}
	for _, name := range names {
		resolved, ok := places[name]
		if !ok || seen[resolved] {
			continue
		}
		seen[resolved] = true
		raw, isIgnored, ok := read(resolved)
		if !ok || policy.Withholds(name, raw, false) != "" || policy.Withholds(resolved, raw, isIgnored) != "" {
			continue
		}
		clean := text.Clean(raw)
		if len(clean) > maxBytes {
			if maxBytes >= minClippedBytes {
				sources = append(sources, Source{Path: name, Text: text.Clip(clean, maxBytes)})
			}
			break
		}
		sources = append(sources, Source{Path: name, Text: clean})
		maxBytes -= len(clean)
	}
	return sources
}

// resolveAll maps each name that stays in the root to its path with no links.
func (f File) resolveAll(names []string) map[string]string {
	places := map[string]string{}
	for _, name := range names {
		if resolved, err := rootFS(f.Root).resolve(name); err == nil {
			places[name] = resolved
		} else if errors.Is(err, fs.ErrNotExist) {
			places[name] = name // It may be a buffer that was never saved.
		}
	}
	return places
}

// TeamObjectives returns the objectives of every .goals that applies to any of the files.
func TeamObjectives(catalog *objectives.Catalog, root fs.FS, files []string) (all []objectives.Objective) {
	seen := map[string]bool{}
	for _, file := range files {
		dir := path.Dir(file)
		if seen[dir] || !fs.ValidPath(dir) {
			continue
		}
		seen[dir] = true
		inScope, _ := catalog.InScope(root, dir) // A broken objective is reported where it is used.
		for _, o := range inScope {
			if !seen[o.Path] {
				seen[o.Path], all = true, append(all, o)
			}
		}
	}
	return all
}

// A diskProject is the files on disk as a [scope.Project]. It lists them only if it is asked to.
type diskProject struct {
	root rootFS
	all  func() []string
}

func newDiskProject(root string) diskProject {
	return diskProject{rootFS(root), sync.OnceValue(func() []string {
		snapshot, _ := (&Snapshotter{Root: root}).Take(context.Background(), time.Now()) // Only a context's end fails it.
		return snapshot.Files()
	})}
}

func (p diskProject) Has(file string) bool { return isFile(p.root, file) }
func (p diskProject) All() []string        { return p.all() }
func (p diskProject) Text(file string) string {
	raw, _ := readText(p.root, file)
	return text.Clean(raw)
}

func (f File) contextNames(objs []objectives.Objective, named []string, memo *Memo) []string {
	var names []string
	wantsDefaults := len(objs) == 0
	for _, o := range objs {
		names = append(names, memo.contextFiles(f, o)...)
		wantsDefaults = wantsDefaults || len(o.Context) == 0
	}
	if !wantsDefaults {
		return names
	}
	if paired, ok := f.Paired(); ok {
		names = append(names, paired.Path)
	}
	for _, name := range named {
		names = append(names, path.Clean(name))
	}
	return names
}

func inFolder(name string, is func(folder string) bool) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), is)
}
