package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"goal-lsp/internal/runner"
)

func (c *cli) noteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "note FILE TEXT",
		Short: "Steer the work on a file",
		Long: `Tell the models something about FILE. A live run hears it from its next
attempt, and so does every later run, until one is delivered as met. "set" and
"clear" forget the notes, and "status" shows them.`,
		Example: `  goal-lsp note price.go 'Round half to even'
  goal-lsp run price.go --resume --iterations 10`,
		Args: asInUse,
		RunE: c.withRunner(func(_ *cobra.Command, r *runner.Runner, args []string) error {
			file, saved, err := open(args[0])
			if err != nil {
				return err
			}
			status, err := r.Status(file, saved)
			if err != nil {
				return err
			}
			if !exists(file) && status.Personal() == nil && status.LastRun == nil {
				return fmt.Errorf("%s does not exist, and has no objective or run of its own: check the name", typed(file))
			}
			if err := r.Note(file, args[1]); err != nil {
				return err
			}
			switch {
			case c.json:
				return c.showStatus(r, file, saved)
			case status.Running():
				c.stdout.Say("Noted. Run %d hears it from its next attempt.", status.LastRun.Run)
			default:
				c.stdout.Say("Noted for the next run on %s.", file.Path)
				c.stderr.Steps(stepsFrom(status, typed(file))...)
			}
			return nil
		}),
	}
	c.addJSONFlag(cmd)
	return cmd
}
