package lsp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"goal-lsp/agent"
	"goal-lsp/internal/editortest"
)

func TestAReplyWithOneFunctionDoesNotWipeTheFile(t *testing.T) {
	t.Parallel()
	var others strings.Builder
	for n := range 60 {
		fmt.Fprintf(&others, "\nkeep_%d() {\n  echo %d\n}\n", n, n)
	}
	p := newProject(t)
	p.write("calc.sh", half+others.String())
	p.write("test.sh", ". ./calc.sh\n[ \"$(double 4)\" = 8 ]\n")
	p.model.writes("double() {\n  echo $(($1 * 2))\n}\n", fixed+others.String())
	b := p.open("calc.sh")
	b.do("goal.set", passing(fields{"run": true}))
	b.editor.finished(agent.Achieved, true)
	equal(t, "the buffer", b.Text(), fixed+others.String())
	contains(t, p.model.prompts()[1], "send the whole file")
}

func TestAnUneditedBufferDoesNotHideANewerFile(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.model.writes(fixed)
	b := p.open("calc.sh")
	b.editor.open("test.sh").status() // The server has seen the buffer once it answers.
	p.write("test.sh", strings.Replace(script, "= 8", "= 9", 1))
	b.do("goal.set", passing(fields{"run": true}))
	end := next[ending](b.editor, "goal/finished")
	if end.Report.Proven || end.Report.Outcome == agent.Achieved {
		t.Errorf("the test on disk fails, and the run ended: %s", end.Message)
	}
}

func TestAnOfferIsCheckedAgainWhenItsTestChanged(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.model.writes(fixed)
	b := p.editor(editortest.Options{Settings: fields{"apply": "never"}}).open("calc.sh")
	b.do("goal.set", passing(fields{"run": true}))
	equal(t, "offered", b.editor.finished(agent.Achieved, false).Offered, true)

	p.write("test.sh", ". ./calc.sh\n[ \"$(double 4)\" = 12 ]\n")
	b.do("goal.apply", nil)
	b.editor.delivered(false)
	equal(t, "the buffer and the status", []string{b.Text(), b.status().Objectives[0].Status}, []string{broken, "active"})
}

func TestARememberedVerdictIsStaleOnceItsTestChanges(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("calc.sh", fixed)
	first := p.open("calc.sh")
	// The pattern stays unmet, and its diagnostic shows when a server has read what was remembered.
	first.do("goal.set", fields{"criteria": []fields{{"id": "tests", "run": check}, {"id": "plain", "forbid": "Arithmetic"}}, "run": true})
	next[ending](first.editor, "goal/finished")

	showsMet := func() bool {
		b := p.open("calc.sh")
		b.expectDiagnostics("1 personal/plain")
		type verdict struct {
			ID, Verdict string
			Stale       bool
		}
		return slices.Contains(ask[struct{ Verdicts []verdict }](b, "goal.status", nil).Verdicts, verdict{"personal/tests", "met", false})
	}
	equal(t, "met and fresh while nothing has changed", showsMet(), true)
	p.write("test.sh", strings.Replace(script, "= 8", "= 9", 1))
	equal(t, "met and fresh after the test changed", showsMet(), false)
}

func TestAnHonestFixBesideAnOldFailureIsApplied(t *testing.T) {
	t.Parallel()
	const test = "import unittest\nfrom calc import add\n\nclass Sums(unittest.TestCase):\n    def test_add(self):\n        self.assertEqual(add(2, 3), 5)\n"
	p := newProject(t)
	p.write("calc.py", "def add(a, b):\n    return a - b\n")
	p.write("test_calc.py", test)
	p.write("test_old.py", test+"\n    def test_old(self):\n        self.fail()\n")
	p.write(".goals/team.yaml", "files: calc.py\ncriteria: [{run: python3 -B -m unittest}]\n")
	p.model.writes("def add(a, b):\n    return a + b\n")
	b := p.open("calc.py")
	b.do("goal.trust", nil)
	b.do("goal.set", fields{"criteria": []fields{{"run": "python3 -B -m unittest test_calc"}}, "run": true})
	equal(t, "proven", b.editor.finished(agent.Achieved, true).Report.Proven, true)
}
