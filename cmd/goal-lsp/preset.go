package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// The presets that the command line treats apart from the others.
const (
	testsPreset      = "tests"
	diagnosticPreset = "diagnostic"
	prosePreset      = "prose"
)

// presetObjective builds the objective of --preset. Its test command is the first --check, or else the project's own.
// The flags that it takes up are not laid over it again.
func (o *objectiveFlags) presetObjective(file workspace.File) (objectives.Objective, error) {
	all := objectives.Presets()
	at := slices.IndexFunc(all, func(p objectives.Preset) bool { return p.ID == o.preset })
	switch {
	case at < 0:
		var names []string
		for _, p := range all {
			names = append(names, p.ID)
		}
		return objectives.Objective{}, usageError(o.cmd, "there is no preset %q; choose from %s", o.preset, strings.Join(names, ", "))
	case isProject(file) && o.preset != testsPreset:
		return objectives.Objective{}, usageError(o.cmd, "--preset %s needs a FILE", o.preset)
	case o.preset == diagnosticPreset && isBlank(o.statement):
		return objectives.Objective{}, usageError(o.cmd, "--preset %s needs the problem's message as --objective", o.preset)
	}
	var command, problem string
	if len(o.checks) > 0 && !isBlank(o.checks[0]) {
		command, o.checks = o.checks[0], o.checks[1:]
	} else if o.preset != prosePreset {
		command = file.TestCommand()
		o.detected = command
	}
	if command == "" && all[at].NeedsCommand {
		return objectives.Objective{}, usageError(o.cmd, "no test command was found for %s, so give one as --check", nameOf(file))
	}
	if o.preset == diagnosticPreset {
		problem = o.statement
	}
	objective, err := all[at].Objective(command, problem)
	if problem != "" {
		o.statement = objective.Statement
	}
	if o.given("edit") { // --edit replaces the preset's globs, which may already cover everything.
		objective.Edit = nil
	}
	return objective, err
}

func presetNames(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	for _, p := range objectives.Presets() {
		names = append(names, cobra.CompletionWithDesc(p.ID, p.Title))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
