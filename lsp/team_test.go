package lsp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"goal-lsp/agent"
	"goal-lsp/internal/editortest"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/workspace"
)

const teamTests = "files: calc.sh\ncriteria:\n  - id: tests\n    run: " + check + "\n"

func TestTeamCommandsRunOnlyOnceTrusted(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".goals/calc.yaml", teamTests+"on_save: true\n")
	p.model.writes(fixed)
	b := p.open("calc.sh")
	b.expectDiagnostics("1 calc: Not checked on save until you approve `" + check)
	must(t, b.Save())
	for _, command := range []string{"goal.run", "goal.evaluate"} {
		contains(t, refused(t, b.Command(command, nil, nil), requestFailed, check), `"unapproved"`, "sh test.sh")
	}
	equal(t, "evaluations and runs", len(b.editor.Messages("goal/evaluated"))+len(b.history()), 0)

	b.choose("Approve `"+check+"` for calc in ", top)
	b.expectDiagnostics()
	must(t, b.Save())
	b.expectDiagnostics("3 calc/tests", "7 calc/tests")
	equal(t, "model calls", len(p.model.Requests()), 0)
	b.choose("Fix with model: calc", editortest.Line(3))
	b.editor.finished(agent.Achieved, true)

	p.write(".goals/calc.yaml", strings.Replace(teamTests, "sh test.sh", "sh -e test.sh", 1))
	refused(t, b.Command("goal.run", nil, nil), requestFailed, "sh -e test.sh")
	b.do("goal.trust", nil)
	equal(t, "unapproved", len(b.status().Unapproved), 0)
}

func TestTheTrustActionApprovesOnlyWhatItShowed(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".goals/calc.yaml", teamTests)
	b := p.open("calc.sh")
	actions, err := b.Actions(top)
	must(t, err)
	p.write(".goals/calc.yaml", "criteria: [{run: echo changed}]\n")
	must(t, b.editor.Execute(actions[0].Command, nil))
	equal(t, "unapproved", b.status().Unapproved, []runner.Command{{Dir: ".", Text: "echo changed"}})
}

func TestMergingAnOfferRunsNoCommandThatIsNoLongerTrusted(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".goals/calc.yaml", teamTests)
	p.model.writes(fixed)
	b := p.editor(editortest.Options{Settings: fields{"apply": "never"}}).open("calc.sh")
	b.do("goal.trust", nil)
	b.do("goal.run", nil)
	b.editor.finished(agent.Achieved, false)
	must(t, p.runner().Revoke(workspace.Root(p.root, "")))

	b.replace("Arithmetic", "Sums")
	b.do("goal.apply", nil)
	contains(t, b.editor.delivered(false).Message, "not approved")
	b.do("goal.trust", nil)
	b.do("goal.apply", nil)
	b.editor.delivered(true)
}

func TestPatternsFollowTheTypingAndTheObjectiveFile(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	b := p.open("calc.sh")
	equal(t, "objectives", len(b.status().Objectives), 0)
	p.write(".goals/style.yaml", "criteria: [{id: todo, forbid: TODO}, {id: header, match: '^#!'}]\n")
	b.expectDiagnostics("1 style/header")

	b.replace("", "#!/bin/sh\n")
	b.replace("double", "# 🎉 TODO\ndouble")
	b.expectDiagnostics("7 style/todo")
	b.replace("add", "# TODO\nadd")
	b.expectDiagnostics("3 style/todo", "8 style/todo")
	b.replace("TODO", "Adds.")
	b.expectDiagnostics("8 style/todo")

	p.write(".goals/style.yaml", "\ufeffcriteria:\r\n  - {id: minus, forbid: ' - '}")
	b.expectDiagnostics("5 style/minus")
	must(t, os.Remove(filepath.Join(p.root, ".goals/style.yaml")))
	b.expectDiagnostics()
	equal(t, "model calls", len(p.model.Requests()), 0)
}

func TestMistakesInObjectiveFilesAreDiagnostics(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".goals/style.yaml", "objective: Tidy\ncriteria:\n  - {judge: 🎉, requierd: false}\n")
	b := p.open("calc.sh")
	e, uri := b.editor, b.editor.URI(".goals/style.yaml")
	e.expectDiagnostics(uri, "3 objective-file")
	mistake := e.Diagnostics(uri)[0]
	contains(t, mistake.Message, `"required"`)
	equal(t, "severity and column", []int{mistake.Severity, mistake.Range.Start.Character}, []int{1, 16})
	refused(t, b.Command("goal.run", nil, nil), requestFailed, "style.yaml:3")

	goals := e.open(".goals/style.yaml")
	goals.replace("requierd", "required")
	goals.expectDiagnostics()
	goals.Close()
	e.expectDiagnostics(uri, "3 objective-file")
	p.write(".goals/style.yaml", "objective: Tidy\n")
	e.expectDiagnostics(uri)
}
