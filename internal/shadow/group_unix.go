//go:build unix

package shadow

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// watchdogScript kills the group it is told of when its input closes, as that does even if we are killed outright.
const watchdogScript = `read -r group || exit; read -r _; kill -s KILL -- "-$group"`

// A group is a command and its descendants: a session of their own, away from the user's terminal.
type group struct {
	id       int
	watchdog *exec.Cmd
	lifeline io.WriteCloser
}

func startGroup(cmd *exec.Cmd) (*group, error) {
	watchdog := exec.Command("sh", "-c", watchdogScript) //nolint:noctx // it must outlive every context
	watchdog.Env = []string{}
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	lifeline, err := watchdog.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watchdog.Start(); err != nil {
		return nil, err
	}
	g := &group{watchdog: watchdog, lifeline: lifeline}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		g.dismissWatchdog()
		return nil, err
	}
	g.id = cmd.Process.Pid
	_, _ = fmt.Fprintln(g.lifeline, g.id)
	return g, nil
}

func (g *group) kill() { _ = syscall.Kill(-g.id, syscall.SIGKILL) }

// close kills what is left of the group.
func (g *group) close() {
	g.kill()
	g.dismissWatchdog()
}

func (g *group) dismissWatchdog() {
	_ = g.watchdog.Process.Kill()
	_ = g.watchdog.Wait()
}

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
