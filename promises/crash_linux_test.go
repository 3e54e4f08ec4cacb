package promises_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"goal-lsp/internal/editortest"
	"goal-lsp/internal/modeltest"
)

// A stage is a moment in a run of two iterations: when a role, or the check, has the text with this stamp.
type stage struct {
	name, role string
	stamp      int
	// best is the last iteration that is over by then.
	best int
}

var stages = []stage{
	{"the first check", "check", 0, 0},
	{"judging the start", "judge", 0, 0},
	{"generating", "generator", 0, 0},
	{"checking a candidate", "check", 1, 0},
	{"judging a candidate", "judge", 1, 0},
	{"reviewing", "reviewer", 1, 0},
	{"generating after a kept iteration", "generator", 1, 1},
	{"checking after a kept iteration", "check", 2, 1},
	{"judging after a kept iteration", "judge", 2, 1},
}

func build(t *testing.T) (binary string) {
	binary = filepath.Join(t.TempDir(), "goal-lsp")
	build := exec.Command("go", "build", "-o", binary, "goal-lsp/cmd/goal-lsp")
	build.Env = developerEnv
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return binary
}

func TestKillAtEachStage(t *testing.T) {
	binary := build(t)
	for _, stage := range stages {
		for _, victim := range []string{"run", "serve"} {
			t.Run(victim+"/"+stage.name, func(t *testing.T) {
				t.Parallel()
				newCrash(t, binary, stage, true).play(victim)
			})
		}
		if stage.role == "check" {
			t.Run("unconfined/"+stage.name, func(t *testing.T) {
				t.Parallel()
				newCrash(t, binary, stage, false).play("run")
			})
		}
	}
}

// A shell runs the binary in a project.
type shell struct {
	*project
	binary string
}

type crash struct {
	shell
	stage    stage
	confined bool
	// reached is closed once the run is held at the stage, and abandoned once the call, or every process of the check, has ended.
	reached, abandoned chan struct{}
	held               atomic.Bool
}

func newCrash(t *testing.T, binary string, stage stage, confined bool) *crash {
	c := &crash{shell: shell{binary: binary}, stage: stage, confined: confined, reached: make(chan struct{}), abandoned: make(chan struct{})}
	c.project = newProject(t, func(request modeltest.Request) modeltest.Response {
		if request.Model == stage.role && strings.Contains(shown(request), fmt.Sprint("stamp=", stage.stamp)) && !c.held.Swap(true) {
			close(c.reached)
			<-request.Context.Done()
			close(c.abandoned)
		}
		response := diligent(request)
		response.Text = strings.ReplaceAll(response.Text, judgedID, "personal/objective")
		return response
	})
	c.write(target, newFile("style"))
	must(t, os.MkdirAll(filepath.Join(c.state, "goal-lsp"), 0o755))
	must(t, os.WriteFile(filepath.Join(c.state, "goal-lsp", "config.yaml"), fmt.Appendf(nil, "checks: {confine: %v}\n", confined), 0o644))
	return c
}

func (c *crash) play(victim string) {
	t := c.t
	c.succeed("set", target, "--check", c.check(), "--objective", "The style is on")
	c.kill(victim)
	await(t, "the call or the check to end with its process", c.abandoned)
	c.expectSoundDatabase()
	c.expectUntouched()

	var past []report
	must(t, json.Unmarshal(c.succeed("history", target, "--json"), &past))
	equal(t, "runs", len(past), 1)
	equal(t, "outcome, best and iterations", []any{past[0].Outcome, past[0].Best, len(past[0].Iterations)}, []any{"interrupted", c.stage.best, c.stage.best})

	var resumed report
	must(t, json.Unmarshal(c.succeed("run", target, "--resume", "--write", "--json"), &resumed))
	equal(t, "the resumed run's outcome and iterations", []any{resumed.Outcome, len(resumed.Iterations)}, []any{"met", 2 - c.stage.best})
	equal(t, "the file", c.read(target).content, stamped(newFile("first", "second", "style"), 2))
	unconfined := slices.ContainsFunc(resumed.Warnings, func(w string) bool { return strings.Contains(w, "not confined") })
	equal(t, fmt.Sprint("confined, with the warnings ", resumed.Warnings), !unconfined, c.confined)
	c.expectSoundDatabase()
}

// check returns the test command. At a stage of its own it hangs once, with a child, and both hold a named pipe open:
// the pipe ends when the last of them does. A confined child even leaves the process group.
func (c *crash) check() string {
	if c.stage.role != "check" {
		return testsScript
	}
	pipe := filepath.Join(c.t.TempDir(), "alive")
	must(c.t, syscall.Mkfifo(pipe, 0o600))
	go func() {
		alive, err := os.Open(pipe)
		if err != nil {
			return
		}
		defer alive.Close()
		_, _ = alive.Read(make([]byte, 1))
		_ = os.Remove(pipe)
		close(c.reached)
		_, _ = io.Copy(io.Discard, alive)
		close(c.abandoned)
	}()
	child := "sh -c 'echo; exec sleep 120'"
	if c.confined {
		child = "setsid " + child
	}
	return fmt.Sprintf("%s[ $stamp = %d -a -p '%s' ] && { %s & wait; } >'%[3]s'; %[5]s", source, c.stage.stamp, pipe, child, testsScript)
}

func (c *crash) kill(victim string) {
	cmd := c.command("run", target, "--write")
	wait := cmd.Wait
	if victim == "serve" {
		cmd = c.command("serve")
		editor, err := editortest.Spawn(cmd, editortest.Options{Root: c.root})
		must(c.t, err)
		_, err = editor.Initialize()
		must(c.t, err)
		b, err := editor.Open(target)
		must(c.t, err)
		must(c.t, b.Command("goal.run", nil, nil))
		wait = editor.Wait
	} else {
		must(c.t, cmd.Start())
	}
	await(c.t, c.stage.name, c.reached)
	must(c.t, cmd.Process.Kill())
	equal(c.t, "the process's end", fmt.Sprint(wait()), "signal: killed")
}

func (c shell) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(c.t.Context(), c.binary, args...)
	cmd.Dir = c.root
	cmd.Env = append(os.Environ(),
		"OPENAI_BASE_URL="+c.model.URL, "GOAL_MODEL=generator", "GOAL_REVIEW_MODEL=reviewer", "GOAL_JUDGE_MODEL=judge",
		"GOAL_DB="+c.database(), "XDG_CONFIG_HOME="+c.state, "XDG_CACHE_HOME="+filepath.Join(c.state, "cache"),
	)
	return cmd
}

func (c shell) succeed(args ...string) []byte {
	c.t.Helper()
	var stderr strings.Builder
	cmd := c.command(args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		c.t.Fatalf("goal-lsp %s: %v\n%s", args[0], err, &stderr)
	}
	return stdout
}
