package main

import (
	"fmt"
	"path"
	"slices"

	"github.com/spf13/cobra"

	"goal-lsp/agent"
	"goal-lsp/internal/report"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

func (c *cli) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status [FILE]",
		Short: "Show which objectives apply to a file, and why",
		Long: `Show the objectives that apply to FILE, why each does, which of them a run
only keeps from getting worse, and how the last run went. Without FILE, do so
for each file in the project that has a personal objective, and show the last
run that had no FILE. Nothing is checked.`,
		Example: `  goal-lsp status price.go
  goal-lsp status --json`,
		Args: asInUse,
		RunE: c.withRunner(func(_ *cobra.Command, r *runner.Runner, args []string) error {
			if len(args) == 0 {
				return c.showStatuses(r)
			}
			file, saved, err := open(args[0])
			if err != nil {
				return err
			}
			return c.showStatus(r, file, saved)
		}),
	}
	c.addJSONFlag(cmd)
	return cmd
}

func (c *cli) showStatus(r *runner.Runner, file workspace.File, saved string) error {
	status, err := r.Status(file, saved)
	if err != nil {
		return err
	}
	if c.json {
		return c.stdout.JSON(status)
	}
	c.stdout.Status(describeStatus(r, status))
	c.stderr.ObjectiveWarnings(warningsFor(file))
	c.stderr.Steps(stepsFrom(status, file)...)
	return nil
}

func (c *cli) showStatuses(r *runner.Runner) error {
	files, err := r.PersonalFiles(workingRoot())
	if err != nil {
		return err
	}
	statuses := []runner.Status{}
	for _, file := range files {
		saved, _ := file.Read() // A file that has become unreadable still has its objective.
		status, err := r.Status(file, saved)
		if err != nil {
			return err
		}
		statuses = append(statuses, status)
	}
	whole := runner.WholeProject(workingRoot())
	project, err := r.LedgerStatus(whole, "")
	if err != nil {
		return err
	}
	if c.json {
		return c.stdout.JSON(map[string]any{"files": statuses, "project": project})
	}
	if project.LastRun != nil || len(project.Notes) > 0 {
		project.File = ""
		statuses = append(statuses, project)
	}
	if len(statuses) == 0 {
		c.stdout.Say("No file here has a personal objective. `goal-lsp status FILE` shows a file's team objectives.")
	}
	for i, status := range statuses {
		if i > 0 {
			c.stdout.Say("\n")
		}
		c.stdout.Status(describeStatus(r, status))
	}
	c.stderr.Steps(stepsFrom(project, whole)...)
	return nil
}

func describeStatus(r *runner.Runner, s runner.Status) report.Status {
	described := report.Status{File: s.File, Notes: s.Notes, LastRun: s.LastRun, Obstacles: s.Mistakes}
	if s.LastRun != nil {
		described.LastObjectives = objectivesOf(r)(s.LastRun.Run)
	}
	for _, o := range s.Objectives {
		described.Objectives = append(described.Objectives, report.Standing{
			Objective: o.Spec, State: o.State, Reason: o.Reason,
			Iterations: o.IterationsUsed, ActiveMS: o.ActiveMS, Why: o.Why, Pursued: o.Pursued,
		})
	}
	for _, command := range s.Unapproved {
		described.Obstacles = append(described.Obstacles, fmt.Sprintf("Not approved: %q", command.Text))
	}
	return described
}

func warningsFor(file workspace.File) objectives.Mistakes {
	return objectives.NewCatalog().Warnings(file.FS(), path.Dir(file.Path))
}

func stepsFrom(s runner.Status, file workspace.File) []report.Step {
	if s.Running() {
		return []report.Step{stepOn("To stop it", "stop", file)}
	}
	var steps []report.Step
	if s.Offer != nil {
		steps = append(steps, step(fmt.Sprintf("To save run %d's result", s.Offer.Run), "apply", s.Offer.Run))
	}
	switch {
	case len(s.Mistakes) > 0:
	case len(s.Unapproved) > 0:
		steps = append(steps, step("To approve", "trust"))
	case s.LastRun != nil && s.LastRun.IsBatch:
		steps = append(steps, step("To see what it did", "report", s.LastRun.Run))
	case isProject(file):
		if s.LastRun != nil && s.LastRun.Outcome != agent.Achieved {
			steps = append(steps, stepOn("To go on", "run", file, "--resume"))
		}
	case len(s.Objectives) == 0:
		steps = append(steps, stepOn("To set one", "set", file, "--objective", "TEXT"))
	case s.Offer != nil && s.Offer.Outcome != agent.Achieved:
		steps = append(steps, stepOn("To go on", "run", file, "--resume"))
	case s.Offer == nil && slices.ContainsFunc(s.Objectives, func(o runner.ObjectiveStatus) bool { return o.Pursued }):
		steps = append(steps, stepOn("To run", "run", file))
	}
	return steps
}
