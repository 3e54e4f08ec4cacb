//go:build unix

package shadow

import (
	"os"
	"os/exec"
	"syscall"
)

const (
	// watchdogScript kills a group when its lifeline closes, as that does even if we are killed outright.
	watchdogScript = `read -r group || exit; read -r _; kill -s KILL -- "-$group"`
	// announceScript names the group before the command starts, so that it is never unwatched.
	announceScript = `echo $$ >&3 && exec "$@" 3>&-`
)

// A group is a command and its descendants: a session of their own, away from the user's terminal.
type group struct {
	id       int
	watchdog *exec.Cmd
	lifeline *os.File
}

func startGroup(cmd *exec.Cmd) (*group, error) {
	watched, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer watched.Close()
	g := &group{watchdog: exec.Command("sh", "-c", watchdogScript), lifeline: lifeline}
	g.watchdog.Stdin, g.watchdog.Env = watched, []string{}
	g.watchdog.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := g.watchdog.Start(); err != nil {
		_ = lifeline.Close()
		return nil, err
	}
	cmd.Args = append([]string{"sh", "-c", announceScript, "sh", cmd.Path}, cmd.Args[1:]...)
	cmd.Path, cmd.ExtraFiles = g.watchdog.Path, []*os.File{lifeline}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		g.dismissWatchdog()
		return nil, err
	}
	g.id = cmd.Process.Pid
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
	_ = g.lifeline.Close()
}

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
