package lsp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"goal-lsp/agent"
	"goal-lsp/internal/editortest"
)

// The shop's test wants `total` renamed to `sum`. The rename changes two files, adds one and deletes one.
var (
	shop = map[string]string{
		"cart.sh":  "# The cart.\n. ./total.sh\ncart() { total 1 2; }\n",
		"bill.sh":  "# The bill.\n. ./total.sh\nbill() { total 3 4; }\n",
		"total.sh": "# Totals.\ntotal() { echo $(($1 + $2)); }\n",
		"test.sh":  ". ./cart.sh\n. ./bill.sh\n[ \"$(cart) $(bill) $(sum 1 1)\" = '3 7 2' ] && ! grep -q total cart.sh bill.sh\n",
	}
	renamed = map[string]string{
		"cart.sh":    "# The cart.\n. ./lib/sum.sh\ncart() { sum 1 2; }\n",
		"bill.sh":    "# The bill.\n. ./lib/sum.sh\nbill() { sum 3 4; }\n",
		"lib/sum.sh": "sum() { echo $(($1 + $2)); }\n",
	}
)

func fenced(files map[string]string) (reply string) {
	for file, content := range files {
		reply += fmt.Sprintf("%s\n```\n%s```\n", file, content)
	}
	return reply
}

func newShop(t *testing.T) *project {
	p := newProject(t)
	must(t, os.Remove(filepath.Join(p.root, "calc.sh")))
	for file, content := range shop {
		p.write(file, content)
	}
	return p
}

func (p *project) has(path string) bool {
	_, err := os.Stat(filepath.Join(p.root, path))
	return err == nil
}

// offerRename returns cart.sh with the rename on offer.
func offerRename(t *testing.T, options editortest.Options) (*project, buffer) {
	p := newShop(t)
	p.model.writes(fenced(renamed) + "DELETE: total.sh\n")
	b := p.editor(options).open("cart.sh")
	b.do("goal.set", fields{"preset": "tests", "command": "sh test.sh", "run": true})
	end := b.editor.finished(agent.Achieved, false)
	contains(t, end.Message, "Met, and ready to review: 4 files changed")
	return p, b
}

// expectShop requires the shop as it began, in the buffers and on disk, but for the given buffers.
func expectShop(p *project, e editor, typed map[string]string) {
	p.t.Helper()
	for file, content := range shop {
		equal(p.t, file+" on disk", p.read(file), content)
		if mine, found := typed[file]; found {
			content = mine
		}
		equal(p.t, file, e.open(file).Text(), content)
	}
	equal(p.t, "the new folder is there", p.has("lib"), false)
}

func expectVerdict(b buffer, want string) {
	b.t.Helper()
	status := ask[struct {
		Verdicts []struct {
			Verdict string
			Stale   bool
		}
	}](b, "goal.status", nil)
	equal(b.t, "the verdict and whether it is stale", fmt.Sprint(status.Verdicts), want)
}

func TestARenameIsOfferedAndLandsAsOneEdit(t *testing.T) {
	eachEditor(t, func(t *testing.T, options editortest.Options) {
		p, b := offerRename(t, options)
		expectVerdict(b, "[{unmet false}]")
		shown := ask[struct {
			Text, Diff     string
			Files, Changes []struct{ File, URI, Change, Before, After string }
		}](b, "goal.preview", nil)
		var changes []string
		for _, f := range shown.Files {
			changes = append(changes, f.Change+" "+f.File)
			equal(t, f.File, []string{f.URI, f.Before, f.After}, []string{b.editor.URI(f.File), shop[f.File], renamed[f.File]})
		}
		equal(t, "the files", changes, []string{"modified bill.sh", "modified cart.sh", "added lib/sum.sh", "deleted total.sh"})
		equal(t, "the document's text", shown.Text, renamed["cart.sh"])
		contains(t, shown.Diff, "+++ b/lib/sum.sh", "--- a/total.sh", "+bill() { sum")
		diffFile := next[struct{ URI string }](b.editor, "window/showDocument").URI
		onDisk, err := os.ReadFile(strings.TrimPrefix(diffFile, "file://"))
		must(t, err)
		equal(t, "the diff file", string(onDisk), shown.Diff)

		b.choose("Apply the met version (4 files)", top)
		equal(t, "the delivered files", len(b.editor.delivered(true).Files), 4)
		equal(t, "the number of edits", len(b.editor.Messages("workspace/applyEdit")), 1)
		equal(t, "the changes since the run began", shown.Changes, shown.Files)
		for file, content := range renamed {
			equal(t, file, b.editor.open(file).Text(), content)
			equal(t, file+" on disk", p.read(file), shop[file])
		}
		equal(t, "total.sh is there", p.has("total.sh"), false)
		expectVerdict(b, "[{met false}]")
		b.do("goal.evaluate", nil)
		next[fields](b.editor, "goal/evaluated")
		expectVerdict(b, "[{met false}]")

		equal(t, "the objective", b.status().Objectives[0].Status, "done")
		b.editor.open("bill.sh").replace(renamed["bill.sh"], shop["bill.sh"])
		equal(t, "the objective after an undo in another file", b.status().Objectives[0].Status, "active")

		b.do("goal.restore", fields{"run": 1, "iteration": 0})
		b.editor.delivered(true)
		for file, content := range shop {
			equal(t, file, b.editor.open(file).Text(), content)
		}
		equal(t, "lib/sum.sh is there", p.has("lib/sum.sh"), false)
	})
}

