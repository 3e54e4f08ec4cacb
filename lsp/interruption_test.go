package lsp_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"goal-lsp/agent"
	"goal-lsp/internal/editortest"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/workspace"
)

// departures are the ways in which a user leaves a run behind.
var departures = map[string]func(buffer){
	"close":   func(b buffer) { b.Close(); b.editor.finished(agent.Cancelled, false); b.expectDiagnostics() },
	"quit":    func(b buffer) { must(b.t, b.editor.Quit()) },
	"hang up": func(b buffer) { must(b.t, b.editor.HangUp()) },
}

func TestLeavingDropsTheRequestAndKeepsTheBest(t *testing.T) {
	t.Parallel()
	for name, leave := range departures {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			b, held := p.halfway(editortest.Options{})
			leave(b)
			held.awaitHangUp()
			equal(t, "edits", len(b.editor.Messages("workspace/applyEdit")), 0)
			p.expectToResume(agent.Cancelled, held)
		})
	}
}

// expectToResume requires that a new server finds the run of [project.halfway] ended, and can finish its work.
func (p *project) expectToResume(outcome agent.Outcome, held *reply) {
	p.t.Helper()
	b := p.open("calc.sh")
	now := b.status()
	equal(p.t, "outcome, status, offer and file", []any{now.LastRun.Outcome, now.Objectives[0].Status, now.Offer.Iteration, b.Text()}, []any{outcome, "paused", 1, broken})
	held.release()
	b.choose("Resume", top)
	b.editor.finished(agent.Achieved, true)
	equal(p.t, "the buffer", b.Text(), fixed)
}

func TestLeavingEndsTheCheckAndItsChildren(t *testing.T) {
	t.Parallel()
	for name, leave := range departures {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// A named pipe opens once the check has it, and ends once every process that inherited it is gone.
			pipe := filepath.Join(t.TempDir(), "alive")
			mkfifo(t, pipe)
			started, ended := make(chan struct{}), make(chan struct{})
			go func() {
				if alive, err := os.Open(pipe); err == nil {
					defer alive.Close()
					_, _ = alive.Read(make([]byte, 1))
					close(started)
					_, _ = io.Copy(io.Discard, alive)
					close(ended)
				}
			}()
			b := newProject(t).open("calc.sh")
			b.do("goal.set", fields{"criteria": []fields{{"run": "true; { sleep 300 & echo; wait; } >'" + pipe + "'"}}, "run": true})
			receive(t, "the check to start", started)
			leave(b)
			receive(t, "the check's processes to end", ended)
		})
	}
}

func testSignal(t *testing.T, binary string, signal os.Signal) {
	p := newProject(t)
	p.model.writes(half)
	held := p.model.holds(fixed)
	server := exec.CommandContext(t.Context(), binary, "serve", "--stdio")
	server.Env = p.environment()
	spawned, err := editortest.Spawn(server, editortest.Options{Root: p.root})
	must(t, err)
	_, err = spawned.Initialize()
	must(t, err)
	editor{spawned, t}.open("calc.sh").do("goal.set", passing(fields{"run": true}))
	held.awaitRequest()

	must(t, server.Process.Signal(signal))
	held.awaitHangUp()
	outcome := agent.Interrupted
	if err := spawned.Wait(); signal != os.Kill {
		must(t, err)
		outcome = agent.Cancelled
	}
	p.expectToResume(outcome, held)
}

func TestARenameStopsTheRunAndTakesEverythingAlong(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	b, held := p.halfway(editortest.Options{})
	e := b.editor
	must(t, os.Rename(filepath.Join(p.root, "calc.sh"), filepath.Join(p.root, "sums.sh")))
	e.Notify("workspace/didRenameFiles", fields{"files": []fields{{"oldUri": b.URI, "newUri": e.URI("sums.sh")}}})
	held.awaitHangUp()
	e.finished(agent.Cancelled, false)
	b.Close()
	b.expectDiagnostics()

	renamed := e.open("sums.sh")
	equal(t, "the history's file", renamed.history()[0].File, "sums.sh")
	equal(t, "objectives under the old name", len(b.status().Objectives), 0)
	held.release()
	renamed.choose("Resume", top)
	e.finished(agent.Achieved, true)
	equal(t, "the buffer", renamed.Text(), fixed)
}

func TestTwoEditorsAndTheCommandLineShareAProject(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	first, held := p.halfway(editortest.Options{})
	second, shell := p.open("calc.sh"), p.runner()
	file, err := workspace.Locate(filepath.Join(p.root, "calc.sh"), p.root)
	must(t, err)

	refused(t, second.Command("goal.run", nil, nil), requestFailed, "held by run 1")
	_, err = shell.Start(t.Context(), runner.Request{File: file, Text: broken})
	if err == nil {
		t.Fatal("a second run started")
	}
	contains(t, err.Error(), "held by run 1")
	equal(t, "the runs", len(second.history()), 1)

	other := second.editor.open("test.sh")
	other.do("goal.set", fields{"criteria": []fields{{"run": "sh -n test.sh"}}, "run": true})
	second.editor.finished(agent.Achieved, false)

	must(t, shell.Note(file, "From the shell."))
	second.choose("Stop the run", top)
	held.awaitHangUp()
	first.editor.finished(agent.Cancelled, false)
	held.release()
	second.choose("Resume", top)
	second.editor.finished(agent.Achieved, true)
	contains(t, p.model.prompts()[2], "From the shell.")
	equal(t, "the buffers", []string{first.Text(), second.Text()}, []string{broken, fixed})

	must(t, shell.Clear(t.Context(), file))
	first.expectDiagnostics()
}
