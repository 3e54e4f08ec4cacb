package main

import (
	"errors"

	"github.com/spf13/cobra"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/workspace"
)

func (c *cli) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a first team objective: the project's tests pass",
		Long: `Write .goals/tests.yaml at the project's root, with the test command of a Go,
Rust, Node or Python project, and approve that command for you. It runs nothing
and overwrites nothing.`,
		Example: `  goal-lsp init
  goal-lsp check`,
		Args: asInUse,
		RunE: c.withRunner(func(_ *cobra.Command, r *runner.Runner, _ []string) error {
			root := workingRoot()
			starter, err := workspace.Starter(root)
			if err != nil {
				return err
			}
			written, err := r.Publish(root, starter)
			if errors.Is(err, runner.ErrNameTaken) {
				return errors.New("an objective named tests already exists in .goals: edit it, or move it aside to start again")
			}
			if err != nil {
				return err
			}
			return c.showPublished(written, "")
		}),
	}
	c.addJSONFlag(cmd)
	return cmd
}
