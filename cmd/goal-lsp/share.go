package main

import (
	"github.com/spf13/cobra"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/workspace"
)

func (c *cli) shareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "share FILE NAME",
		Short: "Turn a personal objective into a team objective",
		Long: `Move the personal objective of FILE to .goals/NAME.yaml, for you to commit. It
applies to the whole of that file; edit "files" to widen it. Its commands are
approved for you, and each teammate approves them with "goal-lsp trust".`,
		Example: "  goal-lsp share billing/price.go prices",
		Args:    asInUse,
		RunE: c.withRunner(func(_ *cobra.Command, r *runner.Runner, args []string) error {
			file, saved, err := open(args[0])
			if err != nil {
				return err
			}
			shared, err := r.Share(file, saved, args[1], nil)
			if err != nil {
				return err
			}
			return c.showPublished(shared.File)
		}),
	}
	c.addJSONFlag(cmd)
	return cmd
}

// showPublished prints a new team objective, whose commands have just been approved.
func (c *cli) showPublished(objective workspace.File) error {
	if c.json {
		return c.stdout.JSON(map[string]any{"path": objective.Path})
	}
	content, err := objective.Read()
	if err != nil {
		return exit{exitFailed, err}
	}
	c.stdout.Text(content)
	c.stderr.Say("\nWrote %s. Commit it to share it.", typed(objective))
	c.stderr.Steps(step("To see where it stands", "check"))
	return nil
}
