package main

import (
	"context"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"goal-lsp/internal/hook"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
)

func (c *cli) hookInstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install AGENT",
		Short: "Add the hook to an agent's settings",
		Long: `Add the hook to the project's settings for AGENT, and keep all else in them.
AGENT is claude, codex, gemini, copilot or cursor.`,
		Example: `  goal-lsp hook install claude
  goal-lsp hook install gemini --user`,
	}
	c.withAgentSettings(cmd, func(ctx context.Context, agent hook.Agent, settings hook.Settings) error {
		program, onPath, err := ownProgram()
		if err != nil {
			return err
		}
		changed, err := settings.Install(program)
		switch {
		case err != nil:
			return err
		case changed:
			c.stdout.Say("Added the hook to %s. It works from %s's next session.", settings.Path, agent.Title)
		default:
			c.stdout.Say("The hook is already in %s.", settings.Path)
		}
		if changed && !onPath {
			c.stderr.Say("goal-lsp is not on the PATH, so the hook names %s, which will not work on another machine.", program)
		}
		if file := settings.TurnedOffIn(workingRoot()); file != "" {
			c.stderr.Say("A setting in %s turns the hook off: remove that.", file)
		}
		c.stderr.Say("%s", agent.Next)
		return c.withRunner(func(_ *cobra.Command, r *runner.Runner, _ []string) error { return c.adviseOnHook(ctx, r) })(cmd, nil)
	})
	return cmd
}

func (c *cli) hookUninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "uninstall AGENT",
		Short:   "Remove the hook from an agent's settings",
		Long:    "Remove the hook from the project's settings for AGENT, and keep all else in them.",
		Example: "  goal-lsp hook uninstall claude",
	}
	c.withAgentSettings(cmd, func(_ context.Context, _ hook.Agent, settings hook.Settings) error {
		changed, err := settings.Uninstall()
		switch {
		case err != nil:
			return err
		case changed:
			c.stdout.Say("Removed the hook from %s.", settings.Path)
		default:
			c.stdout.Say("The hook is not in %s.", settings.Path)
		}
		return nil
	})
	return cmd
}

// withAgentSettings makes a command's action of a function that edits the settings which AGENT and --user name.
func (c *cli) withAgentSettings(cmd *cobra.Command, edit func(context.Context, hook.Agent, hook.Settings) error) {
	user := cmd.Flags().Bool("user", false, "edit your own settings, for every project")
	cmd.Args, cmd.ValidArgs = asInUse, hook.Names()
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		agent, err := hook.Find(args[0])
		if err != nil {
			return err
		}
		if err := loadEnvFile(c.envFile); err != nil { // `hook` turns off the root's loading of it, for its subcommands too.
			return err
		}
		settings := agent.InProject(workingRoot())
		if *user {
			if settings, err = agent.ForUser(); err != nil {
				return err
			}
		}
		return edit(cmd.Context(), agent, settings)
	}
}

// ownProgram is the word by which a shell starts this program. The bare name is best, since a team shares its settings.
func ownProgram() (word string, onPath bool, err error) {
	if _, err := exec.LookPath("goal-lsp"); err == nil {
		return "goal-lsp", true, nil
	}
	self, err := os.Executable()
	return text.ShellWord(self), false, err
}

// adviseOnHook says what the project still lacks for the hook to check anything.
func (c *cli) adviseOnHook(ctx context.Context, r *runner.Runner) error {
	root := workingRoot()
	if !hook.Watches(root) {
		c.stderr.Steps(step("This folder has no objectives; in a project, to make its tests one", "init"))
		return nil
	}
	objs, mistakes, err := r.RootObjectives(ctx, root)
	if err != nil {
		return err
	}
	unapproved, err := r.Unapproved(root, objs)
	switch {
	case len(mistakes) > 0:
		c.stderr.Steps(step("Some objectives have mistakes; to see them", "check"))
	case len(objs) == 0:
		c.stderr.Steps(step("This project has no objectives yet; to make its tests one", "init"))
	}
	if len(unapproved) > 0 {
		c.stderr.Steps(step("The objectives' commands do not run until you approve them; to see them", "trust", "--list"), step("To approve them", "trust"))
	}
	return err
}
