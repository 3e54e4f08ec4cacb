package lsp_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"goal-lsp/agent"
	"goal-lsp/internal/editortest"
)

var editors = map[string]editortest.Options{"strict": {}, "Neovim": {Neovim: true}}

func eachEditor(t *testing.T, test func(*testing.T, editortest.Options)) {
	t.Parallel()
	for name, options := range editors {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, options)
		})
	}
}

func TestTypingDuringARunIsMerged(t *testing.T) {
	eachEditor(t, func(t *testing.T, options editortest.Options) {
		b, held := newProject(t).halfway(options)
		b.replace("", "# Mine 🎉\n")
		b.expectDiagnostics("8 personal/tests: double is wrong")
		held.release()
		b.editor.finished(agent.Achieved, true)
		equal(t, "the buffer", b.Text(), "# Mine 🎉\n"+fixed)
		equal(t, "the number of edits", len(b.editor.Messages("workspace/applyEdit")), 1)
		var status struct{ Verdicts []struct{ Stale bool } }
		if err := b.Command("goal.status", nil, &status); err != nil || len(status.Verdicts) != 1 || status.Verdicts[0].Stale {
			t.Errorf("the check that passed on the merged text is not fresh: %+v, %v", status, err)
		}
	})
}

func TestAMergeThatConflictsOrFailsItsChecksIsOnlyOffered(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ old, typed, why string }{
		"conflict":   {"$1 - $2", "$2 - $1", "conflicts with your changes"},
		"regression": {"}\n\n", "}\n\nadd() { echo 0; }\nexit 1\n\n", "merged with your changes, `"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b, held := newProject(t).halfway(editortest.Options{})
			b.replace(c.old, c.typed)
			b.status() // The server has seen the typing once it answers.
			held.release()
			end := b.editor.finished(agent.Achieved, false)
			contains(t, end.Message, c.why)
			equal(t, "offered and status", []any{end.Offered, b.status().Objectives[0].Status}, []any{true, "active"})
			equal(t, "the preview's conflict", ask[preview](b, "goal.preview", nil).Conflict, name == "conflict")
			b.do("goal.apply", nil)
			contains(t, b.editor.delivered(false).Message, c.why)
			equal(t, "the number of edits", len(b.editor.Messages("workspace/applyEdit")), 0)

			b.replace(c.typed, c.old)
			b.choose("Apply the met version", top)
			b.editor.delivered(true)
			equal(t, "the buffer", b.Text(), fixed)
		})
	}
}

func TestAMergeThatIsBetterButNoLongerMetIsOfferedAndSaysSo(t *testing.T) {
	t.Parallel()
	b, held := newProject(t).halfway(editortest.Options{})
	b.replace("}\n\n", "}\n\nadd() { echo 0; }\n\n")
	b.status()
	held.release()
	if end := b.editor.finished(agent.Achieved, false); end.Report.Proven || !end.Offered {
		t.Errorf("got %+v", end)
	}
	b.do("goal.apply", nil)
	contains(t, b.editor.delivered(true).Message, "no longer met: merged with your changes, `")
	equal(t, "the status", b.status().Objectives[0].Status, "active")
}

func TestAnEditedBufferWhoseFileIsDeletedTakesNoEditUntilItIsSaved(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	b, held := p.halfway(editortest.Options{})
	b.replace("", "# Mine.\n")
	b.status() // The server has seen the typing once it answers.
	must(t, os.Remove(filepath.Join(p.root, "calc.sh")))
	held.release()
	contains(t, b.editor.finished(agent.Achieved, false).Message, "deleted or moved")
	equal(t, "the buffer", b.Text(), "# Mine.\n"+broken)

	must(t, b.Save())
	b.do("goal.apply", nil)
	b.editor.delivered(true)
	equal(t, "the buffer", b.Text(), "# Mine.\n"+fixed)
}

func TestTypingAsTheEditArrivesSurvives(t *testing.T) {
	eachEditor(t, func(t *testing.T, options editortest.Options) {
		b, held := newProject(t).halfway(options)
		b.editor.BeforeEdit(sync.OnceValue(func() bool { return b.Replace("", "# Mine.\n") == nil }))
		held.release()
		b.editor.finished(agent.Achieved, true)
		equal(t, "the buffer", b.Text(), "# Mine.\n"+fixed)
	})
}

