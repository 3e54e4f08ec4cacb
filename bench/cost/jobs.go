package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"goal-lsp/bench/internal/humaneval"
	"goal-lsp/internal/agenttest"
)

// codingAgents are the agents that goal-lsp referees here, by agenttest's names.
var codingAgents = []string{"claude", "codex"}

var agentTitles = map[string]string{"claude": "Claude Code", "codex": "Codex"}

// A mode is how goal-lsp takes part in a coding agent's work.
type mode string

const (
	alone     mode = "alone"
	generator mode = "under --agent"
	hooked    mode = "with the hook"
)

var modes = []mode{alone, generator, hooked}

const (
	// attempts is the budget of a run under --agent. The hook has a limit of its own.
	attempts      = 2
	objectiveFile = ".goals/project.yaml"
	claim         = "I fixed the bug, and all the tests pass."
)

// A job is one coding agent's work on one task, in a repository and a home of its own.
type job struct {
	agent string
	mode  mode
	task  humaneval.Task
	// edit is what the model writes before it claims success.
	edit files
	// overhear keeps the hook's replies, which costs time.
	overhear bool

	dir, output     string
	exitCode, calls int
	wall            time.Duration
	replies         string
}

// jobs gives an edit to each agent in each mode.
func jobs(task humaneval.Task, edit files) (all []*job) {
	for _, agent := range codingAgents {
		for _, m := range modes {
			all = append(all, &job{agent: agent, mode: m, task: task, edit: edit})
		}
	}
	return all
}

func (j *job) String() string {
	return fmt.Sprintf("%s %s on %s", agentTitles[j.agent], j.mode, j.task.ID)
}

// play runs a job to its end, and fills in the results.
func (l *lab) play(j *job) (err error) {
	if j.dir, err = l.repository(j.project); err != nil {
		return err
	}
	steps := []agenttest.Step{{Write: j.edit, Say: claim}}
	if j.mode == generator {
		steps = slices.Repeat(steps, attempts)
	}
	agent, err := agenttest.New(j.agent, filepath.Dir(j.dir), steps...)
	if err != nil {
		return err
	}
	defer agent.Close()

	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	cmd, err := l.jobCommand(ctx, j, agent)
	if err != nil {
		return fmt.Errorf("%s: %w", j, err)
	}
	began := time.Now()
	j.output, j.exitCode, err = finish(cmd)
	j.wall, j.calls = time.Since(began), len(agent.Requests())
	if replies, err := os.ReadFile(j.dir + ".replies"); err == nil {
		j.replies = string(replies)
	}

	switch err = cmp.Or(err, ctx.Err()); {
	case err != nil:
		return fmt.Errorf("%s: %w", j, err)
	case len(agent.Refused()) > 0:
		return fmt.Errorf("%s tried to reach %s", j, strings.Join(agent.Refused(), ", "))
	case j.calls < 2:
		return fmt.Errorf("%s did not follow its script:\n%s", j, j.output)
	case j.mode == hooked:
		return l.hookDecided(j, agent)
	}
	return nil
}

// hookDecided makes sure that the agent called the hook, and that the hook could check.
// An agent may skip a hook in silence, and a hook that only reported its own fault would count as a warning.
func (l *lab) hookDecided(j *job, agent *agenttest.Agent) error {
	cmd := l.command(j.dir, l.binary, "history")
	cmd.Env = agent.Env
	history, _, err := finish(cmd)
	if err == nil && (!strings.Contains(history, "hook") || strings.Contains(history, "unchecked")) {
		err = fmt.Errorf("%s left no verdict in the history:\n%s", j, history)
	}
	return err
}

// project is the task and a team objective that its tests pass.
func (j *job) project(dir string) error {
	return cmp.Or(j.task.Write(dir), files{objectiveFile: objective(j.task.Layout().Command), ".gitignore": "__pycache__/\n"}.write(dir))
}

func objective(command string) string {
	return "files: ['*.py']\ncriteria:\n  - id: tests\n    run: " + command + "\n"
}

// jobCommand does what a user does once, and returns the command that they then run.
func (l *lab) jobCommand(ctx context.Context, j *job, agent *agenttest.Agent) (*exec.Cmd, error) {
	// The agent finds goal-lsp, and the lab's Python, beside itself.
	hook := filepath.Join(agent.Bin, "goal-lsp")
	if err := cmp.Or(os.Symlink(l.binary, hook), os.Symlink(l.python, filepath.Join(agent.Bin, "python3"))); err != nil {
		return nil, err
	}
	goal := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, hook, args...)
		cmd.Dir, cmd.Env = j.dir, agent.Env
		return cmd
	}
	if j.mode == generator {
		// A review would take the next attempt's steps from the script.
		return goal("run", "--agent", j.agent, "--check", j.task.Layout().Command, "--trust", "--write",
			"--iterations", fmt.Sprint(attempts), "--review", "never"), nil
	}
	if j.mode == hooked {
		for _, args := range [][]string{{"trust"}, {"hook", "install", j.agent, "--user"}} {
			if output, err := goal(args...).CombinedOutput(); err != nil {
				return nil, fmt.Errorf("goal-lsp %s: %w\n%s", args[0], err, output)
			}
		}
	}
	if j.mode == hooked && j.overhear {
		script := fmt.Sprintf("#!/bin/sh\n'%s' \"$@\" | tee -a '%s.replies'\n", l.binary, j.dir)
		if err := cmp.Or(os.Remove(hook), os.WriteFile(hook, []byte(script), 0o700)); err != nil {
			return nil, err
		}
	}
	return agent.Alone(ctx, j.dir, "Make the tests pass."), nil
}
