package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"goal-lsp/internal/config"
	"goal-lsp/internal/hook"
	"goal-lsp/internal/outside"
	"goal-lsp/internal/runner"
)

// workerVariable marks the second process, which does the hook's work. To an agent, the exit code of a crash means
// "blocked", so the first process only waits for it and reports.
const workerVariable = "GOAL_LSP_HOOK_WORKER"

// A hookJob is what the worker reads on stdin. When stdin closes, it gives up.
type hookJob struct {
	Event    hook.Event
	Timeout  time.Duration
	Deadline time.Time
}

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
		Args:              cobra.ArbitraryArgs,
		PersistentPreRunE: func(*cobra.Command, []string) error { return nil },
	}
	from := cmd.Flags().String("from", "", "`label` of the settings file that makes the call, as install writes it")
	// An agent must hear of a mistake in its settings as a message, and a person as an error.
	refuse := func(failed *cobra.Command, err error) error {
		if err = usageError(failed, "%v", err); failed != cmd || isTyped() {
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
		case isTyped():
			return cmd.Help()
		case os.Getenv(workerVariable) != "":
			return c.workOnHook(cmd.Context())
		case os.Getenv(outside.Marker) != "": // goal-lsp started this agent, and checks its work itself.
			fmt.Println("{}")
		default:
			fmt.Println(answerEvent(*from))
		}
		return nil
	}
	cmd.AddCommand(c.hookInstallCommand(), c.hookUninstallCommand())
	return cmd
}

func isTyped() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// answerEvent returns the reply to the event on stdin, whatever goes wrong.
func answerEvent(from string) (encoded string) {
	var event hook.Event
	defer func() {
		if cause := recover(); cause != nil {
			encoded = event.Encode(hook.Fault(fmt.Errorf("it crashed: %v", cause)))
		}
	}()
	began := time.Now()
	event, err := hook.ReadEvent(os.Stdin)
	var reply hook.Reply
	if event.From = from; err == nil && event.Matters() {
		timeout := event.Timeout()
		// Half of the margin is the worker's, to end its checks, and half is for this process to start and to reply.
		margin := min(timeout/4, 20*time.Second)
		reply, err = superviseHook(hookJob{event, timeout, began.Add(timeout - margin)}, margin/2)
	}
	if err != nil {
		reply = hook.Fault(err)
	}
	return event.Encode(reply)
}

// superviseHook runs the worker, and kills it if it outlives its deadline by the grace.
func superviseHook(job hookJob, grace time.Duration) (reply hook.Reply, err error) {
	self, err := os.Executable()
	if err != nil {
		return reply, err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithDeadlineCause(ctx, job.Deadline, job.cutOff())
	defer cancel()
	worker := exec.CommandContext(ctx, self, os.Args[1:]...)
	var stdout, stderr bytes.Buffer
	worker.Env, worker.Stdout, worker.Stderr = append(os.Environ(), workerVariable+"=1"), &stdout, &stderr
	stdin, err := worker.StdinPipe()
	if err != nil {
		return reply, err
	}
	worker.WaitDelay = grace
	worker.Cancel = func() error {
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return nil // The worker knows the deadline.
		}
		return stdin.Close()
	}
	if err := worker.Start(); err != nil {
		return reply, err
	}
	err = errors.Join(json.NewEncoder(stdin).Encode(job), worker.Wait())
	if json.Unmarshal(stdout.Bytes(), &reply) == nil {
		return reply, nil
	}
	if said, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n"); said != "" {
		err = errors.New(strings.TrimPrefix(said, "goal-lsp: "))
	}
	return reply, cmp.Or(context.Cause(ctx), err, errors.New("it gave no answer"))
}

func (j hookJob) cutOff() error {
	return fmt.Errorf("cut off ahead of the hook's timeout of %v; raise that in the agent's settings, or run `goal-lsp check`", j.Timeout)
}

func (c *cli) workOnHook(ctx context.Context) error {
	var job hookJob
	if err := errors.Join(os.Unsetenv(workerVariable), json.NewDecoder(os.Stdin).Decode(&job), loadEnvFile(c.envFile)); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithDeadlineCause(ctx, job.Deadline, job.cutOff())
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // However it ends, nobody is waiting any more.
		cancel()
	}()
	settings, err := c.load(config.Layer{})
	if err != nil {
		return err
	}
	r := runner.New(settings)
	defer r.Close()
	reply, err := hook.Answer(ctx, r, job.Event)
	if err != nil {
		return err
	}
	return c.stdout.JSON(reply)
}
