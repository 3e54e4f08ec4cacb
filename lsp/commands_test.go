package lsp_test

import (
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"goal-lsp/agent"
	"goal-lsp/internal/config"
	"goal-lsp/internal/editortest"
	"goal-lsp/lsp"
	"goal-lsp/objectives"
)

func TestRefusalsSayWhatToDoAndChangeNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".env", "KEY=1\n")
	p.write("image.bin", "\x00\x01")
	p.write("large.txt", strings.Repeat("x", 1<<20+1))
	b := p.open("calc.sh")
	on := func(path string) fields { return fields{"uri": b.editor.URI(path), "objective": "x"} }
	for _, c := range []struct {
		command  string
		argument fields
		code     int
		words    string
	}{
		{"goal.nope", nil, invalidParams, "no command"},
		{"goal.run", fields{"uri": ""}, invalidParams, `"uri"`},
		{"goal.run", fields{"uri": 7}, invalidParams, `"uri"`},
		{"goal.run", fields{"uri": "untitled:Untitled-1"}, requestFailed, "save it first"},
		{"goal.run", nil, requestFailed, "has no objective: set one"},
		{"goal.run", fields{"budget": fields{"iteration": 1}}, invalidParams, "iterations"},
		{"goal.run", fields{"pursue": 7}, invalidParams, "pursue"},
		{"goal.resume", nil, requestFailed, "no run to resume"},
		{"goal.evaluate", nil, requestFailed, "set one first"},
		{"goal.set", nil, requestFailed, "criteria"},
		{"goal.set", fields{"objectve": "x", "criterion": "y"}, requestFailed, `"objective"`},
		{"goal.set", fields{"objective": "x", "run": "yes"}, invalidParams, "run"},
		{"goal.set", fields{"objective": "x", "command": "true"}, requestFailed, "preset"},
		{"goal.set", fields{"criteria": []fields{{"forbid": "("}}}, requestFailed, "forbid"},
		{"goal.set", fields{"preset": "nope"}, requestFailed, "no preset"},
		{"goal.set", fields{"preset": "tests"}, requestFailed, "needs a test command"},
		{"goal.set", on("missing/calc.sh"), requestFailed, "create it first"},
		{"goal.set", on("."), requestFailed, "is a folder"},
		{"goal.set", on(".env"), requestFailed, "secret"},
		{"goal.set", on("image.bin"), requestFailed, "binary"},
		{"goal.set", on("large.txt"), requestFailed, "1 MiB"},
		{"goal.update", fields{"objective": "x"}, requestFailed, "set one first"},
		{"goal.update", fields{"preset": "simplify"}, requestFailed, "goal.set"},
		{"goal.note", fields{"text": " "}, requestFailed, "needs text"},
		{"goal.share", fields{"name": "calc"}, requestFailed, "set one first"},
		{"goal.trust", fields{"commands": "all"}, invalidParams, "bad argument"},
		{"goal.preview", nil, requestFailed, "nothing is ready to review"},
		{"goal.apply", nil, requestFailed, "nothing is ready to review"},
		{"goal.restore", fields{"run": 9}, requestFailed, "no run 9"},
		{"goal.history", fields{"run": "last"}, invalidParams, "bad argument"},
	} {
		t.Run(c.command, func(t *testing.T) { refused(t, b.Command(c.command, c.argument, nil), c.code, c.words) })
	}
	refused(t, b.editor.Execute(editortest.Command{Command: "goal.run"}, nil), invalidParams, "one object")
	equal(t, "objectives, runs and model calls", []int{len(b.status().Objectives), len(b.history()), len(p.model.Requests())}, []int{0, 0, 0})
}

