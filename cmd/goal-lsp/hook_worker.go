package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"

	"goal-lsp/internal/hook"
)

// workerVariable marks the second process, in which the hook evaluates a change. A crash on any goroutine exits 2,
// which an agent takes for a block, so the first process only waits and reports.
const workerVariable = "GOAL_LSP_HOOK_WORKER"

// askWorker has a second process answer the call, and kills it if it uses up half of the margin.
func (call hookCall) askWorker(ctx context.Context) (reply hook.Reply, err error) {
	self, err := os.Executable()
	if err != nil {
		return reply, err
	}
	ctx, cancel := call.bound(ctx)
	defer cancel()
	worker := exec.CommandContext(ctx, self, os.Args[1:]...)
	var stdout, stderr bytes.Buffer
	worker.Env, worker.Stdout, worker.Stderr = append(os.Environ(), workerVariable+"=1"), &stdout, &stderr
	stdin, err := worker.StdinPipe()
	if err != nil {
		return reply, err
	}
	worker.WaitDelay = call.margin() / 2
	worker.Cancel = func() error {
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return nil // The worker has the same deadline.
		}
		return stdin.Close()
	}
	if err := worker.Start(); err != nil {
		return reply, err
	}
	err = errors.Join(json.NewEncoder(stdin).Encode(call), worker.Wait())
	if json.Unmarshal(stdout.Bytes(), &reply) == nil {
		return reply, nil
	}
	if said, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n"); said != "" {
		err = errors.New(strings.TrimPrefix(said, "goal-lsp: "))
	}
	return reply, cmp.Or(context.Cause(ctx), err, errors.New("it gave no answer"))
}

// workOnHook answers the call on stdin. It gives up when stdin closes, since nobody is then waiting.
func (c *cli) workOnHook(ctx context.Context) error {
	var call hookCall
	if err := errors.Join(os.Unsetenv(workerVariable), json.NewDecoder(os.Stdin).Decode(&call)); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // An error ends it too.
		cancel()
	}()
	reply, err := c.answer(ctx, call, hook.Evaluate)
	if err != nil {
		return err
	}
	return c.stdout.JSON(reply)
}
