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
and why. Without FILE, list every run in the project, one a line; a batch
of "goal-lsp fix" is one line too.
"goal-lsp restore RUN ITERATION" gives the text of any of them.
The verdicts of "goal-lsp hook" follow the runs.`,
		Example: `  goal-lsp history price.go
  goal-lsp history --json`,
		Args: asInUse,
		RunE: c.withRunner(func(_ *cobra.Command, r *runner.Runner, args []string) error {
			runs, stops, err := history(r, args)
			switch {
			case err != nil:
				return err
			case c.json:
				return c.stdout.JSON(byTime(runs, stops))
			case len(runs) == 0 && len(stops) == 0:
				c.stdout.Say("No runs yet.")
			case len(runs) > 0 && len(args) == 0:
				c.stdout.Runs(runs)
			default:
				c.stdout.History(runs, objectivesOf(r))
			}
			if len(runs) > 0 && len(stops) > 0 {
				c.stdout.Say("\n")
			}
			c.stdout.Stops(stops)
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

func history(r *runner.Runner, args []string) (runs []agent.Report, stops []runner.Stop, err error) {
	file, err := subject(args)
	if err != nil {
		return nil, nil, err
	}
	if isProject(file) {
		runs, err = r.RootHistory(file.Root)
	} else {
		runs, err = r.History(file)
	}
	if err == nil {
		stops, err = r.Stops(file)
	}
	return runs, stops, err
}

// byTime merges two lists that are each newest first.
func byTime(runs []agent.Report, stops []runner.Stop) []any {
	all := []any{}
	for _, run := range runs {
		for ; len(stops) > 0 && stops[0].StartedAt.After(run.StartedAt); stops = stops[1:] {
			all = append(all, stops[0])
		}
		all = append(all, run)
	}
	for _, stop := range stops {
		all = append(all, stop)
	}
	return all
}
