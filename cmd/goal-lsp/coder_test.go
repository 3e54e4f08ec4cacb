package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"goal-lsp/internal/agenttest"
)

// TestAnyCommandAsTheGenerator runs scripts whose agents are shell scripts. `agent NAME` moves one out of the project
// and chooses it, in place of the model. It may write to $HOME/.agent, as to its login.
func TestAnyCommandAsTheGenerator(t *testing.T) {
	t.Parallel()
	all := maps.Clone(commands)
	all["agent"] = func(ts *testscript.TestScript, _ bool, args []string) {
		home := ts.Getenv("HOME")
		ts.Check(os.MkdirAll(filepath.Join(home, ".agent"), 0o700))
		ts.Check(os.Rename(ts.MkAbs(args[0]), filepath.Join(home, "agent.sh")))
		ts.Setenv("AGENT", "--agent-command=sh "+filepath.Join(home, "agent.sh"))
	}
	testscript.Run(t, testscript.Params{Dir: "testdata/agent/command", Cmds: all, RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
		err := setUp(env)
		env.Setenv("MODEL_URL", env.Getenv("OPENAI_BASE_URL"))
		unsetModels(env)
		return err
	}})
}

type coderKey struct{}

// TestRealAgentsAsTheGenerator runs each script with each real agent. `steps FILE` scripts its model, and `asked` puts
// that model's requests on stdout.
func TestRealAgentsAsTheGenerator(t *testing.T) {
	t.Parallel()
	all := maps.Clone(commands)
	all["steps"] = func(ts *testscript.TestScript, _ bool, args []string) {
		var steps []agenttest.Step
		ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &steps))
		ts.Check(os.Remove(ts.MkAbs(args[0])))
		ts.Value(coderKey{}).(*agenttest.Agent).Script(steps...)
	}
	all["asked"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		fmt.Fprintln(ts.Stdout(), strings.Join(ts.Value(coderKey{}).(*agenttest.Agent).Requests(), "\n"))
	}
	for _, name := range agenttest.Names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir: "testdata/agent/preset", Cmds: all, RequireExplicitExec: true,
				Condition: func(agent string) (bool, error) { return agent == name, nil },
				Setup:     func(env *testscript.Env) error { return setUpAgent(env, name) },
			})
		})
	}
}

func setUpAgent(env *testscript.Env, name string) error {
	if err := setUp(env); err != nil {
		return err
	}
	unsetModels(env)
	coder, err := agenttest.New(name, env.Getenv("HOME"))
	if err != nil {
		return err
	}
	env.Defer(coder.Close)
	env.Values[coderKey{}], env.Vars = coder, append(append(env.Vars, coder.Env...), "GOAL_AGENT="+name)
	return nil
}

func unsetModels(env *testscript.Env) {
	for _, name := range []string{"OPENAI_BASE_URL", "GOAL_MODEL", "GOAL_REVIEW_MODEL", "GOAL_JUDGE_MODEL"} {
		env.Setenv(name, "")
	}
}
