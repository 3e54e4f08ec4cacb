package main

import (
	"github.com/spf13/cobra"

	"goal-lsp/internal/runner"
)

func (c *cli) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run FILE",
		Short: "Work on a file until it meets its objective",
		Long: `Generate, check and judge candidates for FILE until its objective is met or the
budget ends. Progress and the summary go to stderr. The diff goes to stdout,
ready for git apply. The file changes only with --write.

--objective, --criterion, --check and --improve make an objective for this run
alone. Without them the run pursues the file's personal objective, or else the
team objectives in .goals. Every other objective that applies is a guard,
which a candidate may not make worse.

--check runs in a mirror of the project, from the repository root (outside git:
from the working folder). It can name the file as "$GOAL_FILE".`,
		Example: `  goal-lsp run price.py --check 'python3 -m unittest' --write
  goal-lsp run price.go --objective 'No cents are lost' --check 'go test ./...'
  goal-lsp run README.md --improve 'Shorter and plainer' --lines 10-40 | git apply
  goal-lsp run price.go --resume --iterations 10`,
		Args: asInUse,
	}
	var req runner.Request
	var write bool
	described, flags := addObjectiveFlags(cmd), cmd.Flags()
	flags.StringArrayVar(&req.Pursue, "pursue", nil, "pursue the objective of this `name` (repeatable)")
	flags.BoolVar(&req.Resume, "resume", false, "go on from the last run's best, with a fresh budget")
	flags.BoolVar(&req.Trust, "trust", false, "run the team objectives' commands without approval, this once")
	flags.BoolVar(&write, "write", false, "save the best text, met or not, merged with any changes made meanwhile")
	c.addJSONFlag(cmd)

	cmd.RunE = c.withRunner(func(cmd *cobra.Command, r *runner.Runner, args []string) (err error) {
		if req.Budget, err = described.budget(); err != nil {
			return err
		}
		if req.File, req.Text, err = open(args[0]); err != nil {
			return err
		}
		if req.OneOff, err = described.objective(req.File); err != nil {
			return err
		}
		return c.perform(cmd.Context(), r, req, write)
	})
	return cmd
}
