package workspace

import (
	"context"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"

	"goal-lsp/internal/tree"
)

// These are git's modes for a file.
const plainMode, executableMode = "100644", "100755"

// isExecutable looks at the owner's bit, as git does. Info may be nil.
func isExecutable(info fs.FileInfo) bool {
	return info != nil && info.Mode().IsRegular() && info.Mode()&0o100 != 0
}

// KeepsMark reports whether the snapshot's text of one of its files, laid over the disk, would get its mark too.
func (s *Saved) KeepsMark(file string) bool {
	mark := s.Snapshot.Mark(file)
	info, err := os.Lstat(File{s.Root, file}.Abs())
	if err != nil {
		raw, _ := s.Raw(file)
		return (mark == tree.Executable) == (tree.HasModes && tree.IsScript(raw))
	}
	return (mark == tree.Executable) == isExecutable(info)
}

// Modes maps the files whose executable bit has changed or gone since a commit to the mode that they had there.
func Modes(ctx context.Context, root, commit string) (map[string]tree.Mode, error) {
	return repository{root: root}.modes(ctx, commit)
}

// Modes is [Modes] for the index.
func (x *Index) Modes(ctx context.Context, commit string) (map[string]tree.Mode, error) {
	return x.modes(ctx, commit, x.treeID)
}

// modes takes revisions as [repository.diff] does.
func (r repository) modes(ctx context.Context, revisions ...string) (map[string]tree.Mode, error) {
	changed, err := r.modePairs(ctx, revisions...)
	modes := map[string]tree.Mode{}
	for file, mode := range changed {
		if (mode.then == executableMode || mode.then == plainMode) && mode.now != mode.then {
			modes[file] = modeOf(mode.then == executableMode)
		}
	}
	return modes, err
}

// A modePair is git's mode for a file on each side of a diff.
type modePair struct{ then, now string }

// modePairs yields each file that differs, in git's order. It takes revisions as [repository.diff] does.
func (r repository) modePairs(ctx context.Context, revisions ...string) (iter.Seq2[string, modePair], error) {
	records, err := r.records(ctx, slices.Concat([]string{"diff", "--raw", "-z", "--no-renames", "--ignore-submodules"}, revisions, []string{"--"})...)
	return func(yield func(string, modePair) bool) {
		// Each file has two records: ":OLD_MODE NEW_MODE ...", and its path.
		for pair := range slices.Chunk(records, 2) {
			if !yield(pair[1], modePair{pair[0][1:7], pair[0][8:14]}) {
				return
			}
		}
	}, err
}

// tracksModes reports whether the modes in git's commits are those that the files had on disk.
func (r repository) tracksModes(ctx context.Context) bool {
	out, _ := r.git(ctx, "config", "--type=bool", "core.fileMode") // It is true unless it is set.
	return tree.HasModes && strings.TrimSpace(out) != "false"
}

func modeOf(isExecutable bool) tree.Mode {
	if isExecutable {
		return tree.MakeExecutable
	}
	return tree.MakePlain
}
