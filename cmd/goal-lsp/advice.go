package main

import (
	"maps"
	"slices"
	"strings"

	"goal-lsp/agent"
	"goal-lsp/internal/report"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/words"
	"goal-lsp/internal/workspace"
)

// advise says what became of the files, and what the user can do next.
func (c *cli) advise(r *runner.Runner, req runner.Request, result runner.Result) {
	run := result.Report
	c.stderr.Say("\n")
	if run.Last > run.Best {
		c.stderr.Say("The diff is the last attempt, #%d (keep: last). It was not kept: the verdicts are for the best, #%d.", run.Last, run.Best)
	}
	best, _ := r.Candidate(run.Run, &run.Best) // Without the ledger, no command could bring it back.
	switch {
	case result.Applied:
		c.stderr.Say("Saved #%d to %s.", run.Best, savedTo(req, result, best))
	case result.Undelivered != nil:
	case isProject(req.File) || len(result.Candidate.Others) > 0:
		c.stderr.Say("No file was changed.")
	default:
		c.stderr.Say("%s was not changed.", typed(req.File))
	}

	var steps []report.Step
	for _, next := range result.Next() {
		switch next {
		case runner.StepSetUpModel:
			steps = append(steps, step("To check the set-up", append([]any{"doctor"}, c.generatorFlags()...)...))
		case runner.StepWiden:
			steps = append(steps, c.widening(req, run.Needs))
		case runner.StepShowChange:
			steps = append(steps, undoing(r, best)...)
		case runner.StepApply:
			steps = append(steps, saving(result, best)...)
		case runner.StepPreview, runner.StepReport: // The diff and the attempts have just been printed.
		case runner.StepRetry, runner.StepResume: // These are added last, below.
		}
	}
	if run.Last > run.Best {
		steps = append(steps, step("To save the last", "restore", run.Run, run.Last, "--write"))
	}
	switch next := result.Next(); {
	case run.Outcome == agent.Achieved:
	case req.Header != "" && !result.Applied:
		// Only `new` knows the heading that the unsaved file must keep.
		steps = append(steps, report.Step{Purpose: "To go on", Command: "the same command, with --resume"})
	case slices.Contains(next, runner.StepResume):
		steps = append(steps, c.resumption("To go on", req))
	case !slices.Contains(next, runner.StepWiden):
		steps = append(steps, c.resumption("Once that is mended", req))
	}
	c.stderr.Steps(steps...)
}

func savedTo(req runner.Request, result runner.Result, best runner.Candidate) string {
	switch {
	case !isProject(req.File) && len(result.Delivery.Others) == 0:
		return typed(req.File)
	case best.Run == 0:
		return typedChanges(req.File.Root, result.Report.Files)
	}
	return typedChanges(req.File.Root, changesIn(best.Diffs()))
}

func saving(result runner.Result, best runner.Candidate) []report.Step {
	switch run := result.Report; {
	case result.Undelivered != nil:
		return undelivered(best)
	case run.Last <= run.Best:
		return []report.Step{step("To save the best", "apply", run.Run)}
	case run.Best > 0: // What is on offer is the last.
		return []report.Step{step("To save the best", "restore", run.Run, run.Best, "--write")}
	}
	return nil
}

// undelivered says what can be done with a candidate that could not be merged.
func undelivered(c runner.Candidate) []report.Step {
	if c.Run == 0 {
		return nil
	}
	replace := "To replace the file"
	if len(c.Diffs()) > 1 {
		replace += "s"
	}
	return []report.Step{step("To print the best", "restore", c.Run, c.Iteration), step(replace, "restore", c.Run, c.Iteration, "--write")}
}

// undoing gives the command that takes a delivery back, if the ledger's iterations have the files as its run found them.
func undoing(r *runner.Runner, c runner.Candidate) []report.Step {
	if c.Original == "" && len(c.Others) == 0 {
		return nil
	}
	before := withOwn(c, c.Original, c.OthersBefore)
	left, commands := before.Then(nil), []string{}
	// A resumed run starts from an earlier one's best, so each of the two may have to take back some of the files.
	for len(left) > 0 {
		start, found, _ := findInLedger(r, c.File, func(files tree.Change) bool {
			return maps.Equal(files, before.Only(files.Files()...)) && maps.Equal(files.Only(left.Files()...), left)
		})
		if !found && len(commands) == 0 {
			start, _ = r.Candidate(c.Run, new(0))
		} else if !found {
			return nil
		}
		for file, restored := range withOwn(start, start.Text, start.Others) {
			if restored == before[file] {
				delete(left, file)
			}
		}
		commands = append(commands, step("", "restore", start.Run, start.Iteration, "--write").Command)
	}
	return []report.Step{{Purpose: "To undo it", Command: strings.Join(commands, " && ")}}
}

// widening goes on with the files that a run was kept from.
func (c *cli) widening(req runner.Request, needs []string) report.Step {
	var names []string
	var flags []any
	for _, file := range needs {
		name := typed(workspace.File{Root: req.File.Root, Path: file})
		names, flags = append(names, name), append(flags, "--edit", name)
	}
	next := c.resumption("To let it change "+words.Names(names), req, flags...)
	if req.Header != "" && !exists(req.File) { // Only `new` knows the heading that the unsaved file must keep.
		next.Command = "the same command, with --resume" + strings.TrimPrefix(step("", flags...).Command, "goal-lsp")
	}
	return next
}

// resumption repeats the flags that chose the model or the agent, which a run does not store.
func (c *cli) resumption(purpose string, req runner.Request, flags ...any) report.Step {
	flags = append([]any{"--resume"}, flags...)
	if req.Trust {
		flags = append(flags, "--trust")
	}
	if req.Deliver != nil {
		flags = append(flags, "--write")
	}
	return stepOn(purpose, "run", req.File, append(flags, c.generatorFlags()...)...)
}

// generatorFlags leaves out --base-url, which may hold a password.
func (c *cli) generatorFlags() (flags []any) {
	for _, flag := range [][2]string{
		{"--agent", c.flags.Agent.Name}, {"--agent-command", c.flags.Agent.Command}, {"--model", c.flags.Model},
		{"--escalate", c.escalate}, {"--env-file", c.envFile},
	} {
		if flag[1] != "" {
			flags = append(flags, flag[0], flag[1])
		}
	}
	return flags
}
