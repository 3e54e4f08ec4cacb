package lsp_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"goal-lsp/internal/editortest"
	"goal-lsp/internal/survey"
)

const noTodo = "files: '*.txt'\ncriteria: [{id: todo, forbid: TODO}]\n"

// A standing is the answer to goal.workspaceStatus.
type standing struct {
	Root, Summary string
	Objectives    []struct {
		Name, URI, Summary string
		Findings, More     int
		CanFix             bool `json:"can_fix"`
		Files              []unmetFile
	}
	Batch     *struct{ Total int }
	Live      []struct{ File, URI string }
	Offer     *struct{ Run, Files int }
	LastBatch *struct {
		Summary string
		Left    []struct{ Files []struct{ File string } }
	} `json:"last_batch"`
}

type unmetFile struct {
	File           string
	Line, Findings int
	Stale          bool
}

// whole executes a command on the root.
func (e editor) whole(command string, argument fields, answer any) error {
	if argument == nil {
		argument = fields{}
	}
	argument["uri"] = e.URI(".")
	return e.Execute(editortest.Command{Command: command, Arguments: []fields{argument}}, answer)
}

func (e editor) standing() (answer standing) {
	e.t.Helper()
	must(e.t, e.whole("goal.workspaceStatus", nil, &answer))
	return answer
}

type checkEnd struct {
	Summary, Message, Error string
	Files, Unmet            int
	Stopped                 bool
	Findings                []struct {
		File string
		Line int
	}
}

func (e editor) checkAll() checkEnd {
	e.t.Helper()
	must(e.t, e.whole("goal.checkWorkspace", nil, nil))
	return next[checkEnd](e, "goal/workspaceChecked")
}

func (e editor) expectMarks(file string, want ...string) {
	e.t.Helper()
	e.expectDiagnostics(e.URI(file), want...)
}

// reportWrites is the editor's file watcher, which spares a test the wait for the server's own look.
func (e editor) reportWrites() {
	e.Notify("workspace/didChangeWatchedFiles", fields{"changes": []fields{}})
}

func (p *project) git(args ...string) {
	p.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir = p.root
	if output, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("git %v: %v: %s", args, err, output)
	}
}

func TestMarksFollowTheDiskAndTheObjective(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".goals/tidy.yaml", noTodo)
	p.write("a.txt", "one\nTODO\n")
	p.write("notes é/b.txt", "\ufeffTODO\r\nFIXME\r\nTODO")
	p.write(".gitignore", "ignored.txt\n")
	p.write("ignored.txt", "TODO\n")
	p.git("init", "-q")
	p.git("add", ".")
	p.git("commit", "-qm", "First")
	e := p.editor(editortest.Options{})
	e.expectMarks("a.txt", "2 tidy/todo")
	e.expectMarks("notes é/b.txt", "1 tidy/todo", "3 tidy/todo")
	must(t, e.Next("goal/workspaceChanged", nil))
	now := e.standing()
	equal(t, "root and summary", []string{now.Root, now.Summary}, []string{e.URI("."), "3 findings in 2 files"})
	equal(t, "files", now.Objectives[0].Files, []unmetFile{{"a.txt", 2, 1, false}, {"notes é/b.txt", 1, 2, false}})

	must(t, os.Rename(filepath.Join(p.root, "a.txt"), filepath.Join(p.root, "c.txt")))
	p.write("notes é/b.txt", "FIXME\n")
	e.reportWrites()
	e.expectMarks("c.txt", "2 tidy/todo")
	e.expectMarks("a.txt")
	e.expectMarks("notes é/b.txt")

	p.git("checkout", "-q", ".")
	e.expectMarks("a.txt", "2 tidy/todo")
	p.write(".goals/tidy.yaml", strings.Replace(noTodo, "TODO", "FIXME", 1))
	e.reportWrites()
	e.expectMarks("notes é/b.txt", "2 tidy/todo")
	e.expectMarks("a.txt")

	p.write(".goals/tidy.yaml", "criteria: [{forbd: x}]\n")
	e.reportWrites()
	e.expectMarks(".goals/tidy.yaml", "1 objective-file")
	e.expectMarks("notes é/b.txt")
	contains(t, e.standing().Summary, "tidy.yaml is broken")
	refused(t, e.whole("goal.checkWorkspace", nil, nil), requestFailed, "tidy.yaml:1")
	equal(t, "marks on an ignored file", len(e.Diagnostics(e.URI("ignored.txt"))), 0)
}

