package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"goal-lsp/internal/report"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
)

func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s: see `%s --help`", fmt.Sprintf(format, args...), cmd.CommandPath())
}

func noUnknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if near := root.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("unknown command %q: did you mean %s?", args[0], strings.Join(near, " or "))
	}
	return usageError(root, "unknown command %q", args[0])
}

// asInUse checks the arguments against the command's Use line, such as "restore RUN ITERATION" or "status [FILE]".
func asInUse(cmd *cobra.Command, args []string) error {
	names := strings.Fields(cmd.Use)[1:]
	switch {
	case len(args) > len(names):
		return usageError(cmd, "unexpected argument %q", args[len(names)])
	case len(args) < len(names) && !strings.HasPrefix(names[len(args)], "["):
		return usageError(cmd, "%s is missing", names[len(args)])
	case slices.Contains(args, ""):
		return usageError(cmd, "%s is empty", strings.Trim(names[slices.Index(args, "")], "[]"))
	}
	return nil
}

// step spells out a command of this program for a POSIX shell.
func step(purpose string, args ...any) report.Step {
	words := []string{"goal-lsp"}
	for _, arg := range args {
		words = append(words, text.ShellWord(fmt.Sprint(arg)))
	}
	return report.Step{Purpose: purpose, Command: strings.Join(words, " ")}
}

// stepOn is a step whose command takes the file as its argument, or none for the project.
func stepOn(purpose, command string, file workspace.File, flags ...any) report.Step {
	args := []any{command}
	if !isProject(file) {
		args = append(args, typed(file))
	}
	return step(purpose, append(args, flags...)...)
}

// runNumber reads the argument RUN.
func runNumber(cmd *cobra.Command, arg string) (int64, error) {
	run, err := strconv.ParseInt(arg, 10, 64)
	if err != nil {
		return 0, usageError(cmd, "RUN is a number, as history lists it")
	}
	return run, nil
}

// typed is the file as the user would name it from the working folder.
func typed(file workspace.File) string {
	path, err := filepath.Rel(workingFolder(), file.Abs())
	switch {
	case err != nil || strings.HasPrefix(path, "..") && file.Root != workingRoot():
		return file.Abs()
	case strings.HasPrefix(path, "-"):
		return "./" + path
	}
	return path
}

// typedIn returns [typed] for paths that are relative to the root.
func typedIn(root string) func(file string) string {
	return func(file string) string { return typed(workspace.File{Root: root, Path: file}) }
}

// workingFolder is absolute with links resolved, as a root is.
func workingFolder() string {
	dir, _ := filepath.Abs(".")
	dir, _ = filepath.EvalSymlinks(dir) // Without a working folder, no path is relative to it.
	return dir
}
