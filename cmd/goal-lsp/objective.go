package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// objectiveFlags spell out a personal objective on the command line.
type objectiveFlags struct {
	cmd *cobra.Command

	statement, lines, spec, preset          string
	edit, allow                             []string
	criteria, checks, improvements, context []string
	limits                                  objectives.Budget

	// useCase is the statement unless the flags give one, and then it is background.
	useCase string
	// detected is the test command that was found for --preset.
	detected string
}

func addObjectiveFlags(cmd *cobra.Command) *objectiveFlags {
	o, flags := &objectiveFlags{cmd: cmd}, cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.statement, "objective", "", "`text` that says what must be true; a model judges it")
	flags.StringArrayVar(&o.criteria, "criterion", nil, "yes-or-no `text` that a model judges (repeatable)")
	flags.StringArrayVar(&o.checks, "check", nil, "shell `command` that must exit 0; it runs from the repository root (repeatable)")
	flags.StringArrayVar(&o.improvements, "improve", nil, "open-ended `text`, worked on until the budget or patience ends")
	flags.StringVar(&o.spec, "spec", "", "YAML `file` with any key of an objective; its commands run as if you had typed them")
	flags.StringVar(&o.preset, "preset", "", "`name` of a ready-made objective, such as tests; it finds the project's test command")
	flags.StringArrayVar(&o.edit, "edit", nil, "`path` or glob, from the working folder, of files that may be changed, made or deleted (repeatable)")
	flags.StringSliceVar(&o.allow, "allow", nil, "`name` of what is otherwise refused, such as tests or config (repeatable)")
	flags.StringArrayVar(&o.context, "context", nil, "`path` or glob, from the working folder, for the models to read (repeatable)")
	flags.StringVar(&o.lines, "lines", "", "change only lines `A-B`")
	o.addBudgetFlags()
	return o
}

func (o *objectiveFlags) addBudgetFlags() {
	flags := o.cmd.Flags()
	flags.IntVar(&o.limits.Iterations, "iterations", 0, "make at most `N` attempts (default 5)")
	flags.IntVar(&o.limits.Calls, "calls", 0, "make at most `N` model calls (default 8 an attempt)")
	flags.IntVar(&o.limits.Tokens, "tokens", 0, "spend at most `N` tokens (default 80000 an attempt)")
	flags.DurationVar(&o.limits.Time, "time", 0, "stop after this `duration`, such as 10m (default 4m an attempt)")
	flags.IntVar(&o.limits.Patience, "patience", 0, "stop after `N` attempts in a row with no progress (default 4)")
}

func (o *objectiveFlags) given(names ...string) bool {
	return slices.ContainsFunc(names, o.cmd.Flags().Changed)
}

// budget holds only the limits that were given.
func (o *objectiveFlags) budget() (objectives.Budget, error) {
	for _, name := range []string{"iterations", "calls", "tokens", "patience"} {
		if n, _ := o.cmd.Flags().GetInt(name); o.given(name) && (n < 1 || n > math.MaxInt32) {
			return objectives.Budget{}, usageError(o.cmd, "--%s must be at least 1, and at most %d", name, math.MaxInt32)
		}
	}
	if o.given("time") && o.limits.Time <= 0 {
		return objectives.Budget{}, usageError(o.cmd, "--time must be more than 0")
	}
	return o.limits, nil
}

// objective returns what the flags describe, or nil if they describe nothing. Its budget is that of --spec alone.
func (o *objectiveFlags) objective(file workspace.File) (*objectives.Objective, error) {
	if o.useCase == "" && !o.given("objective", "criterion", "check", "improve", "spec", "preset") {
		if o.given("context", "lines") {
			return nil, usageError(o.cmd, "--context and --lines need --objective, --criterion, --check, --improve, --spec or --preset")
		}
		return nil, nil
	}
	if isProject(file) && o.given("lines") {
		return nil, usageError(o.cmd, "--lines needs a FILE")
	}
	keys, err := o.startingKeys(file)
	if err != nil {
		return nil, err
	}
	if err := o.addKeys(keys, file); err != nil {
		return nil, err
	}
	spec, _ := json.Marshal(keys) // Strings, and what was decoded from JSON, always encode.
	parsed, err := objectives.Parse("", spec)
	return &parsed, err
}

