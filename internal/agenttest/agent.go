// Package agenttest runs real coding agents against scripted models on loopback, for tests and benchmarks.
// The programs are those that `make tools` installs. Each has a scratch home and a dummy key, and inherits only PATH.
package agenttest

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Names lists the agents.
var Names = []string{"claude", "codex", "gemini"}

var kinds = map[string]kind{"claude": claude{}, "codex": codex{}, "gemini": gemini{}}

const dummyKey = "dummy-key"

// An Agent is an installed coding agent and the scripted model that it talks to.
type Agent struct {
	Name    string
	Program string   // The full path of the program.
	Bin     string   // A folder that holds only a link to Program, called Name.
	Home    string   // The scratch home, which holds its settings.
	Env     []string // Its whole environment. Bin comes first in PATH.

	kind         kind
	model, proxy *httptest.Server
	closed       chan struct{}
	closing      sync.Once

	mu       sync.Mutex
	steps    []Step
	requests []string
	refused  []string
}

// New starts a model that answers with these steps, and makes a home for the agent in the folder scratch.
func New(name, scratch string, steps ...Step) (*Agent, error) {
	kind, known := kinds[name]
	if !known {
		return nil, fmt.Errorf("no agent is called %q; choose from %v", name, Names)
	}
	program, err := installed(kind.program())
	if err != nil {
		return nil, fmt.Errorf("%s is not installed; run make tools: %w", name, err)
	}
	a := &Agent{
		Name: name, Program: program, Bin: filepath.Join(scratch, "bin"), Home: filepath.Join(scratch, "home"),
		kind: kind, closed: make(chan struct{}),
	}
	a.Script(steps...)
	a.listen()
	if err := a.furnish(); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

// Start is New for a test, which closes the agent when it ends.
func Start(t testing.TB, name string, steps ...Step) *Agent {
	t.Helper()
	a, err := New(name, t.TempDir(), steps...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.Close)
	return a
}

// Alone returns the command that runs the agent headless in dir, with hooks on and leave to edit and run commands.
// It prints JSON lines.
func (a *Agent) Alone(ctx context.Context, dir, prompt string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, a.Program, a.kind.headless(prompt)...)
	cmd.Dir, cmd.Env = dir, slices.Clone(a.Env)
	return cmd
}

// Close stops the model and ends the requests that hang.
func (a *Agent) Close() {
	a.closing.Do(func() {
		close(a.closed)
		a.model.Close()
		a.proxy.Close()
	})
}

// furnish makes Bin, Home and Env.
func (a *Agent) furnish() error {
	setup := a.kind.setup(a.model.URL)
	a.Env = append([]string{"HOME=" + a.Home, "PATH=" + a.Bin + string(os.PathListSeparator) + pathWithoutAgents(), "LANG=C.UTF-8"}, setup.env...)
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"} {
		a.Env = append(a.Env, name+"="+a.proxy.URL)
	}
	a.Env = append(a.Env, "NO_PROXY=127.0.0.1,localhost", "no_proxy=127.0.0.1,localhost")

	file := filepath.Join(a.Home, setup.file)
	return errors.Join(
		os.MkdirAll(filepath.Dir(file), 0o700),
		os.WriteFile(file, []byte(setup.settings), 0o600),
		os.MkdirAll(a.Bin, 0o700),
		os.Symlink(a.Program, filepath.Join(a.Bin, a.Name)),
	)
}

// pathWithoutAgents is PATH less the folders that hold an agent of the developer's own, which no test may start.
// Node is often in such a folder, so the installer leaves a link to it in a folder of its own.
func pathWithoutAgents() string {
	folders := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(folder string) bool {
		return slices.ContainsFunc(Names, func(name string) bool {
			_, err := os.Stat(filepath.Join(folder, name))
			return err == nil
		})
	})
	return strings.Join(append(folders, filepath.Join(installFolder(), "node")), string(os.PathListSeparator))
}

func installFolder() string {
	_, source, _, _ := runtime.Caller(0)
	return filepath.Join(source, "../../../.tools/agents")
}

// installed returns the real path of a file under node_modules.
func installed(name string) (string, error) {
	return filepath.EvalSymlinks(filepath.Join(installFolder(), "node_modules", name))
}