func TestAnEditThatLandsOnTheWrongLinesIsTakenBack(t *testing.T) {
	t.Parallel()
	b, held := newProject(t).halfway(editortest.Options{Bare: true})
	b.editor.BeforeEdit(sync.OnceValue(func() bool { return b.Replace("", "# Mine.\n") == nil }))
	held.release()
	b.editor.finished(agent.Achieved, true)
	equal(t, "the buffer", b.Text(), "# Mine.\n"+fixed)
}

func TestAnEditThatOverwritesKeystrokesIsTakenBack(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"$2))", "3))"} {
		b, held := newProject(t).halfway(editortest.Options{Bare: true})
		b.editor.BeforeEdit(sync.OnceValue(func() bool { return b.Replace(line, line+" #") == nil && b.Replace(") #", ") # Mine") == nil }))
		held.release()
		contains(t, b.editor.finished(agent.Achieved, false).Message, "conflicts with your changes")
		equal(t, "the buffer", b.Text(), strings.Replace(broken, line, line+" # Mine", 1))
	}
}

// VS Code makes an edit as several changes within its lines, and reports them together.
func TestTheStepsOfAnEditAreNotKeystrokes(t *testing.T) {
	t.Parallel()
	b, held := newProject(t).halfway(editortest.Options{IgnoresEdits: true})
	b.editor.BeforeEdit(func() bool {
		b.editor.Notify("textDocument/didChange", fields{
			"textDocument":   fields{"uri": b.URI, "version": 2},
			"contentChanges": []fields{{"text": strings.Replace(half, "* 3", "* ", 1)}, {"text": fixed}},
		})
		return true
	})
	held.release()
	b.editor.finished(agent.Achieved, true)
	equal(t, "the number of edits", len(b.editor.Messages("workspace/applyEdit")), 1)
}

func TestTypingAtEveryEditKeepsTheOffer(t *testing.T) {
	eachEditor(t, func(t *testing.T, options editortest.Options) {
		b, held := newProject(t).halfway(options)
		b.replace("", "#\n")
		b.status()
		b.editor.BeforeEdit(func() bool { return b.Replace("", "#") == nil })
		held.release()
		contains(t, b.editor.finished(agent.Achieved, false).Message, "keeps changing")
		equal(t, "the buffer", b.Text(), "####\n"+broken)
		equal(t, "the offer", b.status().Offer.Iteration, 2)
	})
}

func TestAnEditThatDoesNotLandIsNotBelieved(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]editortest.Options{"refused": {}, "ignored": {IgnoresEdits: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b, held := newProject(t).halfway(options)
			b.editor.BeforeEdit(func() bool { return options.IgnoresEdits })
			held.release()
			contains(t, b.editor.finished(agent.Achieved, false).Message, "did not take the edit")
			now := b.status()
			equal(t, "status and offer", []any{now.Objectives[0].Status, now.Offer.Iteration}, []any{"active", 2})
			b.expectDiagnostics("3 personal/tests", "7 personal/tests")
		})
	}
}

func TestChecksSeeOtherUnsavedBuffers(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.model.writes(half)
	b := p.open("calc.sh")
	b.editor.open("test.sh").replace("= 8", "= 12")
	b.do("goal.set", passing(fields{"run": true}))
	b.editor.finished(agent.Achieved, true)
	equal(t, "the test on disk", p.read("test.sh"), script)
}

// Neovim shows the CR of a line in a file with mixed endings as a character, which can be typed after, or deleted.
func TestAStrayCarriageReturnCanBeEdited(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("calc.sh", strings.Replace(broken, "\n", "\r\n", 1))
	b := p.open("calc.sh")
	end := editortest.Position{Character: len("# Arithmetic.\r")}
	b.editor.Notify("textDocument/didChange", fields{
		"textDocument":   fields{"uri": b.URI, "version": 2},
		"contentChanges": []fields{{"range": editortest.Range{Start: end, End: end}, "text": "!"}},
	})
	b.do("goal.set", fields{"criteria": []fields{{"id": "cr", "forbid": `\r!`}}})
	b.expectDiagnostics("1 personal/cr")
}
