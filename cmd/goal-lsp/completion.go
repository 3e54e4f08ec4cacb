package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"goal-lsp/internal/config"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

// addCompletion adds cobra's completion command, and tells it what the arguments and flags of the others take.
func (c *cli) addCompletion(root *cobra.Command) {
	// A flag with no values here, or in its own command, completes to files only if its usage names a path.
	values := map[string]cobra.CompletionFunc{
		"goal-lsp --review": oneOf("auto", "always", "never"),
		"doctor --only":     oneOf(runner.SelfChecks()...),
		"run --preset":      presetNames,
		"set --preset":      presetNames,
		"run --allow":       oneOf("tests", "config"),
		"set --allow":       oneOf("tests", "config"),
		"new --allow":       oneOf("tests", "config"),
		"run --pursue":      c.objectiveNames,
		"new --pursue":      c.objectiveNames,
	}
	for _, cmd := range append(slices.Clone(root.Commands()), root) {
		if cmd != root && cmd.ValidArgsFunction == nil {
			cmd.ValidArgsFunction = filesAsInUse
		}
		register := func(flag *pflag.Flag) {
			complete, known := values[cmd.Name()+" --"+flag.Name]
			if kind, _ := pflag.UnquoteUsage(flag); !known && !namesPath(kind) {
				complete = cobra.NoFileCompletions
			}
			if complete != nil {
				_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // A command's own function stands.
			}
		}
		cmd.Flags().VisitAll(register)
		cmd.PersistentFlags().VisitAll(register)
	}

	root.InitDefaultCompletionCmd()
	// Left alone, cobra answers an unknown shell with its help and success, which a redirect would save as the script.
	completion, _, _ := root.Find([]string{"completion"})
	completion.Args = cobra.ArbitraryArgs
	completion.RunE = func(cmd *cobra.Command, _ []string) error {
		return usageError(cmd, "name a shell: bash, zsh, fish or powershell")
	}
}

func oneOf(values ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
}

func namesPath(placeholder string) bool {
	placeholder = strings.ToUpper(placeholder)
	return strings.Contains(placeholder, "FILE") || strings.Contains(placeholder, "PATH")
}

// filesAsInUse offers files where the command's Use line has them next.
func filesAsInUse(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	names := strings.Fields(cmd.Use)[1:]
	next := len(args)
	if strings.Contains(cmd.Use, "...") {
		next = min(next, len(names)-1)
	}
	if next < len(names) && namesPath(names[next]) {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

// objectiveNames offers the objectives of the file that has been typed, or else the project's. Any fault offers none.
func (c *cli) objectiveNames(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	settings, err := c.load(config.Layer{})
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	r := runner.New(settings)
	defer r.Close()

	var objs []objectives.Objective
	if len(args) == 0 || cmd.Name() == "new" {
		objs, _, _ = r.RootObjectives(cmd.Context(), workingRoot())
	} else if file, saved, err := open(args[0]); err == nil {
		status, _ := r.Status(file, saved)
		for _, o := range status.Objectives {
			objs = append(objs, o.Spec)
		}
	}
	offered := map[string]string{}
	for _, o := range objs {
		// A name comes from the repository, and the completion scripts hand what they get to the shell.
		if text.ShellWord(o.Name) == o.Name {
			offered[o.Name] = cobra.CompletionWithDesc(o.Name, text.OneLine(cmp.Or(o.Description, o.Statement), 60))
		}
	}
	return slices.Sorted(maps.Values(offered)), cobra.ShellCompDirectiveNoFileComp
}
