package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"goal-lsp/internal/runner"
)

func (c *cli) noteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "note [FILE] TEXT",
		Short: "Steer the work on a file, or on the project",
		Long: `Tell the models something about FILE. A live run hears it from its next
attempt, and so does every later run, until one is delivered as met. "set" and
"clear" forget the notes, and "status" shows them. Without FILE, the note is for
the project's runs that have none.`,
		Example: `  goal-lsp note price.go 'Round half to even'
  goal-lsp run price.go --resume --iterations 10`,
		Args: noteArgs,
		RunE: c.withRunner(func(_ *cobra.Command, r *runner.Runner, args []string) error {
			file, saved, err := openSubject(args[:len(args)-1])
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
			if err := r.Note(file, args[len(args)-1]); err != nil {
				return err
			}
			switch {
			case c.json:
				return c.showStatus(r, file, saved)
			case status.Running():
				c.stdout.Say("Noted. Run %d hears it from its next attempt.", status.LastRun.Run)
			default:
				c.stdout.Say("Noted for the next run on %s.", nameOf(file))
				c.stderr.Steps(stepsFrom(status, file)...)
			}
			return nil
		}),
	}
	c.addJSONFlag(cmd)
	return cmd
}

// noteArgs takes a single argument for TEXT, unless it names a file.
func noteArgs(cmd *cobra.Command, args []string) error {
	if len(args) > 1 {
		return asInUse(cmd, args)
	}
	if len(args) == 1 {
		if _, err := os.Lstat(args[0]); err != nil {
			return nil
		}
	}
	return usageError(cmd, "TEXT is missing")
}
