package main

import (
	"github.com/spf13/cobra"

	"goal-lsp/agent"
	"goal-lsp/internal/report"
	"goal-lsp/internal/runner"
	"goal-lsp/objectives"
)

func (c *cli) historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history [FILE]",
		Short: "List past runs, newest first",
		Long: `Show each run on FILE with its attempts: what was kept, what was discarded,
and why. Without FILE, list every run in the project, one a line.
"goal-lsp restore RUN ITERATION" gives the text of any of them.`,
		Example: `  goal-lsp history price.go
  goal-lsp history --json`,
		Args: asInUse,
		RunE: c.withRunner(func(_ *cobra.Command, r *runner.Runner, args []string) error {
			runs, err := history(r, args)
			switch {
			case err != nil:
				return err
			case c.json:
				return c.stdout.JSON(runs)
			case len(runs) == 0:
				c.stdout.Say("No runs yet.")
			case len(args) == 0:
				c.stdout.Runs(runs)
			default:
				c.stdout.History(runs, objectivesOf(r))
			}
			return nil
		}),
	}
	c.addJSONFlag(cmd)
	return cmd
}

func objectivesOf(r *runner.Runner) report.ObjectivesOf {
	return func(run int64) []objectives.Objective {
		objs, _, _ := r.Particulars(run) // Without them, criteria are shown by their ids.
		return objs
	}
}

func history(r *runner.Runner, args []string) ([]agent.Report, error) {
	if len(args) == 0 {
		return r.RootHistory(workingRoot())
	}
	file, err := locate(args[0])
	if err != nil {
		return nil, err
	}
	return r.History(file)
}
