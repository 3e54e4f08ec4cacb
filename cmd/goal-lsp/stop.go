package main

import (
	"github.com/spf13/cobra"

	"goal-lsp/internal/runner"
)

func (c *cli) stopCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stop FILE",
		Short: "Stop a file's run",
		Long: `Stop the run on FILE, whether another terminal or an editor started it, and
wait until it has ended. Its best text stays in the history, and
"goal-lsp run FILE --resume" goes on from there.`,
		Example: "  goal-lsp stop price.go",
		Args:    asInUse,
		RunE: c.withRunner(func(cmd *cobra.Command, r *runner.Runner, args []string) error {
			file, err := locate(args[0])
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
				c.stdout.Say("Stopped the run on %s.", file.Path)
			default:
				c.stdout.Say("Nothing is running on %s.", file.Path)
			}
			return nil
		}),
	}
	c.addJSONFlag(cmd)
	return cmd
}
