package lsp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"goal-lsp/agent"
	"goal-lsp/internal/editortest"
	"goal-lsp/internal/workspace"
)

func TestAReloadKeepsTheRun(t *testing.T) {
	t.Parallel()
	b, held := newProject(t).halfway(editortest.Options{})
	b.Close()
	b = b.editor.open("calc.sh")
	b.status()
	held.release()
	b.editor.finished(agent.Achieved, true)
	equal(t, "the buffer", b.Text(), fixed)
}

func TestACloseOrARenameIsNamedAndCanBeResumed(t *testing.T) {
	t.Parallel()
	for cause, name := range map[string]string{"the file was closed": "calc.sh", "the file was renamed to sums.sh": "sums.sh"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			b, held := p.halfway(editortest.Options{Plugin: true})
			b.Close()
			if name != "calc.sh" {
				must(t, os.Rename(filepath.Join(p.root, "calc.sh"), filepath.Join(p.root, name)))
				b.editor.Notify("workspace/didRenameFiles", fields{"files": []fields{{"oldUri": b.URI, "newUri": b.editor.URI(name)}}})
			}
			end := b.editor.finished(agent.Cancelled, false)
			contains(t, end.Message+" "+strings.Join(end.Next, " "), "Stopped: "+cause, "resume")
			held.release()
			again := b.editor.open(name)
			b.do("goal.resume", nil)
			b.editor.finished(agent.Achieved, true)
			equal(t, "the buffer", again.Text(), fixed)
		})
	}
}

// mended runs the usual project to its end, by way of half.
func mended(t *testing.T) buffer {
	b, held := newProject(t).halfway(editortest.Options{})
	held.release()
	b.editor.finished(agent.Achieved, true)
	return b
}

func TestApplyingAnEarlierIterationKeepsOnlyTheUsersEdits(t *testing.T) {
	t.Parallel()
	b := mended(t)
	b.replace("Arithmetic", "Mine")
	for _, c := range []struct {
		iteration    int
		text, status string
	}{{1, half, "active"}, {2, fixed, "done"}} {
		b.do("goal.apply", fields{"run": 1, "iteration": c.iteration})
		b.editor.delivered(true)
		equal(t, "the buffer and the status", []string{b.Text(), b.status().Objectives[0].Status}, []string{strings.Replace(c.text, "Arithmetic", "Mine", 1), c.status})
	}
}

func TestAnUndoneFixIsReadyToRunAgain(t *testing.T) {
	t.Parallel()
	b := mended(t)
	b.replace(fixed, broken)
	b.expectDiagnostics("3 personal/tests: add is wrong", "7 personal/tests")
	now := b.status()
	equal(t, "the state", []any{now.Objectives[0].Status, now.CanRun, now.Tally}, []any{"active", true, "not met"})
	b.replace(broken, fixed)
	equal(t, "after a redo", b.status().Objectives[0].Status, "done")
	b.replace("Arithmetic", "Sums")
	b.replace("$1 + $2", "$1 - $2")
	equal(t, "the tally of a text that no run has seen", b.status().Tally, "the fix was undone")
}

func TestAResultLandsAtAPauseInTheTyping(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	// Each check of a mended text takes a keystroke from the pipe, until the user has typed them all.
	pipe := filepath.Join(t.TempDir(), "keys")
	p.write("test.sh", "grep -q '^#!.*typed' calc.sh || ! grep -q '^#!' calc.sh || ! grep -q '\\* 2' calc.sh || { : >'"+pipe+"'; cat '"+pipe+"'; }\n"+script)
	mkfifo(t, pipe)
	b, held := p.halfway(editortest.Options{Settings: fields{"checks": fields{"confine": false}}})
	b.replace("#", "#!")
	b.status()
	held.release()
	for _, keys := range []string{"a", "b", "c", "d", "typed"} {
		_, err := os.ReadFile(pipe)
		must(t, err)
		b.replace("#!", "#!"+keys)
		b.status()
		must(t, os.WriteFile(pipe, nil, 0))
	}
	b.editor.finished(agent.Achieved, true)
	equal(t, "the buffer", b.Text(), "#!typeddcba"+fixed[1:])
}

func TestMakingTheTestsPassHoldsToTheSelection(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("m.py", "a = 1\nb = 2\nc = 3\n")
	p.write("test_m.py", "import unittest\nclass T(unittest.TestCase): pass\n")
	b := p.open("m.py")
	lenses, err := b.Lenses()
	must(t, err)
	contains(t, lenses[0].Title, "Goal: Make the tests pass (")
	b.choose("Make the tests pass", editortest.Range{Start: editortest.Position{Line: 1}, End: editortest.Position{Line: 3}})
	now := b.status()
	equal(t, "the objective", []any{now.Objectives[0].Title, now.Objectives[0].Spec["lines"]}, []any{"Make the tests pass", map[string]any{"start": 2.0, "end": 3.0}})
}

