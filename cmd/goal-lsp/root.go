package main

import (
	"fmt"
	"os"

	"github.com/joho/godotenv"
	"github.com/spf13/cobra"

	"goal-lsp/internal/config"
	"goal-lsp/internal/report"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
)

// A cli is what the subcommands share. Results go to stdout; progress, advice and errors go to stderr.
type cli struct {
	stdout, stderr *report.Screen

	flags    config.Layer
	escalate string
	envFile  string
	json     bool
}

func (c *cli) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "goal-lsp",
		Short: `Say what "done" means for your code, and get there with proof`,
		Long: `goal-lsp works on your code until it meets an objective. A model makes an
attempt, your checks and a judge test it, and only an improvement is kept.

Exit codes: 0 met or success, 1 not met, 2 bad usage or input, 3 failed,
130 cancelled.`,
		Example: `  goal-lsp run --check 'go test ./...'
  goal-lsp run price.py --check 'python3 -m unittest'
  goal-lsp history`,
		Version:                    version,
		Args:                       noUnknownCommand,
		SuggestionsMinimumDistance: 2,
		SilenceErrors:              true,
		SilenceUsage:               true,
		PersistentPreRunE:          func(*cobra.Command, []string) error { return loadEnvFile(c.envFile) },
		RunE:                       func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.SetVersionTemplate("goal-lsp {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return usageError(cmd, "%v", err) })

	flags := root.PersistentFlags()
	flags.StringVar(&c.flags.Model, "model", "", "`name` of the model (GOAL_MODEL)")
	flags.StringVar(&c.flags.BaseURL, "base-url", "", "`URL` of an OpenAI-compatible API (OPENAI_BASE_URL)")
	flags.StringVar(&c.flags.Agent.Name, "agent", "", "`name` of a coding agent, in place of a model (GOAL_AGENT)")
	flags.StringVar(&c.flags.Agent.Command, "agent-command", "", "shell `command` that starts any other coding agent")
	flags.StringVar(&c.escalate, "escalate", "", "`name` of a model or agent that takes over after two losses (GOAL_ESCALATE)")
	flags.StringVar(&c.flags.Reviewer.Model, "review-model", "", "`name` of the reviewer's model (GOAL_REVIEW_MODEL)")
	flags.StringVar(&c.flags.Judge.Model, "judge-model", "", "`name` of the judge's model (GOAL_JUDGE_MODEL)")
	flags.DurationVar(&c.flags.RequestTimeout, "request-timeout", 0, "`time` that the model's server may stay silent (GOAL_REQUEST_TIMEOUT)")
	flags.StringVar(&c.flags.Review, "review", "", "`when` to call the reviewer: auto, always or never")
	flags.StringVar(&c.envFile, "env-file", "", "dotenv `file` for variables that are not set")

	root.AddCommand(
		serveCommand(c.load),
		c.runCommand(),
		c.newCommand(),
		c.checkCommand(),
		c.fixCommand(),
		c.hookCommand(),
		c.setCommand(),
		c.statusCommand(),
		c.noteCommand(),
		c.stopCommand(),
		c.clearCommand(),
		c.shareCommand(),
		c.historyCommand(),
		c.reportCommand(),
		c.applyCommand(),
		c.discardCommand(),
		c.restoreCommand(),
		c.initCommand(),
		c.trustCommand(),
		c.doctorCommand(),
		c.versionCommand(),
	)
	c.addCompletion(root)
	return root
}

// load gathers the settings, with the flags above the editor's layer.
func (c *cli) load(editor config.Layer) (config.Settings, error) {
	flags := c.flags
	flags.EscalateTo(c.escalate)
	return config.Load(flags, editor.InEditor())
}

// withRunner makes a command's action of a function that needs a runner.
func (c *cli) withRunner(do func(*cobra.Command, *runner.Runner, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		settings, err := c.load(config.Layer{})
		if err != nil {
			return err
		}
		r := runner.New(settings)
		r.Notify = func(sentence string) { c.stderr.Say("%s", sentence) }
		defer r.Close()
		return do(cmd, r, args)
	}
}

func (c *cli) addJSONFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.json, "json", false, "print one JSON document on stdout")
}

// locate finds a file that the user named. Outside git, the root is the working folder.
func locate(path string) (workspace.File, error) { return workspace.Locate(path, ".") }

func workingRoot() string { return workspace.Root(".", ".") }

// subject is the file that the arguments name or, if there are none, the project.
func subject(args []string) (workspace.File, error) {
	if len(args) == 0 {
		return runner.WholeProject(workingRoot()), nil
	}
	return locate(args[0])
}

func isProject(file workspace.File) bool { return file == runner.WholeProject(file.Root) }

// nameOf is a file's path from its root, or words for the project.
func nameOf(file workspace.File) string {
	if isProject(file) {
		return "the project"
	}
	return file.Path
}

// openSubject is [subject] with the file's text as saved. The project has none.
func openSubject(args []string) (file workspace.File, saved string, err error) {
	if len(args) == 0 {
		return runner.WholeProject(workingRoot()), "", nil
	}
	return open(args[0])
}

// open locates a file and reads it as saved. A missing file is empty.
func open(path string) (file workspace.File, saved string, err error) {
	if file, err = locate(path); err != nil {
		return file, "", err
	}
	saved, err = file.Read()
	return file, saved, err
}

func loadEnvFile(path string) error {
	if path == "" {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("--env-file: %w", err)
	}
	variables, err := godotenv.Unmarshal(text.Clean(string(data)))
	for name, value := range variables {
		if err == nil && os.Getenv(name) == "" {
			err = os.Setenv(name, value)
		}
	}
	if err != nil {
		// The parser's message quotes the file, keys and all.
		return fmt.Errorf("--env-file: %s is not a dotenv file: write each line as NAME=value", path)
	}
	return nil
}