// startingKeys are those of --spec or --preset, if either is given.
func (o *objectiveFlags) startingKeys(file workspace.File) (keys map[string]any, err error) {
	var start objectives.Objective
	switch {
	case o.given("spec") && o.given("preset"):
		err = usageError(o.cmd, "give --spec or --preset, not both")
	case o.given("spec"):
		start, err = o.readSpec()
	case o.given("preset"):
		start, err = o.presetObjective(file)
	default:
		return map[string]any{}, nil
	}
	if err != nil {
		return nil, err
	}
	encoded, _ := json.Marshal(start)
	err = json.Unmarshal(encoded, &keys)
	return keys, err
}

// readSpec reads the file of --spec, so that its mistakes are reported with their places in it.
func (o *objectiveFlags) readSpec() (objectives.Objective, error) {
	file, err := os.Open(o.spec)
	if err != nil {
		return objectives.Objective{}, usageError(o.cmd, "--spec: %v", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, text.MaxBytes)) // Parse has a lower limit, which it names.
	if err != nil {
		return objectives.Objective{}, usageError(o.cmd, "--spec: %v", err)
	}
	parsed, err := objectives.Parse("", data)
	if mistakes, ok := errors.AsType[objectives.Mistakes](err); ok {
		for i := range mistakes {
			mistakes[i].Path = o.spec
		}
	}
	return parsed, err
}

// addKeys lays the flags over the keys of an objective file. Criteria and context add to those that are there.
func (o *objectiveFlags) addKeys(keys map[string]any, file workspace.File) error {
	add := func(key string, value any) {
		earlier, _ := keys[key].([]any)
		keys[key] = append(earlier, value)
	}
	for _, kind := range []struct {
		flag, key string
		texts     []string
	}{{"criterion", "judge", o.criteria}, {"check", "run", o.checks}, {"improve", "improve", o.improvements}} {
		for _, text := range kind.texts {
			if isBlank(text) {
				return usageError(o.cmd, "--%s is empty", kind.flag)
			}
			add("criteria", map[string]string{kind.key: text})
		}
	}
	if o.given("objective") {
		if isBlank(o.statement) {
			return usageError(o.cmd, "--objective is empty")
		}
		keys["objective"] = o.statement
	}
	switch background, _ := keys["description"].(string); {
	case o.useCase == "":
	case keys["objective"] == nil:
		keys["objective"] = o.useCase
	default:
		keys["description"] = strings.TrimSpace(o.useCase + "\n" + background)
	}
	if o.given("lines") {
		keys["lines"] = o.lines
	}
	for _, path := range o.context {
		entry, err := contextEntry(file, path)
		if err != nil {
			return err
		}
		add("context", entry)
	}
	return nil
}

// contextEntry rewrites a path or glob that starts at the working folder as one that starts at the file's root.
func contextEntry(file workspace.File, given string) (string, error) {
	if strings.HasPrefix(given, "$GOAL_") || strings.HasPrefix(given, "${GOAL_") {
		return given, nil
	}
	entry, inside := fromRoot(file.Root, given)
	if !inside {
		return "", fmt.Errorf("--context %s is outside %s, so no model may see it: copy it into the project", given, file.Root)
	}
	entry = anchored(entry)
	if isBlank(given) || len(objectives.Objective{Context: []string{entry}}.ContextFiles(file.FS(), file.Path)) == 0 {
		return "", fmt.Errorf("--context %q matches no file in the project: give a path from the working folder", given)
	}
	return entry, nil
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }
