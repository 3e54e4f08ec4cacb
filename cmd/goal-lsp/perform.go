package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"goal-lsp/agent"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/words"
	"goal-lsp/objectives"
)

// perform takes a request through a whole run: progress, signals, delivery, the diff or report, the summary and the
// exit code.
func (c *cli) perform(ctx context.Context, r *runner.Runner, req runner.Request, flags *runFlags) error {
	if flags.write {
		req.Deliver, req.To = func(agent.Report) bool { return true }, runner.NewDisk(req.File)
	}
	result, err := c.watch(ctx, r, req)
	if err != nil {
		return err
	}
	if flags.strength && result.Changed && result.Report.Outcome != agent.Cancelled {
		c.addStrength(ctx, r, &result, req.Trust)
	} else if flags.strength && result.Report.Outcome == agent.Achieved {
		result.Report.Strength = &agent.Strength{Survivors: []objectives.Finding{}, Note: "nothing was changed, and faults are planted only in a change"}
	}
	if !c.json {
		if result.Changed {
			c.stdout.Diff(patchOf(result.Candidate, req.Text))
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
	c.stderr.ObjectiveWarnings(warningsFor(req.File))
	progress := c.stderr.Progress()
	progress.ObjectivesOf = objectivesOf(r)
	defer progress.Close()
	ctx, halt, release := onSignals(ctx, progress)
	defer release()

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
	select {
	case result := <-ended:
		return result, nil
	case <-halt:
		run.Stop()
		return <-ended, nil
	}
}

// addStrength plants faults in the result. It is advice, so a signal or a fault only leaves it out.
func (c *cli) addStrength(ctx context.Context, r *runner.Runner, result *runner.Result, trusted bool) {
	ctx, release := untilSignal(ctx)
	defer release()
	c.stderr.Say("Planting faults in the change, to see whether the tests catch them.")
	strength, err := r.Strength(ctx, result.Candidate, trusted)
	if err != nil {
		result.Report.Warnings = append(result.Report.Warnings, fmt.Sprintf("The strength of the tests is not known: %v.", cmp.Or(context.Cause(ctx), err)))
		return
	}
	result.Report.Strength = &strength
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
		if isProject(req.File) || len(result.Candidate.Others) > 0 {
			end.cause = fmt.Errorf("the best change was not saved: %w", why)
		}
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
