package shadow

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"time"
)

// drainLimit bounds the wait for output that a process which left the group still holds open.
const drainLimit = 500 * time.Millisecond

// A process is a program to run with no input, together with everything that it starts.
type process struct {
	args    []string
	dir     string
	env     []string
	timeout time.Duration
}

// run sets the outcome's ExitCode and TimedOut. However the program ends, its descendants end with it.
func (p process) run(ctx context.Context, output io.Writer) (Outcome, error) {
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	// bubblewrap dies with the thread that started it, so no other goroutine may retire that thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	// With a pipe of our own, Wait returns when the program exits and not when its last child does.
	reader, writer, err := os.Pipe()
	if err != nil {
		return Outcome{}, err
	}
	defer func() { _ = reader.Close() }()
	limited, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	cmd := exec.CommandContext(context.WithoutCancel(ctx), p.args[0], p.args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = p.dir, p.env, writer, writer
	group, err := startGroup(cmd)
	_ = writer.Close()
	if err != nil {
		return Outcome{}, fmt.Errorf("checks need %s, which did not start: %w", p.args[0], err)
	}
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(output, reader)
	}()

	spare := context.AfterFunc(limited, group.kill)
	err = cmd.Wait()
	killed := !spare()
	group.close()
	giveUp := time.AfterFunc(drainLimit, func() { _ = reader.Close() })
	<-drained
	giveUp.Stop()

	switch {
	case ctx.Err() != nil:
		return Outcome{}, ctx.Err()
	case cmd.ProcessState == nil:
		return Outcome{}, err
	}
	code := exitCode(cmd.ProcessState)
	return Outcome{ExitCode: code, TimedOut: killed && code != 0}, nil
}
