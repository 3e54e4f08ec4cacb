package survey

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"goal-lsp/internal/source"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/verdict"
	"goal-lsp/internal/workspace"
)

// A base is the commit, or the recorded state, that the working tree is compared with.
type base struct {
	commit string
	// then is the tree at that commit, and now the working tree or the index.
	then, now fs.FS
	// origins maps each changed file to its path at the base, which is "" for a new file. Renamed maps back.
	origins, renamed map[string]string
	// gone lists the files that are no longer at their paths, whether deleted or renamed.
	gone []string
	// rewind is the change that turns the working tree into the base.
	rewind func() (tree.Change, error)
	// touchesTests reports whether a file that held tests has changed.
	touchesTests func() bool
	// texts maps a path at the base to a function that reads it once, since each read is a git process.
	texts sync.Map
}

func (s *survey) openBase(ctx context.Context) (b *base, err error) {
	b = &base{now: s.now, renamed: map[string]string{}}
	if s.Recorded != nil {
		b.then, b.origins, b.gone = s.Recorded.Then, s.Recorded.Origins, s.Recorded.Gone
	} else if s.index != nil {
		b.commit, b.origins, b.gone, err = s.index.Since(ctx, s.Since)
	} else if b.commit, b.origins, err = workspace.Changed(ctx, s.Root, s.Since); err == nil {
		b.gone, err = workspace.Deleted(ctx, s.Root, b.commit)
	}
	if err != nil {
		return nil, err
	}
	for file, origin := range b.origins {
		if origin != "" && origin != file {
			b.renamed[origin] = file
		}
	}
	b.rewind = sync.OnceValues(func() (tree.Change, error) {
		modes, err := s.baseModes(ctx, b.commit)
		if err != nil {
			return nil, err
		}
		return b.undoChanges(modes)
	})
	b.touchesTests = sync.OnceValue(func() bool {
		return slices.ContainsFunc(b.touched(), func(file string) bool {
			before, _ := b.text(file)
			return source.HoldsTests(file, before)
		})
	})
	if b.then == nil {
		b.then, err = workspace.AtRef(ctx, s.Root, b.commit)
	}
	return b, err
}

// baseModes maps the files whose executable bit has changed or gone to the mode that they had at the base.
func (s *survey) baseModes(ctx context.Context, commit string) (map[string]tree.Mode, error) {
	switch {
	case s.Recorded != nil:
		return s.Recorded.Modes, nil
	case s.index != nil:
		return s.index.Modes(ctx, commit)
	}
	return workspace.Modes(ctx, s.Root, commit)
}

func (b *base) changed(file string) bool {
	_, changed := b.origins[file]
	return changed
}

func (b *base) isGone(file string) bool {
	_, gone := slices.BinarySearch(b.gone, file)
	return gone
}

// touched lists the files of the base that have changed, moved or gone, by their paths there.
func (b *base) touched() []string {
	all := slices.Concat(b.gone, slices.Collect(maps.Values(b.origins)))
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(file string) bool { return file == "" })
}

// text returns the clean text of a file of the base, by its path there, if it is a text file.
func (b *base) text(name string) (clean string, ok bool) {
	read, _ := b.texts.LoadOrStore(name, sync.OnceValues(func() (string, error) { return workspace.Searchable(b.then, name) }))
	clean, err := read.(func() (string, error))()
	return clean, err == nil
}

// undoChanges fails rather than leave a file as it is today, which would make its new faults look old.
func (b *base) undoChanges(modes map[string]tree.Mode) (tree.Change, error) {
	rewind := tree.Change{}
	for file := range b.origins {
		rewind[file] = tree.File{Deleted: true}
	}
	for _, name := range b.touched() {
		if info, err := fs.Stat(b.then, name); err != nil || info.IsDir() {
			continue // It was a link, which stays as it is today.
		}
		content, err := fs.ReadFile(b.then, name)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be read as it was at the base, so old failures cannot be told from new: %w", name, err)
		}
		rewind[name] = tree.File{Content: string(content), Mode: modes[name]}
	}
	return rewind, nil
}

// change describes all that lies between the base and the working tree, for a result on one file.
func (b *base) change(file string) verdict.Change {
	return verdict.Change{
		File: file, Renamed: b.renamed, TouchesTests: b.touchesTests,
		Texts: func(name string) (before, after string, touched bool) {
			origin, changed := b.origins[name]
			if !changed && !b.isGone(name) {
				return "", "", false
			}
			if !changed {
				origin = name
			}
			if origin != "" {
				before, _ = b.text(origin)
			}
			after, _ = workspace.Searchable(b.now, name) // Without a text, findings are paired by their messages.
			return before, after, true
		},
	}
}
