package lsp_test

import (
	"testing"

	"goal-lsp/agent"
	"goal-lsp/internal/editortest"
)

const (
	pythonCapped  = "def add(a, b):\n    b = min(b, 9)\n    return a + b\n"
	pythonTestCap = "\n    def test_cap(self):\n        self.assertEqual(add(0, 10), 9)\n"
	survivor      = "the tests still pass with `10` here"
)

func TestASurvivorIsMarkedAfterADeliveryAndGetsATest(t *testing.T) {
	t.Parallel()
	p := newPythonProject(t)
	p.model.writes(pythonCapped, pythonTest+pythonTestCap)
	b := p.open("calc.py")
	b.do("goal.set", fields{"criteria": []fields{{"run": "python3 -m unittest"}}, "run": true})
	b.editor.finished(agent.Achieved, true)
	told := next[struct{ Message string }](b.editor, "goal/strength")
	equal(t, "the message", told.Message, "The tests catch 1 of 2 faults planted in the change.")
	b.expectDiagnostics("2 strength: " + survivor)

	// The mark follows its line, and holds only for that very line.
	b.replace("def add", "\ndef add")
	b.expectDiagnostics("3 strength: " + survivor)
	b.replace("9", "8")
	b.expectDiagnostics()
	b.replace("8", "9")
	b.expectDiagnostics("3 strength: " + survivor)

	test := b.editor.open("test_calc.py")
	b.choose("Write a test that catches this (python3 -m unittest)", editortest.Line(3))
	equal(t, "proven", b.editor.finished(agent.Achieved, true).Report.Proven, true)
	contains(t, p.model.prompts()[1], "calc.py:3: no test fails when `b = min(b, 9)` becomes `b = min(b, 10)`")
	equal(t, "the test", test.Text(), pythonTest+pythonTestCap)
	b.expectDiagnostics()
}

func TestASurvivorOfACriterionThatIsMetIsStillMarked(t *testing.T) {
	t.Parallel()
	p := newPythonProject(t)
	p.write("calc.py", pythonCapped)
	b := p.open("calc.py")
	b.do("goal.set", fields{"criteria": []fields{{"id": "strong", "run": "python3 -m unittest", "catches": "50%"}}})
	b.do("goal.evaluate", nil)
	equal(t, "the message", next[struct{ Message string }](b.editor, "goal/evaluated").Message, "met")
	b.expectDiagnostics("2 personal/strong: " + survivor)
}
