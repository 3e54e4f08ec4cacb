package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/workspace"
)

func (c *cli) trustCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "trust [PATH]",
		Aliases: []string{"approve"},
		Short:   "Approve the commands of the project's team objectives",
		Long: `List the commands in the .goals folders of the project that holds PATH (by
default, the working folder), and approve them. None runs before that.

Approval covers a command's text and its folder in this project, not the
scripts that it calls. It is kept outside the repository, and a command that
changes needs it again.`,
		Example: `  goal-lsp trust --list
  goal-lsp trust
  goal-lsp trust --revoke`,
		Args: asInUse,
	}
	list := cmd.Flags().Bool("list", false, "only list the commands, and approve nothing")
	revoke := cmd.Flags().Bool("revoke", false, "withdraw every approval in the project")
	c.addJSONFlag(cmd)

	cmd.RunE = c.withRunner(func(cmd *cobra.Command, r *runner.Runner, args []string) error {
		if *list && *revoke {
			return usageError(cmd, "give --list or --revoke, not both")
		}
		place, again := ".", step("To approve them", "trust")
		if len(args) > 0 {
			place, again = args[0], step("To approve them", "trust", args[0])
		}
		root, dir, err := projectOf(place)
		if err != nil {
			return err
		}
		if *revoke {
			if err := r.Revoke(root); err != nil {
				return err
			}
		}
		commands, mistakes, err := r.TeamCommands(cmd.Context(), root, dir)
		if err != nil {
			return err
		}
		screen := c.stdout
		if c.json {
			screen = c.stderr
		}
		screen.Commands(commands)
		switch {
		case *revoke:
			c.stderr.Say("No command is approved in %s now.", root)
		case len(commands) == 0:
			c.stderr.Say("No team objective in %s runs a command.", root)
		case !slices.ContainsFunc(commands, func(c runner.TeamCommand) bool { return !c.Approved }):
			c.stderr.Say("\nEvery command is approved.")
		case *list:
			c.stderr.Steps(again)
		case screen.Err() != nil:
			return exit{exitFailed, errors.New("the commands could not be shown, so none was approved")}
		default:
			if err := c.approve(r, root, commands); err != nil {
				return err
			}
		}
		if c.json {
			if err := c.stdout.JSON(map[string]any{"root": root, "commands": commands}); err != nil {
				return err
			}
		}
		if len(mistakes) > 0 && !*revoke {
			return mistakes
		}
		return nil
	})
	return cmd
}

// approve approves the commands that were listed, and marks them so.
func (c *cli) approve(r *runner.Runner, root string, listed []runner.TeamCommand) error {
	var commands []runner.Command
	for i := range listed {
		commands, listed[i].Approved = append(commands, listed[i].Command), true
	}
	if err := r.Approve(root, commands); err != nil {
		return err
	}
	c.stderr.Say("\nThese commands are now approved in %s. That covers their text, not the scripts that they call.", root)
	return nil
}

// projectOf gives the root of a file or folder that the user named, and the folder within it.
func projectOf(name string) (root, dir string, err error) {
	info, err := os.Stat(name)
	if err != nil {
		return "", "", fmt.Errorf("%w: name a file or folder of the project", err)
	}
	if !info.IsDir() {
		name = filepath.Dir(name)
	}
	root = workspace.Root(name, ".")
	if name, err = filepath.Abs(name); err == nil {
		name, err = filepath.EvalSymlinks(name)
	}
	if err == nil {
		dir, err = filepath.Rel(root, name)
	}
	return root, filepath.ToSlash(dir), err
}
