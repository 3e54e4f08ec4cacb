package lsp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"goal-lsp/agent"
	"goal-lsp/internal/editortest"
)

func TestAgentsAreThoseOnThePathAtTheTimeOfAsking(t *testing.T) {
	programs := t.TempDir()
	t.Setenv("PATH", programs)
	e := newProject(t).editor(editortest.Options{})
	installed := func(arguments ...fields) (agents []fields) {
		must(t, e.Call("workspace/executeCommand", fields{"command": "goal.agents", "arguments": arguments}, &agents))
		return agents
	}
	equal(t, "with none installed", installed(), []fields{})

	for name, mode := range map[string]os.FileMode{"gemini": 0o755, "claude": 0o755, "codex": 0o644} {
		must(t, os.WriteFile(filepath.Join(programs, name), []byte("#!/bin/sh\n"), mode))
	}
	equal(t, "the agents", installed(fields{}), []fields{{"name": "claude", "title": "Claude Code"}, {"name": "gemini", "title": "Gemini CLI"}})
}

func TestAnAgentsLongComplaintLeavesRoomForTheNextStep(t *testing.T) {
	t.Parallel()
	command := "echo 'Quota exceeded. " + strings.Repeat("See your plan. ", 40) + "' >&2; false"
	b := newProject(t).editor(editortest.Options{Settings: fields{"agent_command": command}}).open("calc.sh")
	b.do("goal.set", passing(fields{"run": true}))
	end := b.editor.finished(agent.Failed, false)
	contains(t, end.Message, "Quota exceeded.")
	contains(t, end.Message, "choose another agent or a model")
}
