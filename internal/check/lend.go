package check

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"goal-lsp/internal/generate"
	"goal-lsp/internal/scope"
	"goal-lsp/internal/shadow"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
)

// maxNewFiles bounds the new files that are read from an agent's copy. It is well past what one change may hold.
const maxNewFiles = 200

// Lend describes a coding agent's copy: the session's snapshot with a candidate laid over it, less what the files
// may not show. What the agent then changes there is put in work. The files must come from [Session.Files].
// Lend may be called while a check is running.
func (k *Checker) Lend(ctx context.Context, files scope.Files, candidate tree.Change, work *generate.Work) (*shadow.Copy, error) {
	f, ok := files.(*scopedFiles)
	if !ok {
		return nil, errors.New("an agent needs the files of a session")
	}
	moved, err := k.unlikeOnDisk(ctx, f.project.Snapshot, f.project.Edited)
	if err != nil {
		return nil, err
	}
	lent, held := f.lent(), f.project.Snapshot
	// The copy is made from the disk, so the snapshot's own text is laid over whatever differs there.
	base := tree.Change{}
	for _, file := range slices.Concat(f.project.Edited.Files(), moved) {
		if raw, ok := f.project.Raw(file); ok && lent[file] {
			base[file] = tree.File{Content: raw}
		}
	}
	base = base.Then(k.dress(candidate))
	isOwn := func(file string) bool { _, laid := base[file]; return laid || held.Has(file) }
	return &shadow.Copy{
		Holds: func(rel string) bool { return lent[rel] || !held.Has(rel) && f.policy.IsInstalled(rel) },
		Base:  base,
		Collect: func(dir string, rewritten, added []string) {
			fresh := workspace.NewFiles(ctx, k.Root, dir, added)
			rewritten = slices.DeleteFunc(rewritten, func(file string) bool { return !isOwn(file) })
			work.Change, work.Dropped = k.readChange(dir, slices.Concat(rewritten, fresh[:min(len(fresh), maxNewFiles)]))
		},
	}, nil
}

// lent holds the files of an agent's copy, and the folders above them. These are the files that a model may see, and
// those that it only has no use for: binaries, links and dependencies.
func (f *scopedFiles) lent() map[string]bool {
	lent := map[string]bool{}
	for _, file := range f.shown() {
		lent[file] = true
	}
	for _, file := range f.project.All() {
		if !lent[file] {
			raw, _ := f.project.Raw(file)
			lent[file] = f.policy.Lends(file, raw, f.project.IsIgnored(file)) && !HoldsKey(raw, f.keys)
		}
	}
	maps.DeleteFunc(lent, func(_ string, isLent bool) bool { return !isLent })
	for _, file := range slices.Collect(maps.Keys(lent)) {
		for dir := path.Dir(file); dir != "." && !lent[dir]; dir = path.Dir(dir) {
			lent[dir] = true
		}
	}
	return lent
}

// readChange reads the files as clean texts, and says why it leaves any out.
func (k *Checker) readChange(dir string, files []string) (change tree.Change, dropped []string) {
	change = tree.Change{}
	for _, file := range files {
		switch raw, err := workspace.ReadCopy(dir, file); {
		case errors.Is(err, fs.ErrNotExist):
			change[file] = tree.File{Deleted: true}
		case err != nil:
			dropped = append(dropped, text.OneLine(file, 200)+" is not a text file of at most 1 MiB")
		case HoldsKey(raw, k.Secrets):
			dropped = append(dropped, text.OneLine(file, 200)+" holds a model key")
		default:
			change[file] = tree.File{Content: text.Clean(raw)}
		}
	}
	return change, dropped
}
