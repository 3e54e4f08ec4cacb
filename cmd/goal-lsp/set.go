package main

import (
	"github.com/spf13/cobra"

	"goal-lsp/internal/runner"
)

func (c *cli) setCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "set FILE",
		Short: "Give a file its personal objective",
		Long: `Store a personal objective for FILE, in place of any that it had. It is kept
outside the repository, and both "goal-lsp run FILE" and the editor work on it.
No model is called and no command runs.`,
		Example: `  goal-lsp set price.go --objective 'No cents are lost' --check 'go test ./...'
  goal-lsp run price.go`,
		Args: asInUse,
	}
	described := addObjectiveFlags(cmd)
	c.addJSONFlag(cmd)

	cmd.RunE = c.withRunner(func(cmd *cobra.Command, r *runner.Runner, args []string) error {
		file, saved, err := open(args[0])
		if err != nil {
			return err
		}
		objective, err := described.objective(file)
		if err != nil {
			return err
		}
		if objective == nil {
			return usageError(cmd, `say what "done" means with --objective, --criterion, --check, --improve, --spec or --preset`)
		}
		budget, err := described.budget()
		if err != nil {
			return err
		}
		edit, allow, err := described.scope(file)
		if err != nil {
			return err
		}
		objective.Edit, objective.Allow = append(objective.Edit, edit...), append(objective.Allow, allow...)
		objective.Budget = budget.Or(objective.Budget)
		if err := r.Set(file, saved, *objective); err != nil {
			return err
		}
		return c.showStatus(r, file, saved)
	})
	return cmd
}
