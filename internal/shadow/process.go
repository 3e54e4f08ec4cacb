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

const (
	// drainLimit bounds the wait for output that a process which left the group still holds open.
	drainLimit = 500 * time.Millisecond
	// maxPipeBytes is the most that a pipe can hold. What comes after that was written after the program's end.
	maxPipeBytes = 1 << 20
	chunkBytes   = 32 << 10
)

// A process is a program to run, together with everything that it starts.
type process struct {
	args    []string
	dir     string
	env     []string
	timeout time.Duration
	// input may be nil, for none. If errors is nil, stderr goes with stdout.
	input  io.Reader
	errors io.Writer
}

// run sets the outcome's ExitCode, TimedOut and Took. However the program ends, its descendants end with it.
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
	cmd.Stdin, cmd.WaitDelay = p.input, drainLimit
	if p.errors != nil {
		cmd.Stderr = p.errors
	}
	began := time.Now()
	group, err := startGroup(cmd)
	_ = writer.Close()
	if err != nil {
		return Outcome{}, fmt.Errorf("checks need %s, which did not start: %w", p.args[0], err)
	}
	var killed bool
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		spare := context.AfterFunc(limited, group.kill)
		err = cmd.Wait()
		killed = !spare()
		group.close()
	}()
	chunks := make(chan []byte)
	go readChunks(reader, exited, chunks)
	for chunk := range chunks {
		if ctx.Err() == nil {
			_, _ = output.Write(chunk)
		}
	}
	<-exited

	switch {
	case ctx.Err() != nil:
		return Outcome{}, ctx.Err()
	case cmd.ProcessState == nil:
		return Outcome{}, err
	}
	code := exitCode(cmd.ProcessState)
	return Outcome{ExitCode: code, TimedOut: killed && code != 0, Took: time.Since(began)}, nil
}

// readChunks sends what comes through the pipe, and closes chunks. A chunk is valid until the next is received.
// Once the program has exited the rest is read without waiting for the receiver, so a slow one loses nothing to drainLimit.
func readChunks(pipe *os.File, exited <-chan struct{}, chunks chan<- []byte) {
	defer close(chunks)
	done := make(chan struct{})
	defer close(done)
	go func() {
		<-exited
		select {
		case <-time.After(drainLimit):
			_ = pipe.Close()
		case <-done:
		}
	}()
	buffer, spare := make([]byte, chunkBytes), make([]byte, chunkBytes)
	for ; ; buffer, spare = spare, buffer {
		n, err := pipe.Read(buffer)
		if err != nil {
			return
		}
		select {
		case <-exited:
		default:
			select {
			case chunks <- buffer[:n]:
				continue
			case <-exited:
			}
		}
		rest, _ := io.ReadAll(io.LimitReader(pipe, maxPipeBytes))
		chunks <- append(buffer[:n], rest...)
		return
	}
}