func TestTypingInAnotherFileAsTheEditArrivesSurvives(t *testing.T) {
	eachEditor(t, func(t *testing.T, options editortest.Options) {
		p, b := offerRename(t, options)
		bill := b.editor.open("bill.sh")
		b.editor.BeforeEdit(sync.OnceValue(func() bool { return bill.Replace("", "# Mine.\n") == nil && b.Replace("", "# Too.\n") == nil }))
		b.do("goal.apply", nil)
		b.editor.delivered(true)
		equal(t, "the buffers", []string{bill.Text(), b.Text()}, []string{"# Mine.\n" + renamed["bill.sh"], "# Too.\n" + renamed["cart.sh"]})
		equal(t, "the new file", b.editor.open("lib/sum.sh").Text(), renamed["lib/sum.sh"])
		equal(t, "total.sh is there", p.has("total.sh"), false)
	})
}

func TestTypingInAFileAsItIsDeletedKeepsIt(t *testing.T) {
	eachEditor(t, func(t *testing.T, options editortest.Options) {
		p, b := offerRename(t, options)
		total := b.editor.open("total.sh")
		b.editor.BeforeEdit(sync.OnceValue(func() bool { return total.Replace("", "# Mine.\n") == nil }))
		b.do("goal.apply", nil)
		contains(t, b.editor.delivered(false).Message, "conflicts")
		expectShop(p, b.editor, map[string]string{"total.sh": "# Mine.\n" + shop["total.sh"]})
	})
}

func TestAnEditThatFailsHalfwayIsTakenBack(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]editortest.Options{
		"at a text":                 {ReadOnly: "cart.sh"},
		"at the deletion":           {ReadOnly: "total.sh", Neovim: true},
		"with an unreported buffer": {ReadOnly: "total.sh", Unreported: "bill.sh"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, b := offerRename(t, options)
			b.do("goal.apply", nil)
			contains(t, b.editor.delivered(false).Message, "did not take the edit")
			expectShop(p, b.editor, nil)
			equal(t, "the offer", b.status().Offer.Iteration, 1)
			expectVerdict(b, "[{unmet false}]")
		})
	}
}

func TestAConflictInOneFileAppliesNone(t *testing.T) {
	t.Parallel()
	p, b := offerRename(t, editortest.Options{})
	bill := b.editor.open("bill.sh")
	bill.replace("3 4", "4 3")
	shown := ask[struct {
		Conflict bool
		Files    []struct{ Conflict bool }
	}](b, "goal.preview", nil)
	equal(t, "the conflicts", fmt.Sprint(shown), "{true [{true} {false} {false} {false}]}")
	b.do("goal.apply", nil)
	contains(t, b.editor.delivered(false).Message, "bill.sh")
	expectShop(p, b.editor, map[string]string{"bill.sh": bill.Text()})
}