func TestMarksFollowABufferUntilItIsClosed(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".goals/tidy.yaml", noTodo)
	p.write("a.txt", "one\nTODO\n")
	e := p.editor(editortest.Options{})
	e.expectMarks("a.txt", "2 tidy/todo")
	b := e.open("a.txt")
	b.replace("one", "TODO")
	b.expectDiagnostics("1 tidy/todo", "2 tidy/todo")
	b.replace("TODO\nTODO", "done")
	b.expectDiagnostics()
	now := e.standing()
	equal(t, "the summary, and whether there is work", []any{now.Summary, now.Objectives[0].CanFix}, []any{"met", false})
	b.Close()
	e.expectMarks("a.txt", "2 tidy/todo")
}

func TestNearerObjectivesAndSchemasDecideTheMarks(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".goals/tidy.yaml", noTodo)
	p.write("sub/.goals/tidy.yaml", "files: data.json\ncriteria: [{id: shape, schema: shape.json}]\n")
	p.write("sub/shape.json", `{"type": "array"}`)
	p.write("sub/data.json", "{}\n")
	p.write("sub/a.txt", "TODO\n")
	e := p.editor(editortest.Options{})
	e.expectMarks("sub/data.json", "1 tidy/shape")
	equal(t, "the summary", e.standing().Summary, "1 finding in 1 file")
	p.write("sub/shape.json", `{"type": "object"}`)
	e.reportWrites()
	e.expectMarks("sub/data.json")
}

func TestAnExcludedFileCountsAsItDoesInCheck(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".goals/tidy.yaml", noTodo)
	p.write("data/a.txt", "TODO\n")
	e := p.editor(editortest.Options{Settings: fields{"checks.exclude": []string{"data"}}})
	equal(t, "the summary", e.standing().Summary, "1 finding in 1 file")
	p.write("data/a.txt", "done\n")
	equal(t, "the summary after a check", e.checkAll().Summary, "met")
}

func TestOnlySoManyFilesAreMarked(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".goals/tidy.yaml", noTodo)
	for n := range 503 {
		p.write(fmt.Sprintf("%03d.txt", n), "TODO\n")
	}
	e := p.editor(editortest.Options{})
	tidy := e.standing().Objectives[0]
	equal(t, "findings, files and more", []int{tidy.Findings, len(tidy.Files), tidy.More}, []int{503, 500, 3})
	equal(t, "marked files", len(e.Messages("textDocument/publishDiagnostics")), 500)
	e.open("502.txt").expectDiagnostics("1 tidy/todo")
}

func TestAProjectIsLeftAloneUntilItHasAnObjective(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("a.txt", "TODO\n")
	e := p.editor(editortest.Options{})
	equal(t, "the summary", e.standing().Summary, "no team objective")
	refused(t, e.whole("goal.fixWorkspace", nil, nil), requestFailed, "no team objective")
	kept, err := os.ReadDir(p.state)
	must(t, err)
	equal(t, "messages and files of state", len(e.Messages())+len(kept), 0)
	p.write(".goals/tidy.yaml", noTodo)
	e.expectMarks("a.txt", "1 tidy/todo")
}

func TestCommandsAndTheJudgeWaitToBeAskedAndGoStale(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".goals/calc.yaml", "files: calc.sh\ncriteria: [{id: tests, run: '"+check+"'}, {id: tidy, forbid: TODO}]\n")
	p.write(".goals/adds.yaml", "files: calc.sh\nobjective: It adds\n")
	e := p.editor(editortest.Options{})
	equal(t, "the summary", e.standing().Summary, "patterns met; commands and judged criteria wait for a check")
	contains(t, refused(t, e.whole("goal.checkWorkspace", nil, nil), requestFailed, "not approved"), `"unapproved"`)
	equal(t, "model calls", len(p.model.Requests()), 0)
	must(t, e.whole("goal.trust", nil, nil))
	end := e.checkAll()
	equal(t, "the message", end.Message, "Checked 1 file: 3 findings in 1 file.")
	e.expectMarks("calc.sh", "3 adds/objective", "3 calc/tests", "7 calc/tests")

	p.write("other.txt", "new\n")
	e.reportWrites()
	e.expectMarks("calc.sh", "3 adds/objective", "3 calc/tests: add is wrong (stale: the project changed", "7 calc/tests")
	now := e.standing()
	equal(t, "stale: the judge's and the command's", []bool{now.Objectives[0].Files[0].Stale, now.Objectives[1].Files[0].Stale}, []bool{false, true})

	b := e.open("calc.sh")
	b.replace("", "\n")
	b.expectDiagnostics("4 adds/objective", "4 calc/tests: add is wrong (stale: edited", "8 calc/tests")
	b.replace("$1 - $2", "$1 + $2")
	b.replace("* 3", "* 2")
	equal(t, "the summary for the edited buffer", e.checkAll().Summary, "met, in a model's view")
	b.expectDiagnostics()
	equal(t, "the file's tally", b.status().Tally, "3 of 3 met")
	b.replace("* 2", "* 5")
	equal(t, "the summary", e.standing().Summary, "patterns met; changed since the last check")
}

