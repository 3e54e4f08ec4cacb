package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"goal-lsp/agent"
	"goal-lsp/internal/batch"
	"goal-lsp/internal/report"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/words"
)

// An application is what `apply --json` prints.
type application struct {
	Run       int64              `json:"run"`
	Iteration int                `json:"iteration"`
	Files     []agent.FileChange `json:"files"`
	Applied   bool               `json:"applied"`
	// Reason says why it was not applied.
	Reason    string   `json:"reason"`
	Met       bool     `json:"met"`
	Rechecked bool     `json:"rechecked"`
	Warnings  []string `json:"warnings"`
}

func (c *cli) applyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply RUN",
		Short: "Save the result of a run",
		Long: `Save the change that a run has on offer: every file of it, or none. What you
have changed since is kept, and if anything in the project has moved, the
checks run again first. On a conflict or a regression nothing is saved.`,
		Example: `  goal-lsp run --check 'go test ./...'
  goal-lsp apply 7`,
		Args: asInUse,
		RunE: c.withRunner(func(cmd *cobra.Command, r *runner.Runner, args []string) error {
			offer, story, err := offerOf(cmd, r, args[0])
			if err != nil {
				return err
			}
			if !offer.Offered() {
				return noOffer(story.Report)
			}
			ctx, stop := untilSignal(cmd.Context())
			defer stop()
			return c.apply(ctx, r, offer, story)
		}),
	}
	c.addJSONFlag(cmd)
	return cmd
}

// offerOf returns what a run that has ended shows.
func offerOf(cmd *cobra.Command, r *runner.Runner, arg string) (offer runner.Candidate, story runner.Story, err error) {
	run, err := runNumber(cmd, arg)
	if err != nil {
		return offer, story, err
	}
	if story, err = r.Story(run); err != nil {
		return offer, story, err
	}
	if story.Outcome == agent.Running {
		return offer, story, fmt.Errorf("run %d has not ended: wait for it, or end it with `goal-lsp stop` and its file, if it has one", run)
	}
	if story.Result == "" { // It may not even have a start.
		return runner.Candidate{Run: run}, story, nil
	}
	offer, err = r.Candidate(run, nil)
	return offer, story, err
}

func noOffer(run agent.Report) error {
	if run.Shown() == 0 {
		return fmt.Errorf("run %d has nothing on offer: `goal-lsp report %[1]d` says how it went", run.Run)
	}
	return fmt.Errorf("run %d is no longer on offer: `%s` saves its result all the same", run.Run, step("", "restore", run.Run, run.Shown(), "--write").Command)
}

func (c *cli) apply(ctx context.Context, r *runner.Runner, offer runner.Candidate, story runner.Story) error {
	done := application{Run: offer.Run, Iteration: offer.Iteration, Files: changesIn(offer.Diffs()), Warnings: []string{}}
	delivery, err := r.Apply(ctx, offer, runner.Disk{File: offer.File, Existed: offer.Original != ""})
	if runner.IsFault(err) || errors.As(err, new(*runner.UntrustedError)) {
		return err
	}
	var end error
	if err != nil {
		code := exitNotMet
		if done.Reason = words.Sentence(err.Error(), story.Objectives); ctx.Err() != nil {
			code, done.Reason = exitCancelled, "it was interrupted"
		}
		end = exit{code, fmt.Errorf("run %d was not saved: %s", offer.Run, done.Reason)}
	} else {
		done.Applied, done.Met, done.Rechecked = true, delivery.Met, delivery.Rechecked
		for _, note := range append(slices.Clip(delivery.Notes), delivery.Unjudged) {
			if note != "" {
				done.Warnings = append(done.Warnings, words.Sentence(note, delivery.Objectives))
			}
		}
	}
	switch {
	case c.json:
		return errors.Join(c.stdout.JSON(done), end)
	case done.Applied:
		c.sayApplied(done, offer, story.Batch)
		c.stderr.Steps(undoing(r, offer)...)
	case story.IsBatch:
		c.stderr.Steps(report.Step{Purpose: afterUnsaved, Command: "the same fix, with --write"})
	default:
		c.stderr.Steps(undelivered(offer)...)
	}
	return end
}

func (c *cli) sayApplied(done application, offer runner.Candidate, fixed *batch.Report) {
	c.stdout.Say("Saved #%d of run %d to %s.", done.Iteration, done.Run, typedChanges(offer.File.Root, done.Files))
	switch {
	case fixed != nil:
		if done.Rechecked {
			c.stdout.Say("The project had changed, so it was checked again. The results make nothing worse.")
		}
		if fixed.Summary.Left > 0 {
			c.stdout.Say("The batch left %s unfixed: `goal-lsp report %d` says why.", words.Count(fixed.Summary.Left, "file"), done.Run)
		}
	case done.Rechecked && done.Met:
		c.stdout.Say("The project had changed, so it was checked again. It is still met.")
	case done.Rechecked:
		c.stdout.Say("The project had changed, so it was checked again. It is not met.")
	case !done.Met:
		c.stdout.Say("It is not met.")
	}
	for _, warning := range done.Warnings {
		c.stderr.Say("Look closely: %s", warning)
	}
}

func (c *cli) discardCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "discard RUN",
		Short: "Turn down the result of a run",
		Long: `Withdraw the change that a run has on offer, here and in the editor, so that
neither --resume nor a later fix starts from it. No file changes, and the
history keeps it.`,
		Example: "  goal-lsp discard 7",
		Args:    asInUse,
		RunE: c.withRunner(func(cmd *cobra.Command, r *runner.Runner, args []string) error {
			offer, _, err := offerOf(cmd, r, args[0])
			if err == nil && offer.Offered() {
				err = r.DiscardRun(offer.Run)
			}
			switch {
			case err != nil:
				return err
			case c.json:
				return c.stdout.JSON(map[string]any{"run": offer.Run, "discarded": offer.Offered()})
			case offer.Offered():
				c.stdout.Say("Discarded the result of run %d. The history keeps it.", offer.Run)
			default:
				c.stdout.Say("Run %d has nothing on offer.", offer.Run)
			}
			return nil
		}),
	}
	c.addJSONFlag(cmd)
	return cmd
}
