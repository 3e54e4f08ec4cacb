package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"

	"goal-lsp/bench/internal/humaneval"
	"goal-lsp/internal/modeltest"
)

// tries is as many as Aider makes, which has no setting for it: one, and three reflections.
const tries = 4

// An agent is a program that mends a file until its tests pass.
type agent struct {
	name    string
	command func(dir string, task humaneval.Layout, model *modeltest.Server) *exec.Cmd
}

// agents returns goal-lsp, then its peers, each set up to do no more than the task needs.
func (l *lab) agents() ([]agent, error) {
	// Aider downloads a price list for any model that it has no description of.
	const aiderModel = "openai/" + modeltest.Model
	metadata := l.path("aider-models.json")
	described := fmt.Appendf(nil, `{%q: {"litellm_provider": "openai", "mode": "chat", "max_input_tokens": 128000}}`, aiderModel)

	return []agent{
		{"goal-lsp", func(dir string, task humaneval.Layout, model *modeltest.Server) *exec.Cmd {
			return l.goal(dir, model, "run", task.Source, "--check", task.Command, "--iterations", strconv.Itoa(tries), "--write")
		}},
		{"Aider", func(dir string, task humaneval.Layout, model *modeltest.Server) *exec.Cmd {
			cmd := l.command(dir, l.peer("aider/bin/aider"), task.Source, "--read", task.Test,
				"--message", "Make the tests pass.", "--test-cmd", task.Command, "--auto-test", "--yes-always",
				"--edit-format", "whole", "--no-git", "--no-auto-commits", "--map-tokens", "0", "--no-auto-lint",
				"--no-pretty", "--no-stream", "--no-fancy-input", "--no-suggest-shell-commands", "--no-detect-urls",
				"--no-check-update", "--no-show-release-notes", "--no-show-model-warnings", "--no-analytics",
				"--model", aiderModel, "--model-metadata-file", metadata)
			cmd.Env = append(cmd.Env, "OPENAI_API_BASE="+model.URL, "OPENAI_API_KEY=none", "LITELLM_LOCAL_MODEL_COST_MAP=True")
			return cmd
		}},
		{"micro-agent", func(dir string, task humaneval.Layout, model *modeltest.Server) *exec.Cmd {
			cmd := l.command(dir, l.peer("micro-agent/node_modules/.bin/micro-agent"), task.Source,
				"--test-file", task.Test, "--test", task.Command, "--max-runs", strconv.Itoa(tries))
			cmd.Env = append(cmd.Env, "OPENAI_API_ENDPOINT="+model.URL, "OPENAI_KEY=none", "MODEL="+modeltest.Model)
			return cmd
		}},
	}, os.WriteFile(metadata, described, 0o600)
}

// wholeFile is a reply that all the agents can read.
func wholeFile(name, content string) modeltest.Response {
	return modeltest.Response{Text: name + "\n```python\n" + content + "```\n"}
}
