package evaluate

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"goal-lsp/internal/findings"
	"goal-lsp/internal/shadow"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// MaxSharedOutput is how much of a shared command's output is read. A linter has much to say of a whole legacy repository.
const MaxSharedOutput = 32 << 20

// A Rewind turns the working tree into an earlier one. The zero value leaves it as it is. Paths are relative to the root.
type Rewind struct {
	Restored map[string]string
	// Absent is sorted.
	Absent []string
}

func (r Rewind) lacks(name string) bool {
	_, absent := slices.BinarySearch(r.Absent, name)
	return absent
}

// A Shared is one command that answers for several files and criteria, all with the same [Invocation].
// It runs no more often than the criterion with the highest repeat asks, and belongs to one goroutine.
type Shared struct {
	Root   string
	Shadow *shadow.Shadow
	Files  []string
	Rewind Rewind

	// Escaped lists the real files that changed while the command ran unconfined.
	Escaped []string
	// Clipped means that the output was longer than [MaxSharedOutput], so findings may be missing.
	Clipped bool

	outcomes []shadow.Outcome
}

// Invocation identifies what a criterion runs for a file: the folder, the command, its timeout and the variables that it names.
func Invocation(o objectives.Objective, c objectives.Criterion, file string) string {
	command := (&Checker{File: workspace.File{Path: file}}).command(o, c.Text)
	return fmt.Sprintf("%q %q %q %v", command.Dir, command.Script, command.Env, c.Timeout)
}

// Decide gives the criterion's result, in which every finding that has a place names its file.
// A measure has yet to be held to its limit, by [Limit].
func (s *Shared) Decide(ctx context.Context, o objectives.Objective, c objectives.Criterion) (objectives.Result, error) {
	k := Checker{File: workspace.File{Root: s.Root, Path: s.Files[0]}, Shadow: s.Shadow}
	command := k.command(o, c.Text)
	command.Timeout, command.Absent, command.MaxOutput = c.Timeout, s.Rewind.Absent, MaxSharedOutput
	run := func(repetition int) (shadow.Outcome, error) {
		if repetition == len(s.outcomes) {
			outcome, err := k.run(ctx, s.Rewind.Restored, command)
			if err != nil {
				return outcome, err
			}
			s.outcomes, s.Escaped = append(s.outcomes, outcome), append(s.Escaped, outcome.Escaped...)
			s.Clipped = s.Clipped || outcome.Clipped
		}
		return s.outcomes[repetition], nil
	}
	return decide(c, run, func(output string) findings.Output { return findings.Parse(output, s.resolver(o)) })
}

// resolver takes a printed path as relative to the command's folder, the files' one folder or the root.
// Failing that, it may be the end of the path of just one file in their folders, as go test's bare names are.
func (s *Shared) resolver(o objectives.Objective) func(string) (string, bool) {
	dirs := []string{o.Dir(), path.Dir(s.Files[0]), "."}
	if slices.ContainsFunc(s.Files, func(file string) bool { return path.Dir(file) != dirs[1] }) {
		dirs[1] = "."
	}
	byName := sync.OnceValue(s.neighbours)
	return func(printed string) (string, bool) {
		if printed = path.Clean(filepath.ToSlash(printed)); path.IsAbs(printed) {
			return "", false
		}
		for _, dir := range dirs {
			if name := path.Join(dir, printed); fs.ValidPath(name) && s.exists(name) {
				return name, true
			}
		}
		ends := slices.DeleteFunc(slices.Clone(byName()[path.Base(printed)]), func(file string) bool { return !strings.HasSuffix(file, "/"+printed) })
		if len(ends) != 1 {
			return "", false
		}
		return ends[0], true
	}
}

// neighbours lists, by base name, the files and the others in their folders.
func (s *Shared) neighbours() map[string][]string {
	all := slices.Clone(s.Files)
	listed := map[string]bool{}
	for _, file := range s.Files {
		dir := path.Dir(file)
		if listed[dir] {
			continue
		}
		listed[dir] = true
		entries, _ := os.ReadDir(filepath.Join(s.Root, dir)) // A rewind's folder may be gone.
		for _, entry := range entries {
			if name := path.Join(dir, entry.Name()); !entry.IsDir() && !s.Rewind.lacks(name) {
				all = append(all, name)
			}
		}
	}
	slices.Sort(all)
	byName := map[string][]string{}
	for _, file := range slices.Compact(all) {
		byName[path.Base(file)] = append(byName[path.Base(file)], file)
	}
	return byName
}

func (s *Shared) exists(name string) bool {
	if _, restored := s.Rewind.Restored[name]; restored {
		return true
	}
	info, err := os.Stat(filepath.Join(s.Root, name))
	return !s.Rewind.lacks(name) && err == nil && !info.IsDir()
}

// Limit holds a measured value to its limit, and leaves any other result as it is. A share refers to start, and is skipped without one.
func Limit(c objectives.Criterion, r objectives.Result, start *objectives.Result) objectives.Result {
	if start == nil {
		return limit(c, r, noStart)
	}
	return limit(c, r, []objectives.Result{*start})
}
