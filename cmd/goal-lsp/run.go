package main

import (
	"github.com/spf13/cobra"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/workspace"
)

func (c *cli) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [FILE]",
		Short: "Work on a file, or on the project, until it meets an objective",
		Long: `Have a model change FILE, and check each attempt, until its objective is met or
the budget ends. Without FILE, the run starts from the failing command, finds
the fault and changes as many files as it takes. Progress and the summary go
to stderr. The diff goes to stdout, ready for git apply at the root. Files
change only with --write, or later with "goal-lsp apply RUN".

--objective, --criterion, --check, --improve, --spec and --preset make an
objective for this run alone. Without them the run works on the file's personal
objective, or else on the team objectives in .goals. Every other objective that
applies must not get worse.

--edit adds files to FILE, or narrows a run that has none. Existing tests and
configuration stay as they are, unless --allow names them.

--check runs in a mirror of the project, from the repository root (outside git:
from the working folder). It can name the file as "$GOAL_FILE".`,
		Example: `  goal-lsp run --check 'go test ./...'
  goal-lsp run --preset tests --edit src --write
  goal-lsp run price.py --check 'python3 -m unittest' --write
  goal-lsp run price.go --objective 'No cents are lost' --check 'go test ./...'
  goal-lsp run README.md --improve 'Shorter and plainer' --lines 10-40 | git apply
  goal-lsp run price.go --resume --iterations 10`,
		Args: asInUse,
	}
	flags := c.addRunFlags(cmd)

	cmd.RunE = c.withRunner(func(cmd *cobra.Command, r *runner.Runner, args []string) error {
		file, saved, err := openSubject(args)
		if err != nil {
			return err
		}
		req, err := flags.request(file, saved)
		if err != nil {
			return err
		}
		if flags.detected != "" {
			c.stderr.Say("The test command is: %s", flags.detected)
		}
		return c.perform(cmd.Context(), r, req, flags)
	})
	return cmd
}

// runFlags are those of any command that makes a run.
type runFlags struct {
	*objectiveFlags

	pursue                         []string
	resume, trust, write, strength bool
}

func (c *cli) addRunFlags(cmd *cobra.Command) *runFlags {
	f, flags := &runFlags{objectiveFlags: addObjectiveFlags(cmd)}, cmd.Flags()
	flags.StringArrayVar(&f.pursue, "pursue", nil, "work on the objective of this `name` (repeatable)")
	flags.BoolVar(&f.resume, "resume", false, "go on from the last run's best, with a fresh budget")
	flags.BoolVar(&f.trust, "trust", false, "run the team objectives' commands without approval, this once")
	flags.BoolVar(&f.write, "write", false, "save the best change, met or not, merged with any changes made meanwhile")
	flags.BoolVar(&f.strength, "strength", false, "afterwards, plant faults in the changed lines and report those that the tests miss")
	c.addJSONFlag(cmd)
	return f
}

func (f *runFlags) request(file workspace.File, saved string) (req runner.Request, err error) {
	req = runner.Request{File: file, Text: saved, Pursue: f.pursue, Resume: f.resume, Trust: f.trust}
	if req.Budget, err = f.budget(); err != nil {
		return req, err
	}
	if req.Edit, req.Allow, err = f.scope(file); err != nil {
		return req, err
	}
	// Whoever asks for a test file's tests to pass does not mean by changing them.
	req.KeepsTests = f.preset == testsPreset
	req.OneOff, err = f.objective(file)
	return req, err
}
