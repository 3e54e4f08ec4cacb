package lsp_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"goal-lsp/agent"
	"goal-lsp/internal/editortest"
)

var top = editortest.Line(1)

type progress struct {
	Token string
	Value struct {
		Kind, Message string
		Cancellable   bool
	}
}

type applyEdit struct{ Edit editortest.WorkspaceEdit }

func TestARunShowsEachIterationAndEndsInOneEdit(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.model.writes(half)
	second := p.model.holds(fixed)
	b := p.open("calc.sh")
	e := b.editor
	b.do("goal.set", passing(nil))
	b.choose("Fix with model", top)

	second.awaitRequest()
	equal(t, "the buffer during the run", b.Text(), broken)
	b.expectDiagnostics("7 personal/tests: double is wrong")
	equal(t, "the actions during the run", b.titles(top), []string{"Stop the run"})
	equal(t, "the live iteration", b.status().Progress.Iteration, 2)
	second.release()
	end := e.finished(agent.Achieved, true)

	equal(t, "the buffer", b.Text(), fixed)
	equal(t, "the file", p.read("calc.sh"), broken)
	equal(t, "uri, proven and best", []any{end.URI, end.Report.Proven, end.Report.Best}, []any{b.URI, true, 2})
	equal(t, "the status", b.status().Objectives[0].Status, "done")
	equal(t, "the diagnostics at the end", described(b.Diagnostics()), nil)

	edits := all[applyEdit](e, "workspace/applyEdit")
	equal(t, "the number of edits", len(edits), 1)
	change := edits[0].Edit.DocumentChanges[0]
	equal(t, "the edit's version", change.TextDocument.Version, new(1))
	equal(t, "the edit", change.Edits, []editortest.TextEdit{
		{Range: editortest.Range{Start: editortest.Line(3).Start, End: editortest.Line(4).Start}, NewText: "  echo $(($1 + $2))\n"},
		{Range: editortest.Range{Start: editortest.Line(7).Start, End: editortest.Line(8).Start}, NewText: "  echo $(($1 * 2))\n"},
	})

	// Each iteration is announced after its diagnostics.
	var story, shown []string
	for _, m := range e.Messages("textDocument/publishDiagnostics", "goal/iteration", "workspace/applyEdit", "goal/finished") {
		var params struct{ Diagnostics []editortest.Diagnostic }
		must(t, json.Unmarshal(m.Params, &params))
		if m.Method == "textDocument/publishDiagnostics" {
			shown = described(params.Diagnostics)
		} else {
			story = append(story, m.Method+" "+strings.Join(shown, ", "))
		}
	}
	equal(t, "the story", story, []string{"goal/iteration 7 personal/tests: double is wrong", "goal/iteration ", "workspace/applyEdit ", "goal/finished "})

	reports := all[progress](e, "$/progress")
	first, last := reports[0].Value, reports[len(reports)-1].Value
	equal(t, "the progress", []any{first.Kind, first.Cancellable, last.Kind}, []any{"begin", true, "end"})
	contains(t, last.Message, "met")
	for _, iteration := range []string{"0/5", "1/5", "2/5"} {
		if !slices.ContainsFunc(reports, func(r progress) bool { return strings.HasPrefix(r.Value.Message, iteration) }) {
			t.Errorf("no progress report for %s in %v", iteration, reports)
		}
	}
}

func TestARestartKeepsTheObjectiveTheHistoryAndTheOffer(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.model.writes(half, fixed)
	b := p.open("calc.sh")
	b.do("goal.set", passing(fields{"budget": fields{"iterations": 1}, "run": true}))
	equal(t, "offered", b.editor.finished(agent.Exhausted, false).Offered, true)
	b.expectDiagnostics("3 personal/tests", "7 personal/tests")
	must(t, b.editor.Quit())

	b = p.open("calc.sh")
	b.expectDiagnostics("3 personal/tests", "7 personal/tests")
	now := b.status()
	equal(t, "the objective", []any{now.Objectives[0].Status, now.Objectives[0].IterationsUsed}, []any{"paused", 1})
	equal(t, "the offer", now.Offer.Iteration, 1)
	equal(t, "the history", b.history()[0].Iterations[0].Decision, agent.Kept)
	equal(t, "the first actions", b.titles(top)[:4],
		[]string{"Preview the best so far", "Apply the best so far", "Discard the best so far", "Resume with a fresh budget"})

	b.do("goal.note", fields{"text": "Doubling multiplies by two."})
	b.choose("Resume", top)
	b.editor.finished(agent.Achieved, true)
	contains(t, p.model.prompts()[1], "Doubling multiplies by two.", "$1 + $2")
	equal(t, "the buffer", b.Text(), fixed)
	now = b.status()
	equal(t, "the objective", []any{now.Objectives[0].Status, now.Objectives[0].IterationsUsed, len(now.Notes)}, []any{"done", 2, 0})
	equal(t, "the offer", now.Offer, nil)
}

func TestStoppingDropsTheRequestAndOffersTheBest(t *testing.T) {
	t.Parallel()
	for name, stop := range map[string]func(buffer){
		"action": func(b buffer) { b.choose("Stop", top) },
		"progress": func(b buffer) {
			b.editor.Notify("window/workDoneProgress/cancel", fields{"token": next[progress](b.editor, "$/progress").Token})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			b, held := p.halfway(editortest.Options{})
			stop(b)
			held.awaitHangUp()
			b.editor.finished(agent.Cancelled, false)
			equal(t, "the buffer", b.Text(), broken)
			equal(t, "the status", b.status().Objectives[0].Status, "paused")
			equal(t, "a second stop", ask[fields](b, "goal.stop", nil), fields{"stopped": false})
			b.expectDiagnostics("3 personal/tests", "7 personal/tests")

			b.choose("Apply the best so far", top)
			b.editor.delivered(true)
			equal(t, "the buffer", b.Text(), half)
			b.expectDiagnostics("7 personal/tests")
		})
	}
}

