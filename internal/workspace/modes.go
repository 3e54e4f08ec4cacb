package workspace

import (
	"context"
	"io/fs"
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
	records, err := r.records(ctx, slices.Concat([]string{"diff", "--raw", "-z", "--no-renames", "--ignore-submodules"}, revisions, []string{"--"})...)
	modes := map[string]tree.Mode{}
	// Each file has two records: ":OLD_MODE NEW_MODE ...", and its path.
	for pair := range slices.Chunk(records, 2) {
		then, now := pair[0][1:7], pair[0][8:14]
		if (then == executableMode || then == plainMode) && now != then {
			modes[pair[1]] = modeOf(then == executableMode)
		}
	}
	return modes, err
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