func TestDuringARunNoOtherStartsAndClearEndsIt(t *testing.T) {
	t.Parallel()
	b, held := newProject(t).halfway(editortest.Options{})
	refused(t, b.Command("goal.run", nil, nil), requestFailed, "run 1")
	refused(t, b.Command("goal.set", fields{"objective": "x", "run": true}, nil), requestFailed, "stop it first")
	refused(t, b.Command("goal.evaluate", nil, nil), requestFailed, "already")
	equal(t, "the statement", b.status().Objectives[0].Objective, "")

	b.do("goal.clear", nil)
	held.awaitHangUp()
	b.editor.finished(agent.Cancelled, false)
	now := b.status()
	equal(t, "objectives, offer and runs", []any{len(now.Objectives), now.Offer == nil, len(b.history())}, []any{0, true, 1})
	b.expectDiagnostics()
}

func TestUpdateKeepsTheCountersAndTheOtherKeys(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.model.writes(half, fixed)
	b := p.open("calc.sh")
	b.do("goal.set", passing(fields{"budget": fields{"iterations": 1}, "run": true}))
	b.editor.finished(agent.Exhausted, false)
	o := ask[status](b, "goal.update", fields{"objective": "add adds 🎉"}).Objectives[0]
	equal(t, "the objective", []any{o.Objective, o.IterationsUsed, o.Spec["budget"]}, []any{"add adds 🎉", 1, fields{"iterations": 1.0}})
	equal(t, "the answer", ask[fields](b, "goal.update", fields{"objective": nil, "run": true}), fields{"run": 2.0})
	equal(t, "the criteria", len(b.editor.finished(agent.Achieved, true).Report.Criteria), 1)
}

func TestEvaluateGivesVerdictsAndNoEdit(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	b := p.open("calc.sh")
	b.do("goal.set", passing(fields{"objective": "add adds"}))
	b.choose("Check this file", top)
	result := next[struct {
		Criteria []objectives.Result
		Message  string
	}](b.editor, "goal/evaluated")
	equal(t, "the result", []any{len(result.Criteria), result.Message}, []any{2, "0 of 2 met"})
	b.expectDiagnostics("3 personal/objective: It subtracts.", "3 personal/tests", "7 personal/tests")
	equal(t, "generations and runs", []int{len(p.model.prompts()), len(b.history())}, []int{0, 0})

	b.replace("", "# One.\n# Two.\n")
	b.expectDiagnostics("5 personal/objective: It subtracts. (stale", "5 personal/tests: add is wrong (stale", "9 personal/tests")
	b.replace("# One.\n# Two.\n", "")
	b.expectDiagnostics("3 personal/objective", "3 personal/tests", "7 personal/tests")
	equal(t, "after undoing", b.Diagnostics()[0].Message, "It subtracts.")
}

type preview struct {
	Text, Diff string
	Conflict   bool
}

func TestPreviewDiscardAndRestore(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	b, held := p.halfway(editortest.Options{Settings: fields{"apply": "never"}})
	held.release()
	b.editor.finished(agent.Achieved, false)

	b.replace("Arithmetic", "Sums")
	shown := ask[preview](b, "goal.preview", nil)
	equal(t, "the preview", []any{shown.Text, shown.Conflict}, []any{strings.Replace(fixed, "Arithmetic", "Sums", 1), false})
	scratch, err := url.Parse(next[ending](b.editor, "window/showDocument").URI)
	must(t, err)
	diff, err := os.ReadFile(scratch.Path)
	must(t, err)
	equal(t, "the file that is shown", string(diff), shown.Diff)
	contains(t, shown.Diff, "+  echo $(($1 * 2))")

	refused(t, b.Command("goal.discard", fields{"run": 7}, nil), requestFailed, "run 1 is")
	refused(t, b.Command("goal.apply", fields{"run": 1, "iteration": 3}, nil), requestFailed, "no text for attempt 3")
	refused(t, b.editor.open("test.sh").Command("goal.apply", fields{"run": 1}, nil), requestFailed, "is of calc.sh")
	b.choose("Discard", top)
	equal(t, "the offer", b.status().Offer, nil)
	equal(t, "the history of another run", ask[[]any](b, "goal.history", fields{"run": 7}), []any{})

	for iteration, want := range []string{broken, half, fixed} {
		b.do("goal.restore", fields{"run": 1, "iteration": iteration})
		b.editor.delivered(true)
		equal(t, "the buffer", b.Text(), want)
		equal(t, "the number of diagnostics", len(b.Diagnostics()), 2-iteration)
	}
}

