package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
)

// A restoration is what `restore --json` prints.
type restoration struct {
	Run       int64  `json:"run"`
	Iteration int    `json:"iteration"`
	File      string `json:"file"`
	Text      string `json:"text"`
	Written   bool   `json:"written"`
	// Backup is where the text that was replaced went, if the ledger did not have it.
	Backup string `json:"backup"`
	// Files has every file. The fields above are those of the first, which is the run's own if it has one.
	Files []restoredFile `json:"files"`
}

type restoredFile struct {
	File    string `json:"file"`
	Text    string `json:"text"`
	Deleted bool   `json:"deleted"`
	Backup  string `json:"backup"`
}

func (c *cli) restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore RUN ITERATION",
		Short: "Print or save the text of any attempt",
		Long: `Print the text of an attempt, kept or not. ITERATION is its number in the run,
as history lists it, and 0 is the run's start.

--write replaces the file with exactly that text, in the file's line endings.
If the file's present text is in no run's history, a copy of it is saved first.

For a run of several files, it prints the diff from the files as they are now
to that attempt, and --write replaces all of them, or none.`,
		Example: `  goal-lsp restore 7 2 | diff price.go -
  goal-lsp restore 7 0 --write`,
		Args: asInUse,
	}
	write := cmd.Flags().Bool("write", false, "replace the file instead of printing the text")
	c.addJSONFlag(cmd)

	cmd.RunE = c.withRunner(func(cmd *cobra.Command, r *runner.Runner, args []string) error {
		run, runErr := strconv.ParseInt(args[0], 10, 64)
		iteration, iterationErr := strconv.Atoi(strings.TrimPrefix(args[1], "#"))
		if cmp.Or(runErr, iterationErr) != nil {
			return usageError(cmd, "RUN and ITERATION are numbers, as history lists them")
		}
		candidate, err := r.Candidate(run, &iteration)
		if err != nil {
			return err
		}
		return c.restore(cmd.Context(), r, candidate, *write)
	})
	return cmd
}

func (c *cli) restore(ctx context.Context, r *runner.Runner, candidate runner.Candidate, write bool) error {
	files, diffs, err := c.prepareRestore(r, candidate, write)
	if err != nil {
		return err
	}
	if write {
		if _, err := r.Restore(ctx, candidate, runner.Disk{File: candidate.File}); err != nil {
			return err
		}
	}
	done := restoration{Run: candidate.Run, Iteration: candidate.Iteration, Written: write, Files: files}
	if len(files) > 0 {
		done.File, done.Text, done.Backup = files[0].File, files[0].Text, files[0].Backup
	}
	switch isWide := isProject(candidate.File) || len(candidate.Others) > 0; {
	case c.json:
		return c.stdout.JSON(done)
	case !isWide && write:
		c.stdout.Say("Saved #%d of run %d to %s.", done.Iteration, done.Run, typed(candidate.File))
	case !isWide:
		c.stdout.Text(done.Text)
	case len(diffs) == 0:
		c.stderr.Say("The files are as #%d of run %d has them.", done.Iteration, done.Run)
	case write:
		c.stdout.Say("Saved #%d of run %d to %s.", done.Iteration, done.Run, typedChanges(candidate.File.Root, changesIn(diffs)))
	default:
		c.stdout.Diff(runner.Patch(diffs))
	}
	return nil
}

// prepareRestore returns a candidate's files in their present line endings, and how they differ from the disk.
// Before a write, it keeps a copy of whatever would be lost.
func (c *cli) prepareRestore(r *runner.Runner, candidate runner.Candidate, write bool) (files []restoredFile, diffs []runner.FileDiff, err error) {
	wanted, names := withOwn(candidate, candidate.Text, candidate.Others), candidate.Others.Files()
	if !isProject(candidate.File) {
		names = slices.Insert(slices.DeleteFunc(names, func(name string) bool { return name == candidate.File.Path }), 0, candidate.File.Path)
	}
	// What the run found and what it offered are in the ledger, so a batch's files need no search for either.
	shown, _ := r.Candidate(candidate.Run, nil)
	files = []restoredFile{}
	for _, name := range names {
		file, after := workspace.File{Root: candidate.File.Root, Path: name}, wanted[name]
		now, err := runner.Disk{File: file}.Read(name)
		if err != nil && (write || len(candidate.Others) > 0) {
			return nil, nil, err
		}
		if !after.Deleted {
			after.Content = text.SavedLike(now.Content, after.Content)
		}
		restored := restoredFile{File: name, Text: after.Content, Deleted: after.Deleted}
		if now != after {
			diffs = append(diffs, runner.FileDiff{File: name, Change: tree.Edit{Before: now, After: after}.Kind(), Before: now, After: after})
		}
		if clean := text.Clean(now.Content); write && now != after && candidate.OthersBefore[name].Content != clean && shown.Others[name].Content != clean {
			if restored.Backup, err = backUp(r, file, now.Content); err != nil {
				return nil, nil, err
			}
		}
		if restored.Backup != "" {
			c.stderr.Say("%s had changes that no run has seen. A copy is at %s", typed(file), restored.Backup)
		}
		files = append(files, restored)
	}
	return files, diffs, nil
}

// backUp copies a text that exists nowhere else, and returns the copy's path, or "" if it needs none.
func backUp(r *runner.Runner, file workspace.File, saved string) (string, error) {
	if saved == "" {
		return "", nil
	}
	clean := tree.File{Content: text.Clean(saved)}
	if _, found, err := findInLedger(r, file, func(files tree.Change) bool { return files[file.Path] == clean }); found || err != nil {
		return "", err
	}
	digest := sha256.Sum256([]byte(saved))
	backup := filepath.Join(r.Settings.Cache, "backups", fmt.Sprintf("%x", digest[:6]), path.Base(file.Path))
	err := os.MkdirAll(filepath.Dir(backup), 0o700)
	if err == nil {
		err = os.WriteFile(backup, []byte(saved), 0o600)
	}
	if err != nil {
		return "", exit{exitFailed, fmt.Errorf("%s was left as it is, since no copy of it can be kept (%w): set XDG_CACHE_HOME to a folder that you can write", file.Path, err)}
	}
	return backup, nil
}
