package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"goal-lsp/internal/batch"
	"goal-lsp/internal/report"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/survey"
)

// maxJobs keeps a slip of the finger from filling the disk with mirrors.
const maxJobs = 256

// afterUnsaved introduces the command that goes on when the user's changes have kept a batch from being saved.
const afterUnsaved = "To reuse the results that still fit"

func (c *cli) fixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fix [PATH...]",
		Short: "Work on every file that does not meet the team objectives",
		Long: `Run the loop, fixers first, on every file at or under each PATH that has findings
of its own. A failure that all of a command's files share, such as a failed
test, is one run with no file. Only results that are met and have no flag are
taken, and they are checked together. One diff goes to stdout; files change only
with --write, or later with "goal-lsp apply RUN".

A later fix reuses the results and pays for nothing twice. A file that failed
and has not changed waits for --retry.

Exit codes: 0 nothing is left, 1 something is, 2 bad usage, a mistake in an
objective or missing approval, 3 the model or a command could not work,
130 cancelled.`,
		Example: `  goal-lsp fix --pursue no-bare-except --write
  goal-lsp fix billing --limit 10 --total-tokens 200000
  goal-lsp fix --shard 2/4 --trust > shard-2.patch`,
	}
	var req runner.FixRequest
	var shard string
	var write bool
	flags, perFile := cmd.Flags(), &objectiveFlags{cmd: cmd}
	flags.SortFlags = false
	flags.StringArrayVar(&req.Pursue, "pursue", nil, "work on the objective of this `name` (repeatable; default all)")
	flags.IntVar(&req.Limit, "limit", 0, "work on at most `N` files")
	flags.IntVar(&req.Jobs, "jobs", maxDefaultJobs, "`number` of files at a time")
	flags.StringVar(&shard, "shard", "1/1", "work on one part of the files, as `I/N` with I from 1")
	flags.BoolVar(&req.Retry, "retry", false, "work on the files that failed before, too")
	flags.BoolVar(&req.Trust, "trust", false, "run the objectives' commands without approval, this once")
	flags.BoolVar(&write, "write", false, "save the results, merged with any changes made meanwhile")
	flags.IntVar(&req.Total.Calls, "total-calls", 0, "make at most `N` model calls in all")
	flags.IntVar(&req.Total.Tokens, "total-tokens", 0, "spend at most `N` tokens in all")
	flags.DurationVar(&req.Total.Time, "total-time", 0, "end all runs after this `duration`, such as 1h")
	perFile.addBudgetFlags()
	c.addJSONFlag(cmd)

	cmd.RunE = c.withRunner(func(cmd *cobra.Command, r *runner.Runner, args []string) (err error) {
		for _, name := range []string{"limit", "jobs", "total-calls", "total-tokens"} {
			if n, _ := flags.GetInt(name); flags.Changed(name) && n < 1 {
				return usageError(cmd, "--%s must be at least 1", name)
			}
		}
		switch req.Shard, err = survey.ParseShard(shard); {
		case err != nil:
			return usageError(cmd, "--shard %q: %v", shard, err)
		case req.Jobs > maxJobs:
			return usageError(cmd, "--jobs must be at most %d", maxJobs)
		case flags.Changed("total-time") && req.Total.Time <= 0:
			return usageError(cmd, "--total-time must be more than 0")
		case slices.Contains(args, ""):
			return usageError(cmd, "PATH is empty")
		}
		if req.Budget, err = perFile.budget(); err != nil {
			return err
		}
		if req.Root, req.Paths, err = rootOfPaths(args); err != nil {
			return err
		}
		return c.fix(cmd.Context(), r, req, write)
	})
	return cmd
}

