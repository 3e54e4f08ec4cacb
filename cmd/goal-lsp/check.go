package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"goal-lsp/internal/report"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/survey"
	"goal-lsp/internal/workspace"
)

// maxDefaultJobs is low because each command that runs beside another needs its own mirror of the project.
const maxDefaultJobs = 4

// manyFindings is how many a check must fail with before it points to `fix`.
const manyFindings = 10

var checkFormats = []string{"text", "json", "sarif", "github"}

func (c *cli) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Check the team objectives, and change nothing",
		Long: `Check the objectives in .goals on the files that git does not ignore: those at
or under each PATH, or else the whole repository. Only judged criteria need a
model.

With --since, only changed files are checked and only what is new fails, so
old code need not meet an objective before the team adopts it. --staged does the
same for what git would commit, as a pre-commit hook needs.

Exit codes: 0 met, 1 not met, 2 bad usage, a mistake in an objective or missing
approval, 3 a command or the judge could not work, 130 cancelled.`,
		Example: `  goal-lsp check
  goal-lsp check --statistics
  goal-lsp check billing --no-judge
  goal-lsp check --staged --no-judge
  goal-lsp check --since origin/main --trust --format github
  goal-lsp check --shard 2/4 --format sarif > goals.sarif`,
	}
	var req survey.Request
	var format, shard string
	var trust, statistics bool
	flags := cmd.Flags()
	flags.StringVar(&format, "format", "text", "`form` of the report: "+strings.Join(checkFormats, ", "))
	flags.BoolVar(&statistics, "statistics", false, "count the findings by criterion and by file, instead of listing them")
	flags.BoolVar(&req.NoJudge, "no-judge", false, "skip the criteria that need a model")
	flags.StringVar(&req.Since, "since", "", "fail only on what is new since the merge base with this `ref`")
	flags.BoolVar(&req.Staged, "staged", false, "check what git would commit, and fail only on what is new since HEAD")
	flags.StringVar(&req.GoalsFrom, "goals-from", "", "read objectives and their schemas from this `ref`")
	flags.StringVar(&shard, "shard", "1/1", "check one part of the files, as `I/N` with I from 1")
	flags.BoolVar(&trust, "trust", false, "run the objectives' commands without approval, this once")
	flags.IntVar(&req.Jobs, "jobs", min(runtime.GOMAXPROCS(0), maxDefaultJobs), "`number` of files, commands or judge calls at a time")
	c.addJSONFlag(cmd)
	_ = cmd.RegisterFlagCompletionFunc("format", oneOf(checkFormats...)) // The flag exists.

	cmd.RunE = c.withRunner(func(cmd *cobra.Command, r *runner.Runner, args []string) (err error) {
		if c.json && !flags.Changed("format") {
			format = "json"
		}
		req.Shard, err = survey.ParseShard(shard)
		switch {
		case err != nil:
			return usageError(cmd, "--shard %q: %v", shard, err)
		case !slices.Contains(checkFormats, format):
			return usageError(cmd, "--format %q is not one of %s", format, strings.Join(checkFormats, ", "))
		case c.json && format != "json":
			return usageError(cmd, "--json and --format %s disagree", format)
		case req.Jobs < 1:
			return usageError(cmd, "--jobs must be at least 1")
		// In CI an empty value is a variable that was not set, and ignoring it would change what is checked.
		case flags.Changed("since") && req.Since == "", flags.Changed("goals-from") && req.GoalsFrom == "":
			return usageError(cmd, "--since and --goals-from need a ref, such as origin/main")
		case slices.Contains(args, ""):
			return usageError(cmd, "PATH is empty")
		}
		if req.Root, req.Paths, err = rootOfPaths(args); err != nil {
			return err
		}
		return c.check(cmd.Context(), r, req, trust, checkOutput{format, statistics})
	})
	return cmd
}

// rootOfPaths makes the paths absolute, and finds the root by the first.
func rootOfPaths(args []string) (root string, paths []string, err error) {
	root = workingRoot()
	for i, arg := range args {
		info, err := os.Stat(arg)
		if err != nil {
			return "", nil, fmt.Errorf("%s: %w; check the path", arg, errors.Unwrap(err))
		}
		path, err := filepath.Abs(arg)
		if err != nil {
			return "", nil, err
		}
		paths = append(paths, path)
		if !info.IsDir() {
			path = filepath.Dir(path)
		}
		if i == 0 {
			root = workspace.Root(path, ".")
		}
	}
	return root, paths, nil
}

// checkOutput is what the user asked to see of a check.
type checkOutput struct {
	format     string
	statistics bool
}

func (c *cli) check(ctx context.Context, r *runner.Runner, req survey.Request, trust bool, output checkOutput) error {
	ctx, stop := untilSignal(ctx)
	defer stop()
	progress := c.stderr.Progress()
	req.Progress = progress.Survey()
	found, err := r.Survey(ctx, req, trust)
	progress.Close()
	switch {
	case ctx.Err() != nil:
		return exit{exitCancelled, errors.New("the check was cancelled")}
	case err != nil:
		return err
	}

	if err := c.showCheck(found, req.Root, output); err != nil {
		return err
	}
	if output.format == "text" && isBacklog(req, found) {
		c.pointToFix(req, trust, output)
	}
	return checkEnding(found)
}

func (c *cli) showCheck(found survey.Report, root string, output checkOutput) (err error) {
	name := typedIn(root)
	var counts *survey.Statistics
	if output.statistics {
		counts = new(found.Statistics())
	}
	summary := c.stderr
	switch output.format {
	case "json":
		err = c.stdout.CheckJSON(found, counts)
	case "sarif":
		err = c.stdout.SARIF(found, version)
	case "github":
		c.stdout.GitHub(found)
	default:
		if summary = c.stdout; counts == nil {
			c.stdout.Check(found, name)
		}
	}
	if err != nil {
		return err
	}
	if counts != nil && output.format != "json" {
		summary.Statistics(*counts, name)
	}
	summary.CheckSummary(found)
	return nil
}

// isBacklog reports whether a check found many things that `fix` would take on too.
func isBacklog(req survey.Request, found survey.Report) bool {
	if req.Since != "" || req.Staged || req.GoalsFrom != "" || len(found.Mistakes) > 0 || len(found.Faults) > 0 {
		return false
	}
	return len(slices.DeleteFunc(found.Problems(), func(p survey.Problem) bool { return !p.Fails })) >= manyFindings
}

// pointToFix gives the commands that go on with the same files.
func (c *cli) pointToFix(req survey.Request, trust bool, output checkOutput) {
	var same []any
	for _, path := range req.Paths {
		file, _ := workspace.Relative(req.Root, path) // The survey has refused a path outside the root.
		same = append(same, typed(workspace.File{Root: req.Root, Path: file}))
	}
	if req.Shard.Count > 1 {
		same = append(same, "--shard", fmt.Sprintf("%d/%d", req.Shard.Index, req.Shard.Count))
	}
	if trust {
		same = append(same, "--trust")
	}
	steps := []report.Step{
		step("To count them", slices.Concat([]any{"check"}, same, []any{"--statistics"})...),
		step("To fix them", slices.Concat([]any{"fix"}, same)...),
	}
	if output.statistics {
		steps = steps[1:]
	}
	c.stderr.Steps(steps...)
}

// checkEnding puts an incomplete check ahead of a failing one.
func checkEnding(found survey.Report) error {
	var faults []error
	for _, fault := range found.Faults {
		faults = append(faults, errors.New(fault))
	}
	switch {
	case len(found.Mistakes) > 0:
		return exit{exitRefused, errors.Join(found.Mistakes, errors.Join(faults...))}
	case len(faults) > 0:
		return exit{exitFailed, errors.Join(faults...)}
	case found.Summary().Failing > 0:
		return exit{code: exitNotMet}
	}
	return nil
}