func TestAFileThatComesUnderAnObjectiveAfterTheCheckIsNotMet(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".goals/adds.yaml", "files: calc.sh\nobjective: It adds\n")
	p.write("calc.sh", fixed)
	p.write("sub/.goals/adds.yaml", noTodo)
	p.write("sub/calc.sh", broken)
	e := p.editor(editortest.Options{})
	equal(t, "the summary", e.checkAll().Summary, "met, in a model's view")
	must(t, os.RemoveAll(filepath.Join(p.root, "sub/.goals")))
	e.reportWrites()
	equal(t, "the summary with a file that nobody judged", e.standing().Summary, "changed since the last check")
}

func TestACheckSaysNothingOfAnObjectiveThatWasEditedMeanwhile(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	const objective = "files: calc.sh\nfix: 'true'\ncriteria: [{forbid: TODO}, {id: adds, judge: It adds%s}]\n"
	p.write(".goals/calc.yaml", fmt.Sprintf(objective, ", required: false"))
	board := p.runner().NewBoard(p.root)
	checkWhile := func(meanwhile func()) string {
		_, err := board.Check(t.Context(), nil, 1, func(survey.Progress) { meanwhile() })
		must(t, err)
		return board.Overview().Backlog().String()
	}
	require := func() { p.write(".goals/calc.yaml", fmt.Sprintf(objective, "")) }
	equal(t, "the summary", checkWhile(require), "patterns met; judged criteria wait for a check")
	equal(t, "the summary of the next check", checkWhile(func() {}), "1 finding in 1 file")
}

func TestASharedFailureIsCountedOnceAndMarkedWhereItLies(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".goals/suite.yaml", "files: '*.txt'\ncriteria: [{id: tests, run: 'echo test.sh:2: it broke; exit 1'}]\n")
	p.write("a.txt", "a\n")
	p.write("b.txt", "b\n")
	e := p.editor(editortest.Options{})
	must(t, e.whole("goal.trust", nil, nil))
	end := e.checkAll()
	equal(t, "the summary", end.Summary, "1 failure in the project as a whole")
	equal(t, "the findings", fmt.Sprint(end.Findings), "[{ 0} {test.sh 2}]")
	equal(t, "files", e.standing().Objectives[0].Files, []unmetFile{{Findings: 1}})
	e.expectMarks("test.sh", "2 suite/tests: it broke")
	equal(t, "marks on the covered files", len(slices.Concat(e.Diagnostics(e.URI("a.txt")), e.Diagnostics(e.URI("b.txt")))), 0)
}

func TestACheckThatCouldNotTellIsNotMet(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".goals/suite.yaml", "files: calc.sh\ncriteria: [{run: no-such-program}]\n")
	e := p.editor(editortest.Options{})
	must(t, e.whole("goal.trust", nil, nil))
	end := e.checkAll()
	equal(t, "the summary", end.Summary, "cannot tell for 1 file")
	contains(t, end.Error, "no-such-program")

	p.write(".goals/suite.yaml", "files: calc.sh\ncriteria: [{run: sleep 600}]\n")
	must(t, e.whole("goal.trust", nil, nil))
	must(t, e.whole("goal.checkWorkspace", nil, nil))
	refused(t, e.whole("goal.checkWorkspace", nil, nil), requestFailed, "being checked already")
	must(t, e.whole("goal.stopWorkspace", nil, nil))
	end = next[checkEnd](e, "goal/workspaceChecked")
	equal(t, "the end", []any{end.Stopped, end.Summary}, []any{true, "commands wait for a check"})
}