// fix takes a batch from its plan to its exit code. A first signal ends its runs, whose results are still checked and
// delivered; a second abandons that too.
func (c *cli) fix(ctx context.Context, r *runner.Runner, req runner.FixRequest, write bool) error {
	progress := c.stderr.Progress()
	ctx, halt, release := onSignals(ctx, progress)
	defer release()
	req.Listener, req.Halt = progress.Batch(), halt
	result, err := r.Fix(ctx, req)
	progress.Close()
	if err != nil {
		return fixEnding(err)
	}

	patch := patchOf(result.Candidate, "")
	var unsaved error
	if write && result.Changed {
		unsaved = c.saveBatch(ctx, r, req, &result)
	}
	document := result.Report
	if unsaved != nil {
		unsaved = fmt.Errorf("the results were not saved: %w", unsaved)
		document.Warnings = append(slices.Clip(document.Warnings), unsaved.Error())
	}
	if !c.json {
		c.stdout.Diff(patch)
	} else if err := c.stdout.JSON(document); err != nil {
		return err
	}
	c.stderr.BatchSummary(result.Report, typedIn(req.Root))
	c.adviseOnBatch(result, write, unsaved)
	switch {
	case unsaved != nil:
		return exit{exitNotMet, unsaved}
	case result.Cause != nil:
		return fixEnding(result.Cause)
	case result.Report.Summary.Left > 0:
		return exit{code: exitNotMet}
	}
	return nil
}

func (c *cli) saveBatch(ctx context.Context, r *runner.Runner, req runner.FixRequest, result *runner.FixResult) error {
	apply := r.Apply
	if req.Trust {
		apply = r.ApplyTrusted
	}
	delivery, err := apply(ctx, result.Candidate, runner.NewDisk(result.Candidate.File))
	if caveat := delivery.Caveat(); err == nil && caveat != "" {
		result.Report.Warnings = append(result.Report.Warnings, caveat)
	}
	return err
}

func (c *cli) adviseOnBatch(result runner.FixResult, write bool, unsaved error) {
	run := result.Report.Run
	var steps []report.Step
	switch {
	case unsaved != nil:
		c.stderr.Say("\nNo file was changed.")
		steps = append(steps, again(afterUnsaved))
	case result.Changed && write:
		c.stderr.Say("\nThe results are saved.")
		steps = append(steps, step("To take them back", "restore", run, 0, "--write"))
	case result.Changed:
		c.stderr.Say("\nNo file was changed.")
		steps = append(steps, step("To save the results", "apply", run))
	}
	leftFor := func(causes ...batch.Cause) bool {
		return slices.ContainsFunc(result.Report.Files, func(f batch.File) bool { return slices.Contains(causes, f.Left) })
	}
	if leftFor(batch.NotMet, batch.Blocked, batch.Flagged, batch.NotTogether, batch.FailedBefore) {
		steps = append(steps, again("To try the failed files again", "--retry"))
	}
	if run != 0 {
		steps = append(steps, step("For a page on it", "report", run, "--format", "html"))
	}
	c.stderr.Steps(steps...)
}

// again gives the command that the user typed, with those flags. It does not spell out a --base-url, which may hold a password.
func again(purpose string, flags ...string) report.Step {
	if slices.ContainsFunc(os.Args, func(arg string) bool { return strings.HasPrefix(arg, "--base-url") }) {
		return report.Step{Purpose: purpose, Command: strings.Join(append([]string{"the same command"}, flags...), ", with ")}
	}
	var words []any
	for _, arg := range slices.Concat(slices.DeleteFunc(slices.Clone(os.Args[1:]), func(arg string) bool { return arg == "--retry" }), flags) {
		words = append(words, arg)
	}
	return step(purpose, words...)
}

// fixEnding gives an exit code to what ended a batch early.
func fixEnding(cause error) error {
	switch {
	case errors.Is(cause, runner.ErrStopped), errors.Is(cause, context.Canceled):
		return exit{exitCancelled, errors.New("the batch was stopped; the next `goal-lsp fix` reuses what it found")}
	case errors.As(cause, new(batch.Spent)):
		return exit{exitNotMet, cause}
	}
	return cause
}
