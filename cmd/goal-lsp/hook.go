package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"goal-lsp/internal/config"
	"goal-lsp/internal/hook"
	"goal-lsp/internal/outside"
	"goal-lsp/internal/runner"
)

func (c *cli) hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Keep a coding agent from stopping on a change that breaks the objectives",
		Long: `Read one event of a coding agent on stdin, and answer it on stdout. The agent
runs this itself, once "goal-lsp hook install" has put it in its settings.

When the agent wants to stop, what it changed is checked against the objectives
as they were. It is sent back to work up to five times, and you are told what
is left. The exit code is always 0.`,
		Example: `  goal-lsp hook install claude
  goal-lsp hook install codex --user
  goal-lsp hook uninstall claude`,
		Args: cobra.ArbitraryArgs,
		// The root's would exit 2 on a bad --env-file, which an agent takes for a block.
		PersistentPreRunE: func(*cobra.Command, []string) error { return nil },
	}
	from := cmd.Flags().String("from", "", "`label` of the settings file that makes the call, as install writes it")
	cmd.Flags().Bool(hook.SignFlag, false, "mark the command as the hook's, as install does for a renamed program")
	// An agent must hear of a mistake in its settings as a message, and a person as an error.
	refuse := func(failed *cobra.Command, err error) error {
		if err = usageError(failed, "%v", err); failed != cmd || stdinIsTerminal() {
			return err
		}
		fmt.Println(hook.Event{}.Encode(hook.Fault(err)))
		return nil
	}
	cmd.SetFlagErrorFunc(refuse)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) > 0:
			return refuse(cmd, fmt.Errorf("unknown command %q", args[0]))
		case stdinIsTerminal():
			return cmd.Help()
		case os.Getenv(workerVariable) != "":
			return c.workOnHook(cmd.Context())
		case os.Getenv(outside.Marker) != "": // goal-lsp started this agent, and checks its work itself.
			fmt.Println("{}")
		default:
			fmt.Println(c.answerEvent(cmd.Context(), *from))
		}
		return nil
	}
	cmd.AddCommand(c.hookInstallCommand(), c.hookUninstallCommand())
	return cmd
}

func stdinIsTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// answerEvent returns the reply to the event on stdin, whatever goes wrong.
func (c *cli) answerEvent(ctx context.Context, from string) (encoded string) {
	var event hook.Event
	defer func() {
		if cause := recover(); cause != nil {
			encoded = event.Encode(hook.Fault(fmt.Errorf("it crashed: %v", cause)))
		}
	}()
	debug.SetGCPercent(800) // This process is brief, and the agent waits for it after every turn.
	event, err := hook.ReadEvent(os.Stdin)
	var reply hook.Reply
	if event.From = from; err == nil && event.Matters() {
		call := hookCall{event, event.Timeout()}
		if reply, err = c.answer(ctx, call, hook.Recall); errors.Is(err, hook.ErrNotEvaluated) {
			reply, err = call.askWorker(ctx)
		}
	}
	if err != nil {
		reply = hook.Fault(err)
	}
	return event.Encode(reply)
}

func (c *cli) answer(ctx context.Context, call hookCall, depth hook.Depth) (hook.Reply, error) {
	ctx, cancel := call.bound(ctx)
	defer cancel()
	if err := loadEnvFile(c.envFile); err != nil {
		return hook.Reply{}, err
	}
	settings, err := c.load(config.Layer{})
	if err != nil {
		return hook.Reply{}, err
	}
	r := runner.New(settings)
	defer r.Close()
	return hook.Answer(ctx, r, call.Event, depth)
}

// A hookCall is an event, and how long the agent waits for the reply.
type hookCall struct {
	Event   hook.Event
	Timeout time.Duration
}

// margin is the end of the timeout that is kept for ending the checks and replying.
func (call hookCall) margin() time.Duration { return min(call.Timeout/4, 20*time.Second) }

// bound returns a context that ends at a signal, or when only the margin is left.
func (call hookCall) bound(ctx context.Context) (context.Context, func()) {
	ctx, stop := untilSignal(ctx)
	ctx, cancel := context.WithDeadlineCause(ctx, call.Event.Received.Add(call.Timeout-call.margin()),
		fmt.Errorf("cut off ahead of the hook's timeout of %v; raise that in the agent's settings, or run `goal-lsp check`", call.Timeout))
	return ctx, func() { cancel(); stop() }
}
