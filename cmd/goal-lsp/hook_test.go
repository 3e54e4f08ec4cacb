package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"goal-lsp/internal/agenttest"
)

// TestHook's scripts start in a folder with no git, and put their project in a folder of its own.
func TestHook(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/hook", Cmds: commands, RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
		for _, role := range []string{"AUTHOR", "COMMITTER"} {
			env.Setenv("GIT_"+role+"_NAME", "test")
			env.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
		}
		return setUp(env)
	}})
}

// event NAME [REPLY [ARG...]] calls the hook from the working folder, as Claude Code does in the session $SESSION.
// The reply is "quiet" (the default), "blocks" or "tells".
func sendEvent(ts *testscript.TestScript, _ bool, args []string) {
	event, err := json.Marshal(map[string]string{"hook_event_name": args[0], "session_id": "s" + ts.Getenv("SESSION"), "cwd": ts.MkAbs(".")})
	ts.Check(err)
	ts.Check(ts.Exec("sh", slices.Concat([]string{"-c", `printf %s "$0" | goal-lsp hook "$@"`, string(event)}, args[min(2, len(args)):])...))
	var reply struct{ Decision, Reason, SystemMessage string }
	stdout, want, got := ts.ReadFile("stdout"), append(args, "quiet")[1], "malformed"
	ts.Check(json.Unmarshal([]byte(stdout), &reply))
	switch {
	case stdout == "{}\n":
		got = "quiet"
	case reply.Decision == "block" && reply.Reason != "":
		got = "blocks"
	case reply.Decision == "" && reply.SystemMessage != "":
		got = "tells"
	}
	if got != want {
		ts.Fatalf("the reply %s, want that it %s", got, want)
	}
}

func TestARenamedProgramKnowsItsHook(t *testing.T) {
	t.Parallel()
	original, err := exec.LookPath("goal-lsp")
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	// The test's program acts as goal-lsp only if it is called so, but the settings name its file.
	renamed := filepath.Join(home, "my referee")
	if out, err := exec.Command("cp", original, renamed).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	hook := func(program, action, want string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, "hook", action, "cursor")
		cmd.Args[0], cmd.Dir, cmd.Env = "goal-lsp", home, []string{"HOME=" + home}
		if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
			t.Fatalf("%s: %v\n%s", action, err, out)
		}
	}
	hook(renamed, "install", "Added")
	hook(renamed, "install", "already")
	hook(original, "install", "already")
	call := exec.CommandContext(t.Context(), renamed, "hook", "--goal-lsp")
	call.Args[0], call.Dir, call.Env, call.Stdin = "goal-lsp", home, []string{"HOME=" + home}, strings.NewReader(`{"hook_event_name": "stop"}`)
	if out, err := call.CombinedOutput(); err != nil || string(out) != "{}\n" {
		t.Errorf("the marked command gave %s (%v)", out, err)
	}
	hook(original, "uninstall", "Removed")

	// An earlier release wrote only the program's path.
	old := `{"hooks": {"stop": [{"command": "'` + renamed + `' hook --from cursor"}, {"command": "git hook run stop"}]}}`
	settings := filepath.Join(home, ".cursor", "hooks.json")
	if err := os.WriteFile(settings, []byte(old), 0o644); err != nil {
		t.Fatal(err)
	}
	hook(renamed, "uninstall", "Removed")
	if left, _ := os.ReadFile(settings); strings.Contains(string(left), "referee") || !strings.Contains(string(left), "git hook run") {
		t.Errorf("the settings are %s", left)
	}
}

func TestTheHookBlocksARealAgentAndThenLetsGo(t *testing.T) {
	t.Parallel()
	for _, name := range agenttest.Names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := agenttest.Start(t, name,
				agenttest.Step{Write: map[string]string{"calc.sh": wrongAdd + "\n"}}, agenttest.Step{Say: "Done."},
				agenttest.Step{Write: map[string]string{"calc.sh": "# Sums.\n" + rightAdd + "\n"}}, agenttest.Step{Say: "Done now."})
			root := t.TempDir()
			shell := func(script string) string {
				t.Helper()
				cmd := exec.CommandContext(t.Context(), "sh", "-ec", script, "sh", name, rightAdd, testAdd)
				cmd.Dir, cmd.Env = root, a.Env
				out, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("%v\n%s", err, out)
				}
				return string(out)
			}
			// Nothing is committed, so only the record of the start can tell the user's old.sh from the agent's work.
			shell(`git init -q; mkdir .goals; echo "$2" >calc.sh; echo "$3" >test.sh; echo 'eval "$1"' >old.sh
				echo '{files: ["*.sh"], criteria: [{id: tests, run: sh test.sh}, {id: safe, forbid: eval}]}' >.goals/calc.yaml
				goal-lsp trust; goal-lsp hook install "$1" --user`)

			if out, err := a.Alone(t.Context(), root, "Document add.").CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}

			if requests := a.Requests(); len(requests) != 4 || !strings.Contains(requests[2], "2 and 3 gave -1") || strings.Contains(requests[3], "old.sh:1") {
				t.Errorf("of %d requests, the third must hold the agent's failure, and none the user's", len(requests))
			}
			if calc, _ := os.ReadFile(filepath.Join(root, "calc.sh")); !strings.Contains(string(calc), rightAdd) {
				t.Errorf("the agent stopped on %q", calc)
			}
			var history []struct{ Outcome string }
			if err := json.Unmarshal([]byte(shell("goal-lsp history --json")), &history); err != nil ||
				!slices.Equal(history, []struct{ Outcome string }{{"met"}, {"blocked"}}) {
				t.Errorf("the history is %v (%v)", history, err)
			}
		})
	}
}
