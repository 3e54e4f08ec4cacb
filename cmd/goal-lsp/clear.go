package main

import (
	"github.com/spf13/cobra"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/words"
)

func (c *cli) clearCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "clear [FILE]",
		Short: "Forget a file's personal objective",
		Long: `Stop any run on FILE, and forget its personal objective and notes. Its history
and the team objectives stay. Without FILE, stop the project's run that has
none and forget its notes; every file keeps its own objective.`,
		Example: "  goal-lsp clear price.go",
		Args:    asInUse,
		RunE: c.withRunner(func(cmd *cobra.Command, r *runner.Runner, args []string) error {
			file, err := subject(args)
			if err != nil {
				return err
			}
			saved, _ := file.Read() // A file that has become unreadable can still lose its objective.
			status, err := r.Status(file, saved)
			if err != nil {
				return err
			}
			if err := r.Clear(cmd.Context(), file); err != nil {
				return exit{exitFailed, err}
			}
			switch cleared := status.Personal() != nil; {
			case c.json:
				return c.stdout.JSON(map[string]any{"file": file.Path, "cleared": cleared})
			case isProject(file):
				c.stdout.Say("Cleared %s for runs with no FILE. To clear a file's objective, name the file.", words.Count(len(status.Notes), "note"))
			case cleared:
				c.stdout.Say("Cleared the personal objective of %s.", file.Path)
			default:
				c.stdout.Say("%s has no personal objective.", file.Path)
			}
			return nil
		}),
	}
	c.addJSONFlag(cmd)
	return cmd
}
