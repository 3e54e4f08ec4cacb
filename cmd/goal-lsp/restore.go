package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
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
}

func (c *cli) restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore RUN ITERATION",
		Short: "Print or save the text of any attempt",
		Long: `Print the text of an attempt, kept or not. ITERATION is its number in the run,
as history lists it, and 0 is the run's start.

--write replaces the file with exactly that text, in the file's line endings.
If the file's present text is in no run's history, a copy of it is saved first.`,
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
	file := candidate.File
	saved, err := file.Read()
	done := restoration{Run: candidate.Run, Iteration: candidate.Iteration, File: file.Path, Text: text.SavedLike(saved, candidate.Text), Written: write}
	if write {
		if err != nil {
			return err
		}
		if done.Backup, err = backUp(r, file, saved); err != nil {
			return err
		}
		if done.Backup != "" {
			c.stderr.Say("%s had changes that no run has seen. A copy is at %s", typed(file), done.Backup)
		}
		if _, err := r.Restore(ctx, candidate, runner.Disk{File: file}); err != nil {
			return err
		}
	}
	switch {
	case c.json:
		return c.stdout.JSON(done)
	case write:
		c.stdout.Say("Saved #%d of run %d to %s.", done.Iteration, done.Run, typed(file))
	default:
		c.stdout.Text(done.Text)
	}
	return nil
}

// backUp copies a text that exists nowhere else, and returns the copy's path, or "" if it needs none.
func backUp(r *runner.Runner, file workspace.File, saved string) (string, error) {
	if saved == "" {
		return "", nil
	}
	if _, found, err := findInLedger(r, file, text.Clean(saved)); found || err != nil {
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

// findInLedger looks for an iteration of the file that has this clean text, newest run first.
func findInLedger(r *runner.Runner, file workspace.File, clean string) (runner.Candidate, bool, error) {
	runs, err := r.History(file)
	for _, run := range runs {
		for n := range len(run.Iterations) + 1 {
			// An iteration with no text is an error, and as good as any other that does not match.
			if candidate, err := r.Candidate(run.Run, &n); err == nil && candidate.Text == clean {
				return candidate, true, nil
			}
		}
	}
	return runner.Candidate{}, false, err
}