func TestDiscardLeavesOtherOffers(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for _, name := range []string{"a", "b", "c", "d"} {
		p.write(".goals/"+name+".yaml", "files: calc.sh\ncriteria: [{forbid: Arithmetic}]\n")
	}
	b := p.editor(editortest.Options{Settings: fields{"apply": "never"}}).open("calc.sh")
	for _, name := range []string{"a", "b", "b", "c", "c", "d"} {
		p.model.writes(strings.Replace(broken, "Arithmetic", "Sums", 1))
		b.do("goal.run", fields{"pursue": name})
		b.editor.finished(agent.Achieved, false)
	}
	leaves := func(what string, argument fields, want int64) {
		t.Helper()
		b.do("goal.discard", argument)
		equal(t, what, ask[struct{ Offer struct{ Run int64 } }](b, "goal.status", nil).Offer.Run, want)
	}
	leaves("the offer for another objective", fields{"run": 6}, 5)
	refused(t, b.Command("goal.discard", fields{"run": 6}, nil), requestFailed, "run 5 is")
	leaves("the offer once an older one is discarded", fields{"run": 2}, 5)
	leaves("the offer once the newest is discarded, with the one that it replaced", nil, 3)
	leaves("the last offer", nil, 1)
	leaves("the offer once all are discarded", nil, 0)
	leaves("the offer after one discard too many", fields{"run": 1}, 0)
}

func TestShareWritesATeamObjectiveThatIsAlreadyTrusted(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	b := p.open("calc.sh")
	b.do("goal.set", passing(nil))
	equal(t, "the answer", ask[fields](b, "goal.share", fields{"name": "calc"}), fields{"count": 1.0, "path": ".goals/calc.yaml", "uri": b.editor.URI(".goals/calc.yaml")})
	contains(t, p.read(".goals/calc.yaml"), "calc.sh", "sh test.sh")
	now := b.status()
	equal(t, "objectives and unapproved", []any{len(now.Objectives), now.Objectives[0].Name, len(now.Unapproved)}, []any{1, "calc", 0})

	b.do("goal.set", fields{"objective": "x"})
	refused(t, b.Command("goal.share", fields{"name": "calc"}, nil), requestFailed, "already exists")
}

func TestWithNoModelTheRunSaysHowToSetOne(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	settings := func(editor config.Layer) (config.Settings, error) {
		settings, err := config.Load(editor)
		settings.Database = filepath.Join(p.state, "goals.db")
		return settings, err
	}
	e := editor{editortest.Connect(func(in io.Reader, out io.Writer) error {
		return lsp.Serve(t.Context(), in, out, lsp.Options{Settings: settings})
	}, editortest.Options{Root: p.root}), t}
	_, err := e.Initialize()
	must(t, err)
	e.open("calc.sh").do("goal.set", passing(fields{"run": true}))
	equal(t, "the problem", e.finished(agent.Failed, false).Report.Problem, "no_model")
	contains(t, next[ending](e, "window/showMessage").Message, "OPENAI_API_KEY")
	must(t, e.Quit())
}

func TestABrokenDatabaseLeavesPatternsWorking(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	must(t, os.WriteFile(filepath.Join(p.state, "goals.db"), []byte(strings.Repeat("not a database\n", 100)), 0o600))
	p.write(".goals/style.yaml", "criteria: [{id: minus, forbid: ' - '}]\n")
	b := p.open("calc.sh")
	b.expectDiagnostics("3 style/minus")
	refused(t, b.Command("goal.run", nil, nil), requestFailed, "goals.db")
}
