package lsp_test

import (
	"strings"
	"testing"

	"goal-lsp/agent"
	"goal-lsp/internal/editortest"
)

const (
	pythonSource = "def add(a, b):\n    return a - b\n"
	pythonFixed  = "def add(a, b):\n    return a + b\n"
	pythonTest   = "import unittest\nfrom calc import add\n\nclass T(unittest.TestCase):\n    def test_add(self):\n        self.assertEqual(add(2, 3), 5)\n"
	pythonCheck  = " (python3 -m unittest test_calc.py)"
)

func newPythonProject(t testing.TB) *project {
	p := newProject(t)
	p.write("calc.py", pythonSource)
	p.write("test_calc.py", pythonTest)
	return p
}

func lines(first, last int) editortest.Range {
	return editortest.Range{Start: editortest.Line(first).Start, End: editortest.Line(last + 1).Start}
}

func TestTheMenuFitsTheFile(t *testing.T) {
	t.Parallel()
	p := newPythonProject(t)
	e := p.editor(editortest.Options{})
	for path, want := range map[string][]string{
		"calc.py":      {"Make the tests pass" + pythonCheck, "Simplify" + pythonCheck, "Make it faster" + pythonCheck, "Document" + pythonCheck},
		"test_calc.py": {"Make the tests pass" + pythonCheck, "Add tests" + pythonCheck},
		"calc.sh":      {"Make the tests pass (python3 -m unittest discover)", "Simplify", "Document"},
		"README.md":    {"Make the tests pass (python3 -m unittest discover)", "Tighten the prose"},
	} {
		equal(t, path, e.open(path).titles(top), want)
	}
	equal(t, "an unsaved buffer", e.openURI("untitled:Untitled-1").titles(top), nil)

	for name, context := range map[string]fields{"unprompted": {"triggerKind": 2}, "another kind": {"only": []string{"source.organizeImports"}}} {
		var actions []editortest.Action
		context["diagnostics"] = []any{}
		must(t, e.Call("textDocument/codeAction", fields{"textDocument": fields{"uri": e.URI("calc.py")}, "range": top, "context": context}, &actions))
		equal(t, name, len(actions), 0)
	}
	equal(t, "model calls", len(p.model.Requests()), 0)
}

func TestAPluginIsAskedToPromptWithTheSelectionAndACommand(t *testing.T) {
	t.Parallel()
	b := newPythonProject(t).editor(editortest.Options{Plugin: true}).open("calc.py")
	actions, err := b.Actions(lines(1, 2))
	must(t, err)
	prompt := actions[0].Command
	equal(t, "the command", prompt.Command, "goal.prompt")
	equal(t, "the suggestion", " ("+prompt.Arguments[0]["command"].(string)+")", pythonCheck)
	set := ask[status](b, "goal.set", fields{"objective": "add adds", "lines": prompt.Arguments[0]["lines"]})
	equal(t, "the lines", set.Objectives[0].Spec["lines"], prompt.Arguments[0]["lines"])
}

func TestFromATestFileTheSourceIsMended(t *testing.T) {
	t.Parallel()
	p := newPythonProject(t)
	held := p.model.holds(fenced(map[string]string{"calc.py": pythonFixed}))
	test := p.open("test_calc.py")
	test.replace("", "# Not saved.\n")
	test.choose("Make the tests pass", lines(2, 3))
	held.awaitRequest()
	test.expectDiagnostics("7 personal/tests")
	held.release()

	e := test.editor
	end := e.finished(agent.Achieved, true)
	equal(t, "the run's document, and the edit's", []string{end.URI, end.Files[0].URI}, []string{test.URI, e.URI("calc.py")})
	contains(t, end.Message, "Met and applied: calc.py changed")
	equal(t, "the source", e.open("calc.py").Text(), pythonFixed)
	equal(t, "model calls", len(p.model.Requests()), 1)
	test.expectDiagnostics()
}

func TestAGoalCommentBecomesTheObjective(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.model.writes("# goal: add adds\n" + fixed)
	b := p.open("calc.sh")
	for _, comment := range []string{"// goal: add adds", "x = 1 /* GOAL: add adds */", "<!-- goal: add adds -->", "-- goal: add adds"} {
		b.replace("", comment+"\n")
		equal(t, comment, b.titles(top)[0], "Fix with model: “add adds”")
		b.replace(comment, "the goal: not a comment")
		equal(t, "plain text", b.titles(top)[0], "Simplify")
		b.replace("the goal: not a comment\n", "")
	}
	b.replace("", "# goal: add adds\n")
	b.choose("Fix with model: “add adds”", top)
	contains(t, b.editor.finished(agent.Achieved, false).Message, "ready to review", "never executed")
	equal(t, "the statement", b.status().Objectives[0].Objective, "add adds")
}

func TestAnotherServersDiagnosticBecomesTheObjective(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.model.writes(fixed)
	b := p.open("calc.sh")
	b.choose("Fix “wrong operator", editortest.Line(3), editortest.Diagnostic{Range: editortest.Line(3), Source: "lint", Message: "wrong operator\nuse +"})
	b.editor.finished(agent.Achieved, false)
	contains(t, p.model.prompts()[0], "wrong operator use + (line 3)")
}

func TestAPresetKeepsToTheSelection(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	shorter := strings.Replace(broken, "$1 * 3", "$1*3", 1)
	p.model.writes(strings.Replace(shorter, "$1 - $2", "0", 1), shorter)
	b := p.editor(editortest.Options{Settings: fields{"budget": fields{"iterations": 2}}}).open("calc.sh")
	b.choose("Simplify", lines(6, 8))
	report := b.editor.finished(agent.Achieved, false).Report
	equal(t, "the decisions", []agent.Decision{report.Iterations[0].Decision, report.Iterations[1].Decision}, []agent.Decision{agent.Discarded, agent.Kept})
	equal(t, "the offer", ask[preview](b, "goal.preview", nil).Text, shorter)
}

func TestEveryListedPresetCanBeSet(t *testing.T) {
	t.Parallel()
	b := newProject(t).open("calc.sh")
	presets := ask[struct{ Presets []struct{ ID string } }](b, "goal.status", nil).Presets
	equal(t, "the number of presets", len(presets), 7)
	for _, preset := range presets {
		b.do("goal.set", fields{"preset": preset.ID, "command": check, "detail": "it subtracts"})
		hover, err := b.Hover(top.Start)
		must(t, err)
		contains(t, hover, "sh test.sh")
	}
}

func TestLensAndHoverFollowTheObjective(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	held := p.model.holds(half)
	b := p.open("calc.sh")
	lenses := func() string {
		commands, err := b.Lenses()
		must(t, err)
		var titles []string
		for _, c := range commands {
			titles = append(titles, c.Title)
		}
		return strings.Join(titles, " | ")
	}
	hover := func(line int) string {
		text, err := b.Hover(editortest.Line(line).Start)
		must(t, err)
		return text
	}
	equal(t, "with no objective", lenses()+hover(1), "")

	b.do("goal.set", passing(fields{"objective": "[add](x) adds", "budget": fields{"iterations": 1}}))
	equal(t, "the lenses", lenses(), "Goal: “[add](x) adds” · not checked yet | Fix with model")
	next[any](b.editor, "goal/changed")
	must(t, b.editor.Next("workspace/codeLens/refresh", nil))

	b.do("goal.run", nil)
	held.awaitRequest()
	contains(t, lenses(), "0 of 2 met · running", "| Stop")
	held.release()
	b.editor.finished(agent.Exhausted, false)
	contains(t, lenses(), "0 of 2 met · paused", "tokens | Preview | Apply | Discard")
	contains(t, hover(7), `✗ \[add\](x) adds · not met: It subtracts.`, "Run 1, out of attempts", "tokens")
	equal(t, "the hover on a clean line", hover(5), "")

	b.do("goal.discard", nil)
	b.replace("", "\n")
	contains(t, lenses(), "(stale)", "| Resume")
}
