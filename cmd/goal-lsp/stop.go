package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"goal-lsp/agent"
	"goal-lsp/internal/report"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/workspace"
)

func (c *cli) stopCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stop [FILE]",
		Short: "Stop a run",
		Long: `Stop the run on FILE, whether another terminal or an editor started it, and
wait until it has ended. Its best text stays in the history, and
"goal-lsp run FILE --resume" goes on from there. Without FILE, stop the
project's run that has none.`,
		Example: "  goal-lsp stop price.go\n  goal-lsp stop",
		Args:    asInUse,
		RunE: c.withRunner(func(cmd *cobra.Command, r *runner.Runner, args []string) error {
			file, err := subject(args)
			if err != nil {
				return err
			}
			stopped, err := r.Stop(cmd.Context(), file)
			switch {
			case err != nil:
				return exit{exitFailed, err}
			case c.json:
				return c.stdout.JSON(map[string]any{"file": file.Path, "stopped": stopped})
			case stopped:
				c.stdout.Say("Stopped the run on %s.", nameOf(file))
			case isProject(file):
				return c.pointToLiveRuns(r, file.Root)
			default:
				c.stdout.Say("Nothing is running on %s.", file.Path)
			}
			return nil
		}),
	}
	c.addJSONFlag(cmd)
	return cmd
}

// pointToLiveRuns is for a user who may have left out the FILE of the run that they meant.
func (c *cli) pointToLiveRuns(r *runner.Runner, root string) error {
	runs, err := r.RootHistory(root)
	if err != nil {
		return err
	}
	var steps []report.Step
	for _, run := range runs {
		if run.Outcome == agent.Running {
			steps = append(steps, stepOn(fmt.Sprintf("To stop run %d", run.Run), "stop", workspace.File{Root: root, Path: run.File}))
		}
	}
	if len(steps) == 0 {
		c.stdout.Say("Nothing is running in this project.")
	} else {
		c.stdout.Say("Nothing was stopped: every run here has a FILE.")
	}
	c.stderr.Steps(steps...)
	return nil
}
