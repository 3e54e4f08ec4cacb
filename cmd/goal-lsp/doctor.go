package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"goal-lsp/internal/config"
	"goal-lsp/internal/runner"
)

func (c *cli) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and say how to mend it",
		Long: `Check the agent or the model, its context size, the database, confinement, the
project's objectives and their approval. Each agent or model is asked for one
word; no file is sent, and no objective's command runs.

The exit code is 1 if a check fails. A warning leaves it 0.`,
		Example: `  goal-lsp doctor
  goal-lsp doctor --only model,context --json`,
		Args: asInUse,
	}
	known := runner.SelfChecks()
	only := cmd.Flags().StringSlice("only", nil, "make only these `checks`: "+strings.Join(known, ", "))
	editorSettings := cmd.Flags().String("editor-settings", "", "an editor's settings as `JSON`, to check what its server would use")
	c.addJSONFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		for _, name := range *only {
			if !slices.Contains(known, name) {
				return usageError(cmd, "--only takes %s, not %q", strings.Join(known, ", "), name)
			}
		}
		if len(*only) == 0 {
			*only = known
		}
		// Settings that cannot be loaded are a finding here, and no refusal.
		editor, err := config.ParseLayer([]byte(*editorSettings))
		if err != nil {
			return c.showDiagnoses(runner.Unconfigured(err, *only))
		}
		settings, err := c.load(editor)
		if err != nil {
			return c.showDiagnoses(runner.Unconfigured(err, *only))
		}
		r := runner.New(settings)
		defer r.Close()
		return c.showDiagnoses(r.Doctor(cmd.Context(), workingRoot(), *only))
	}
	return cmd
}

func (c *cli) showDiagnoses(checks []runner.Diagnosis) error {
	ok := !slices.ContainsFunc(checks, func(d runner.Diagnosis) bool { return d.Status == runner.Fail })
	if !c.json {
		c.stdout.Doctor(checks)
	} else if err := c.stdout.JSON(map[string]any{"ok": ok, "checks": checks}); err != nil {
		return err
	}
	if !ok {
		return exit{code: exitNotMet}
	}
	return nil
}