func TestSharingChecksAsYouTypeAndKeepsTheVerdicts(t *testing.T) {
	t.Parallel()
	b := mended(t)
	plan := func(argument fields) fields {
		argument["dry_run"] = true
		return ask[fields](b, "goal.share", argument)
	}
	contains(t, plan(fields{"name": "../calc"})["name_error"].(string), "cannot name")
	contains(t, plan(fields{"name": "calc", "files": "*.go"})["files_error"].(string), "no file matches")
	equal(t, "the suggestions", len(plan(fields{})["suggestions"].([]any)), 2)
	shared := ask[fields](b, "goal.share", fields{"name": "calc.yaml", "files": "*.sh"})
	equal(t, "the answer", []any{shared["path"], shared["count"]}, []any{".goals/calc.yaml", 2.0})
	now := b.status()
	equal(t, "the objective and its verdicts", []string{now.Objectives[0].Name, now.Tally}, []string{"calc", "met"})
}

func TestOneApprovalCoversTheRepository(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for name, files := range map[string]string{"a": "calc.sh", "b": "'*.go'", "c": "'*.md'"} {
		p.write(".goals/"+name+".yaml", "files: "+files+"\ncriteria: [{run: echo "+name+"}]\n")
	}
	b := p.open("calc.sh")
	contains(t, refused(t, b.Command("goal.run", nil, nil), requestFailed, "not approved"), `"objective":"c"`, `"repository":"`+filepath.Base(p.root))
	b.choose("Approve `echo a`, `echo b`, `echo c` for a, b, c in "+filepath.Base(p.root), top)
	equal(t, "what still awaits approval", len(ask[struct{ Commands []any }](b, "goal.approvals", nil).Commands), 0)
}

func TestAnObjectiveThatIsMetByAnyLeavesNoMark(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".goals/g.yaml", "description: It names its licence.\nfiles: calc.sh\nmet_when: any\ncriteria: [{match: MIT}, {match: BSD}]\n")
	b := p.open("calc.sh")
	b.expectDiagnostics("1 g/c1: no match for `MIT`. It names its licence.", "1 g/c2")
	b.replace("Arithmetic", "MIT")
	b.expectDiagnostics()
	equal(t, "the tally", b.status().Tally, "met")
	b.do("goal.evaluate", nil)
	equal(t, "the check's message", next[fields](b.editor, "goal/evaluated")["message"], any("met"))
}

func TestWhatIsWrongWithAnObjectiveIsMarkedInItsFile(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".goals/twin.yaml", "criteria: [{forbid: zzz}]\n")
	p.write(".goals/twin.yml", "criteria: [{forbid: zzz}]\n")
	p.write(".goals/shape.yaml", "files:\n- calc.sh\n- 'src/*.sh'\ncriteria:\n- schema: none.json\n- forbid: \"\\bx\"\n")
	p.write(".goals/other.json", `{"criteria": [{"forbid": "x"}]}`)
	b := p.open("calc.sh")
	e := b.editor
	e.expectDiagnostics(e.URI(".goals/twin.yml"), "1 objective-file: twin.yaml defines")
	e.expectDiagnostics(e.URI(".goals/shape.yaml"), "5 objective-file: the schema none.json", `3 objective-file: "src/*.sh" matches no file`, "6 objective-file")
	e.open(".goals/other.json").expectDiagnostics("1 objective-file")
	b.expectDiagnostics()
	contains(t, b.status().Summary, ".goals/twin.yml is broken at line 1")
	b.choose("Open .goals/twin.yml", top)
	contains(t, next[struct{ URI string }](e, "window/showDocument").URI, "twin.yml")
}

func TestAnotherObjectivesRunKeepsTheOfferAndTheNotes(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".goals/g.yaml", "files: calc.sh\ncriteria: [{match: add}]\n")
	b, held := p.halfway(editortest.Options{})
	b.do("goal.note", fields{"text": "Keep it small"})
	b.do("goal.stop", nil)
	held.release()
	b.editor.finished(agent.Cancelled, false)
	b.do("goal.run", fields{"pursue": "g"})
	b.editor.finished(agent.Achieved, false)
	if now := b.status(); now.Offer == nil || len(now.Notes) != 1 {
		t.Errorf("got %+v", now)
	}
}

func TestSharingKeepsNoVerdictOfAnEarlierObjective(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	b, held := p.halfway(editortest.Options{})
	held.release()
	b.editor.finished(agent.Achieved, true)
	// The command line changes the objective, and the editor shares it before a poll has seen that.
	shell, file := p.runner(), workspace.File{Root: workspace.Root(p.root, ""), Path: "calc.sh"}
	status, err := shell.Status(file, fixed)
	must(t, err)
	changed := status.Personal().Spec
	changed.Criteria[0].Text = "false"
	must(t, shell.Set(file, fixed, changed))
	ask[any](b, "goal.share", fields{"name": "calc"})
	equal(t, "the tally", b.status().Tally, "not checked yet")
}
