package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// objectiveFlags spell out a personal objective on the command line.
type objectiveFlags struct {
	cmd *cobra.Command

	statement, lines                        string
	criteria, checks, improvements, context []string
	iterations                              int
}

func addObjectiveFlags(cmd *cobra.Command) *objectiveFlags {
	o, flags := &objectiveFlags{cmd: cmd}, cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.statement, "objective", "", "`text` that says what must be true; a model judges it")
	flags.StringArrayVar(&o.criteria, "criterion", nil, "yes-or-no `text` that a model judges (repeatable)")
	flags.StringArrayVar(&o.checks, "check", nil, "shell `command` that must exit 0; it runs from the repository root (repeatable)")
	flags.StringArrayVar(&o.improvements, "improve", nil, "open-ended `text`, pursued until the budget or patience ends")
	flags.StringArrayVar(&o.context, "context", nil, "`path` or glob, from the working folder, for the models to read (repeatable)")
	flags.StringVar(&o.lines, "lines", "", "change only lines `A-B`")
	flags.IntVar(&o.iterations, "iterations", 0, "generate at most `N` candidates (default 5)")
	return o
}

func (o *objectiveFlags) given(names ...string) bool {
	return slices.ContainsFunc(names, o.cmd.Flags().Changed)
}

// budget is zero unless --iterations was given.
func (o *objectiveFlags) budget() (objectives.Budget, error) {
	if o.given("iterations") && o.iterations < 1 {
		return objectives.Budget{}, usageError(o.cmd, "--iterations must be at least 1")
	}
	return objectives.Budget{Iterations: o.iterations}, nil
}

// objective returns what the flags describe, without its budget, or nil if they describe nothing.
func (o *objectiveFlags) objective(file workspace.File) (*objectives.Objective, error) {
	if !o.given("objective", "criterion", "check", "improve") {
		if o.given("context", "lines") {
			return nil, usageError(o.cmd, "--context and --lines need --objective, --criterion, --check or --improve")
		}
		return nil, nil
	}
	keys, err := o.keys(file)
	if err != nil {
		return nil, err
	}
	spec, _ := json.Marshal(keys) // Strings, and maps and lists of them, always encode.
	parsed, err := objectives.Parse("", spec)
	return &parsed, err
}

// keys are those of an objective file.
func (o *objectiveFlags) keys(file workspace.File) (map[string]any, error) {
	keys := map[string]any{}
	var criteria []map[string]string
	for _, kind := range []struct {
		flag, key string
		texts     []string
	}{{"criterion", "judge", o.criteria}, {"check", "run", o.checks}, {"improve", "improve", o.improvements}} {
		for _, text := range kind.texts {
			if isBlank(text) {
				return nil, usageError(o.cmd, "--%s is empty", kind.flag)
			}
			criteria = append(criteria, map[string]string{kind.key: text})
			keys["criteria"] = criteria
		}
	}
	if o.given("objective") {
		if isBlank(o.statement) {
			return nil, usageError(o.cmd, "--objective is empty")
		}
		keys["objective"] = o.statement
	}
	if o.given("lines") {
		keys["lines"] = o.lines
	}
	var context []string
	for _, path := range o.context {
		entry, err := contextEntry(file, path)
		if err != nil {
			return nil, err
		}
		context = append(context, entry)
		keys["context"] = context
	}
	return keys, nil
}

// contextEntry rewrites a path or glob that starts at the working folder as one that starts at the file's root.
func contextEntry(file workspace.File, given string) (string, error) {
	if strings.HasPrefix(given, "$GOAL_") || strings.HasPrefix(given, "${GOAL_") {
		return given, nil
	}
	path := filepath.Join(workingFolder(), given)
	if filepath.IsAbs(given) {
		path = given
		if dir, err := filepath.EvalSymlinks(filepath.Dir(given)); err == nil {
			path = filepath.Join(dir, filepath.Base(given))
		}
	}
	entry, err := filepath.Rel(file.Root, path)
	if err != nil || !filepath.IsLocal(entry) {
		return "", fmt.Errorf("--context %s is outside %s, so no model may see it: copy it into the project", given, file.Root)
	}
	// A glob with no slash would match at any depth.
	if entry = filepath.ToSlash(entry); !strings.Contains(entry, "/") {
		entry = "./" + entry
	}
	if isBlank(given) || len(objectives.Objective{Context: []string{entry}}.ContextFiles(file.FS(), file.Path)) == 0 {
		return "", fmt.Errorf("--context %q matches no file in the project: give a path from the working folder", given)
	}
	return entry, nil
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }
