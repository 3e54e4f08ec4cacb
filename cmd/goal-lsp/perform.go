package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"goal-lsp/agent"
	"goal-lsp/internal/report"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/words"
	"goal-lsp/internal/workspace"
)

// perform takes a request through a whole run: progress, signals, delivery, the diff or report, the summary and the
// exit code. With write, the best text is saved to the request's file.
func (c *cli) perform(ctx context.Context, r *runner.Runner, req runner.Request, write bool) error {
	if write {
		req.Deliver, req.To = func(agent.Report) bool { return true }, runner.NewDisk(req.File)
	}
	result, err := c.watch(ctx, r, req)
	if err != nil {
		return err
	}
	if !c.json {
		for _, d := range result.Candidate.Diffs() {
			saved, _ := workspace.File{Root: req.File.Root, Path: d.File}.Read()
			if d.File == req.File.Path {
				c.stdout.Diff(d.File, req.Text, d.After.Content)
			} else if d.Change == "modified" {
				c.stdout.Diff(d.File, text.SavedLike(saved, d.Before.Content), d.After.Content)
			} else {
				d.Before.Content = text.SavedLike(saved, d.Before.Content)
				c.stdout.Text(d.Patch())
			}
		}
	} else if err := c.stdout.JSON(result.Report); err != nil {
		return err
	}
	// A run that failed with nothing to show has only its error to tell.
	if result.Report.Outcome != agent.Failed || result.Changed {
		c.stderr.Summary(result.Report, result.Objectives)
		c.advise(r, req, result)
	}
	return ending(req, result)
}

// watch shows a run until it ends. A first signal stops the run, which still delivers its best; a second abandons that too.
func (c *cli) watch(ctx context.Context, r *runner.Runner, req runner.Request) (runner.Result, error) {
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)

	c.stderr.ObjectiveWarnings(warningsFor(req.File))
	progress := c.stderr.Progress()
	progress.ObjectivesOf = objectivesOf(r)
	defer progress.Close()
	req.Listener = progress
	_, statErr := os.Stat(req.File.Abs())
	run, err := r.Start(ctx, req)
	if err != nil {
		return runner.Result{}, err
	}
	if errors.Is(statErr, fs.ErrNotExist) {
		progress.Say("%s does not exist, so it is written from scratch.", typed(req.File))
	}
	ended := make(chan runner.Result)
	go func() { ended <- run.Wait() }()

	for signalled := false; ; {
		select {
		case result := <-ended:
			return result, nil
		case <-progress.Broken():
			run.Stop()
		case <-signals:
			if signalled {
				abandon()
				signal.Stop(signals)
			}
			signalled = true
			progress.Stopping()
			run.Stop()
		}
	}
}

// advise says what became of the file, and what the user can do next.
func (c *cli) advise(r *runner.Runner, req runner.Request, result runner.Result) {
	run, name := result.Report, typed(req.File)
	changed := result.Changed
	var steps []report.Step

	c.stderr.Say("\n")
	if run.Last > run.Best {
		c.stderr.Say("The diff is the last attempt, #%d (keep: last). It was not kept: the verdicts are for the best, #%d.", run.Last, run.Best)
	}
	switch {
	case result.Applied:
		c.stderr.Say("Saved #%d to %s.", run.Best, name)
		if before, found, _ := findInLedger(r, req.File, result.Original); found && result.Original != "" {
			steps = append(steps, step("To undo it", "restore", before.Run, before.Iteration, "--write"))
		}
	case result.Undelivered != nil:
		steps = append(steps,
			step("To print the best", "restore", run.Run, run.Best),
			step("To replace the file", "restore", run.Run, run.Best, "--write"))
	default:
		c.stderr.Say("%s was not changed.", name)
		if changed && (run.Best > 0 || run.Last == 0) {
			steps = append(steps, step("To save the best", "restore", run.Run, run.Best, "--write"))
		}
	}
	if run.Last > run.Best {
		steps = append(steps, step("To save the last", "restore", run.Run, run.Last, "--write"))
	}
	switch {
	case run.Outcome == agent.Achieved:
	case req.Header != "" && !result.Applied:
		// Only `new` knows the heading that the unsaved file must keep.
		steps = append(steps, report.Step{Purpose: "To go on", Command: "the same command, with --resume"})
	default:
		steps = append(steps, resumption(req, run.Outcome))
	}
	c.stderr.Steps(steps...)
}

func resumption(req runner.Request, outcome agent.Outcome) report.Step {
	args := []any{"run", typed(req.File), "--resume"}
	if req.Trust {
		args = append(args, "--trust")
	}
	if req.Deliver != nil {
		args = append(args, "--write")
	}
	if outcome == agent.Blocked || outcome == agent.Failed {
		return step("Once that is mended", args...)
	}
	return step("To go on", args...)
}

// ending gives a run its exit code. One that is met but could not be saved is not a success.
func ending(req runner.Request, result runner.Result) error {
	var end exit
	abandoned := errors.Is(result.Undelivered, context.Canceled)
	if why := result.Undelivered; why != nil {
		if abandoned {
			why = errors.New("it was interrupted")
		}
		end = exit{exitNotMet, fmt.Errorf("the best text was not saved to %s: %w", typed(req.File), why)}
	}
	switch outcome := result.Report.Outcome; {
	case outcome == agent.Failed:
		end = exit{exitFailed, errors.Join(errors.New(words.Sentence(result.Report.Reason, result.Objectives)), end.cause)}
	case outcome == agent.Cancelled, abandoned:
		end.code = exitCancelled
	case outcome != agent.Achieved:
		end.code = exitNotMet
	case end.code == 0:
		return nil
	}
	return end
}