func TestAnEditorThatCannotCreateFilesIsToldOfTheShell(t *testing.T) {
	t.Parallel()
	p, b := offerRename(t, editortest.Options{Bare: true})
	b.do("goal.apply", nil)
	contains(t, b.editor.delivered(false).Message, "cannot create or delete files", "`goal-lsp apply 1`")
	expectShop(p, b.editor, nil)
}

func TestAnUnreportedBufferTakesNoSecondEditUntilItIsSaved(t *testing.T) {
	t.Parallel()
	_, b := offerRename(t, editortest.Options{Unreported: "bill.sh"})
	b.do("goal.apply", nil)
	contains(t, b.editor.delivered(true).Message, "Save bill.sh")
	b.do("goal.restore", fields{"run": 1, "iteration": 0})
	contains(t, b.editor.delivered(false).Message, "bill.sh", "save it first")
	bill := b.editor.open("bill.sh")
	must(t, bill.Save())
	b.do("goal.restore", fields{"run": 1, "iteration": 0})
	b.editor.delivered(true)
	equal(t, "bill.sh", bill.Text(), shop["bill.sh"])
}

func TestABlockedRunOffersToWiden(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("main.sh", "# Nothing is wrong here.\n")
	p.write("[id].sh", broken)
	p.write("test.sh", strings.Replace(script, `"$GOAL_FILE"`, `'./[id].sh'`, 1))
	p.model.writes("BLOCKED: the fault is in [id].sh", fenced(map[string]string{"[id].sh": fixed}))
	b := p.open("main.sh")
	b.do("goal.set", fields{"criteria": []fields{{"run": "sh test.sh"}}, "run": true})
	end := b.editor.finished(agent.Blocked, false)
	equal(t, "needs, and widen", []any{end.Report.Needs, slices.Contains(end.Next, "widen")}, []any{[]string{"[id].sh"}, true})
	b.choose("Let it change [id].sh", top)
	b.editor.finished(agent.Achieved, false)
	expectVerdict(b, "[{unmet false}]")
	b.do("goal.apply", nil)
	b.editor.delivered(true)
	equal(t, "the other file", b.editor.open("[id].sh").Text(), fixed)
	expectVerdict(b, "[{met false}]")
}

func TestTheTestsPassFromAFileThatIsNotAtFault(t *testing.T) {
	t.Parallel()
	for file, applied := range map[string]bool{"test_calc.py": true, "other.py": false, "test_other.py": false, "README.md": false} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			p := newPythonProject(t)
			p.write("README.md", "# Sums\n")
			p.write("other.py", "ANSWER = 42\n")
			p.write("test_other.py", "import unittest\nfrom calc import add\n\n\nclass T(unittest.TestCase):\n    def test_it(self):\n        self.assertEqual(add(1, 1), 2)\n")
			p.model.writes(fenced(map[string]string{"calc.py": pythonFixed}))
			b := p.open(file)
			b.choose("Make the tests pass", top)
			equal(t, "the run's document", b.editor.finished(agent.Achieved, applied).URI, b.URI)
			if !applied {
				expectVerdict(b, "[{unmet false}]")
				b.choose("Apply the met version (calc.py)", top)
				b.editor.delivered(true)
			}
			equal(t, "calc.py", b.editor.open("calc.py").Text(), pythonFixed)
			expectVerdict(b, "[{met false}]")
			equal(t, "the objective", b.status().Objectives[0].Status, "done")
		})
	}
}

func TestAJudgesVerdictOnSeveralFilesIsStaleOnceOneOfThemChanges(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("more.sh", "one=2\n")
	p.model.writes(fenced(map[string]string{"calc.sh": half, "more.sh": "one=1\n"}))
	b := p.open("calc.sh")
	b.do("goal.set", fields{"objective": "add adds"})
	b.do("goal.run", fields{"edit": "more.sh"})
	b.editor.finished(agent.Achieved, false)

	// The run is in the other file's history too, and can be previewed from there.
	more := b.editor.open("more.sh")
	equal(t, "the other file's preview", ask[preview](more, "goal.preview", fields{"run": more.history()[0].Run}).Text, "one=1\n")
	b.do("goal.apply", nil)
	b.editor.delivered(true)
	expectVerdict(b, "[{met false}]")
	more.replace("one=1", "one=2")
	expectVerdict(b, "[{met true}]")
}