// halfway starts a run on calc.sh that has kept one fix, and waits for the reply with the other.
func (p *project) halfway(options editortest.Options) (buffer, *reply) {
	p.t.Helper()
	p.model.writes(half)
	held := p.model.holds(fixed)
	b := p.editor(options).open("calc.sh")
	b.do("goal.set", passing(fields{"run": true}))
	held.awaitRequest()
	return b, held
}

func TestTheApplySettingDecidesWhatIsOnlyOffered(t *testing.T) {
	t.Parallel()
	judged := fields{"objective": "add adds", "run": true}
	for name, c := range map[string]struct {
		settings  any
		objective fields
		applied   bool
	}{
		"default, judged": {nil, judged, false},
		"default, blind":  {nil, fields{"objective": "add adds", "criteria": []fields{{"run": "true"}}, "run": true}, false},
		"met, judged":     {fields{"apply": "met"}, judged, true},
		"never, proven":   {fields{"apply": "never"}, passing(fields{"run": true}), false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.model.writes(fixed)
			b := p.editor(editortest.Options{Settings: c.settings}).open("calc.sh")
			b.do("goal.set", c.objective)
			b.editor.finished(agent.Achieved, c.applied)
			if !c.applied {
				equal(t, "the buffer", b.Text(), broken)
				equal(t, "the status", b.status().Objectives[0].Status, "active")
				b.choose("Apply the met version", top)
				b.editor.delivered(true)
			}
			equal(t, "the buffer", b.Text(), fixed)
			equal(t, "the status", b.status().Objectives[0].Status, "done")
		})
	}
}

func TestAMetFileCostsNothingAndCanBeImprovedAnyway(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("calc.sh", strings.Replace(fixed, "$1 * 2", "$1 + $1 + 0", 1))
	p.model.writes(fixed)
	b := p.editor(editortest.Options{Settings: fields{"budget": fields{"iterations": 1}}}).open("calc.sh")
	b.do("goal.set", passing(fields{"run": true}))
	contains(t, b.editor.finished(agent.Achieved, false).Message, "Already met, nothing changed")
	equal(t, "model calls", len(p.model.Requests()), 0)

	b.choose("Improve anyway", top)
	contains(t, b.editor.finished(agent.Achieved, false).Message, "passed with and without the change")
	b.do("goal.apply", nil)
	b.editor.delivered(true)
	equal(t, "the buffer", b.Text(), fixed)
}

func TestAnEditorWithNoCapabilitiesGetsAPlainEditAndAMessage(t *testing.T) {
	t.Parallel()
	b, held := newProject(t).halfway(editortest.Options{Bare: true})
	held.release()
	b.editor.finished(agent.Achieved, true)
	equal(t, "the buffer", b.Text(), fixed)
	equal(t, "progress", len(b.editor.Messages("$/progress", "window/workDoneProgress/create", "workspace/codeLens/refresh")), 0)
	equal(t, "plain edits", len(next[applyEdit](b.editor, "workspace/applyEdit").Edit.Changes[b.URI]), 2)
	contains(t, next[ending](b.editor, "window/showMessage").Message, "Met and applied")
}

func TestEverySavedFormKeepsItsBytes(t *testing.T) {
	t.Parallel()
	for name, save := range map[string]func(string) string{
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"mixed endings":    func(s string) string { return strings.Replace(s, "\n", "\r\n", 1) },
		"BOM":              func(s string) string { return "\ufeff" + s },
		"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const before, after = "Café 🎉\nthé\n🎉 TODO 🎉\n", "Café 🎉 ok\nthé\n🎉 done 🎉\n"
			p := newProject(t)
			p.write("notes.txt", save(before))
			p.model.writes(after)
			b := p.editor(editortest.Options{Settings: fields{"apply": "met"}}).open("notes.txt")
			b.replace("Café 🎉", "Café 🎉 k")
			b.replace("k", "ok")
			b.do("goal.set", fields{"criteria": []fields{{"id": "todo", "forbid": "🎉 TODO"}}})
			b.expectDiagnostics("3 personal/todo")
			equal(t, "the end of the line", b.Diagnostics()[0].Range.End.Character, 10)
			b.do("goal.run", nil)
			b.editor.finished(agent.Achieved, true)
			must(t, b.Save())
			equal(t, "the file", p.read("notes.txt"), save(after))
		})
	}
}

func TestEachEditorGetsItsOwnSpellingOfAURIBack(t *testing.T) {
	t.Parallel()
	for name, spelling := range map[string]string{
		"VS Code": "s%20p%2B%C3%A9%40%5B1%5D%25.sh", "Neovim": "s%20p+%c3%a9@%5b1%5d%25.sh", "Helix": "s%20p+%C3%A9@[1]%25.sh",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.write("s p+é@[1]%.sh", broken)
			p.model.writes(fixed)
			e := p.editor(editortest.Options{})
			b := e.openURI(e.URI(".") + "/" + spelling)
			b.do("goal.set", passing(nil))
			b.do("goal.evaluate", fields{"uri": p.root + "/s p+é@[1]%.sh"})
			next[any](e, "goal/evaluated")
			equal(t, "diagnostics", len(b.Diagnostics()), 1)
			b.choose("Fix with model", top)
			end := e.finished(agent.Achieved, true)
			equal(t, "uri, file and buffer", []string{end.URI, end.Report.File, b.Text()}, []string{b.URI, "s p+é@[1]%.sh", fixed})
		})
	}
}
