package main

import (
	"github.com/spf13/cobra"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/words"
	"goal-lsp/internal/workspace"
)

func (c *cli) shareCommand() *cobra.Command {
	var globs []string
	cmd := &cobra.Command{
		Use:   "share FILE NAME",
		Short: "Turn a personal objective into a team objective",
		Long: `Move the personal objective of FILE to .goals/NAME.yaml, for you to commit. It
applies to the whole of that file, or with --files to every file that a glob
matches, from the project's root. Its commands are approved for you, and each
teammate approves them with "goal-lsp trust".`,
		Example: `  goal-lsp share billing/price.go prices
  goal-lsp share billing/price.go prices --files 'billing/**/*.go'`,
		Args: asInUse,
		RunE: c.withRunner(func(_ *cobra.Command, r *runner.Runner, args []string) error {
			file, saved, err := open(args[0])
			if err != nil {
				return err
			}
			shared, err := r.Share(file, saved, args[1], globs)
			if err != nil {
				return err
			}
			if c.json {
				return c.stdout.JSON(map[string]any{"path": shared.File.Path, "count": shared.Count})
			}
			covers := ", which covers " + words.Count(shared.Count, "file")
			if len(globs) == 0 {
				covers = ", which covers only " + typed(file) + ` (edit "files" to widen it)`
			}
			return c.showPublished(shared.File, covers)
		}),
	}
	cmd.Flags().StringArrayVar(&globs, "files", nil, "`glob` of the files that it covers, in quotes (repeatable; default: FILE alone)")
	c.addJSONFlag(cmd)
	return cmd
}

// showPublished prints a new team objective, whose commands have just been approved. covers is a clause to print after its name.
func (c *cli) showPublished(objective workspace.File, covers string) error {
	if c.json {
		return c.stdout.JSON(map[string]any{"path": objective.Path})
	}
	content, err := objective.Read()
	if err != nil {
		return exit{exitFailed, err}
	}
	c.stdout.Text(content)
	c.stderr.Say("\nWrote %s%s. Commit it to share it.", typed(objective), covers)
	c.stderr.Steps(step("To see where it stands", "check"))
	return nil
}
