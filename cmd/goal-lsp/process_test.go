package main

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"github.com/rogpeppe/go-internal/testscript"
)

type backgroundKey struct{}

// A background is the script's latest background command, which testscript forgets once it has waited for it.
type background struct{ cmd *exec.Cmd }

func latest(ts *testscript.TestScript) *exec.Cmd {
	b := ts.Value(backgroundKey{}).(*background)
	if running := ts.BackgroundCmds(); len(running) > 0 {
		b.cmd = running[len(running)-1]
	}
	return b.cmd
}

// signal INT|TERM|KILL signals the background command.
func sendSignal(ts *testscript.TestScript, _ bool, args []string) {
	signals := map[string]os.Signal{"INT": os.Interrupt, "TERM": syscall.SIGTERM, "KILL": os.Kill}
	ts.Check(latest(ts).Process.Signal(signals[args[0]]))
}

// exited CODE requires the exit code of a background command that was awaited or signalled, and then waited for.
func exited(ts *testscript.TestScript, _ bool, args []string) {
	if code := latest(ts).ProcessState.ExitCode(); strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
