package lsp_test

import (
	"strings"
	"testing"

	"goal-lsp/internal/batch"
	"goal-lsp/internal/editortest"
)

const withFixer = noTodo + "fix: sed -i s/TODO/done/ \"$GOAL_FILE\"\n"

type batchEnd struct {
	Run               int
	Message           string
	Offered, Declined bool
	Next              []string
	Report            batch.Report
}

func (e editor) fixAll(argument fields) batchEnd {
	e.t.Helper()
	must(e.t, e.whole("goal.fixWorkspace", argument, nil))
	return next[batchEnd](e, "goal/workspaceFixed")
}

func (e editor) applyAll(argument fields, applied bool) ending {
	e.t.Helper()
	must(e.t, e.whole("goal.applyWorkspace", argument, nil))
	end := next[ending](e, "goal/workspaceDelivered")
	equal(e.t, "applied, with "+end.Message, end.Applied, applied)
	return end
}

func backlog(t *testing.T, objective string) *project {
	p := newProject(t)
	p.write(".goals/tidy.yaml", objective)
	p.write("a.txt", "a\nTODO\n")
	p.write("b.txt", "b\r\nTODO\r\n")
	p.write("c.txt", "c\n")
	return p
}

func TestAnEditorWithNoPluginFixesAllFromTheObjectivesFile(t *testing.T) {
	t.Parallel()
	p := backlog(t, withFixer)
	e := p.editor(editortest.Options{CannotAsk: true})
	goals := e.open(".goals/tidy.yaml")
	goals.choose("Approve `sed", top)
	goals.choose("Fix all", top)
	end := next[batchEnd](e, "goal/workspaceFixed")
	equal(t, "declined", end.Declined, true)
	contains(t, end.Message, "“Yes, fix 2 files, for at most 80 model calls and 800,000 tokens”")

	goals.choose("Yes, fix 2 files", top)
	end = next[batchEnd](e, "goal/workspaceFixed")
	equal(t, "the next steps", end.Next, []string{"preview", "apply", "report"})
	goals.choose("Preview the fixes to 2 files", top)
	contains(t, next[struct{ URI string }](e, "window/showDocument").URI, ".diff")
	goals.choose("Apply the fixes to 2 files", top)
	equal(t, "the message", next[ending](e, "goal/workspaceDelivered").Message, "Applied to 2 files.")
	equal(t, "edits", len(e.Messages("workspace/applyEdit")), 1)
	a := e.open("a.txt")
	equal(t, "the texts", []string{a.Text(), e.open("b.txt").Text(), p.read("a.txt")}, []string{"a\ndone\n", "b\r\ndone\r\n", "a\nTODO\n"})
	equal(t, "what is left to review in a file", a.status().Offer == nil, true)
	lenses, err := goals.Lenses()
	must(t, err)
	equal(t, "the lenses", []any{len(lenses), lenses[0].Title}, []any{1, "Goal: met"})
}

func TestABatchAsksFirstAndSeesEditedBuffers(t *testing.T) {
	t.Parallel()
	p := backlog(t, withFixer)
	e := p.editor(editortest.Options{Plugin: true})
	contains(t, refused(t, e.whole("goal.fixWorkspace", nil, nil), requestFailed, "not approved"), `"unapproved"`)
	must(t, e.whole("goal.trust", nil, nil))
	refused(t, e.whole("goal.fixWorkspace", fields{"pursue": "tdy"}, nil), requestFailed, "choose from tidy")
	refused(t, e.whole("goal.fixWorkspace", fields{"jobs": -1}, nil), invalidParams, "jobs")
	a, c := e.open("a.txt"), e.open("c.txt")
	a.replace("TODO", "by hand")
	c.replace("c", "c\nTODO")
	e.Choose("Cancel")
	equal(t, "declined", e.fixAll(nil).Declined, true)
	contains(t, next[struct{ Message string }](e, "window/showMessageRequest").Message, "2 files to fix", "at most 80 model calls")
	equal(t, "batches", e.standing().LastBatch == nil, true)

	e.Choose("Fix")
	end := e.fixAll(nil)
	equal(t, "the message", end.Message, "Fixed 2 files. The change is ready to review.")
	equal(t, "the offer", *e.standing().Offer, struct{ Run, Files int }{end.Run, 2})
	var report struct{ Content string }
	must(t, e.whole("goal.report", fields{"format": "markdown"}, &report))
	contains(t, report.Content, "c.txt")
	c.replace("c", "first\n\n\nc")
	e.applyAll(nil, true)
	equal(t, "the texts", []string{a.Text(), c.Text()}, []string{"a\nby hand\n", "first\n\n\nc\ndone\n"})
	refused(t, e.whole("goal.applyWorkspace", nil, nil), requestFailed, "no batch is ready")
}

func TestWhatIsKeptOfABatchIsCheckedAgain(t *testing.T) {
	t.Parallel()
	p := backlog(t, withFixer)
	p.write("d.txt", "d\nTODO\n")
	p.write(".goals/pair.yaml", "files: '*.txt'\ncriteria: [{id: alike, run: 'test $(grep -c done a.txt) = $(grep -c done b.txt)'}]\n")
	e := p.editor(editortest.Options{Plugin: true})
	refused(t, e.whole("goal.fixWorkspace", fields{"pursue": "tidy"}, nil), requestFailed, "grep -c")
	must(t, e.whole("goal.trust", nil, nil))
	equal(t, "fixed", e.fixAll(fields{"pursue": "tidy", "confirmed": true}).Report.Summary.Fixed, 3)

	refused(t, e.whole("goal.applyWorkspace", fields{"files": []string{}}, nil), requestFailed, "every file is left out")
	refused(t, e.whole("goal.applyWorkspace", fields{"files": "c.txt"}, nil), requestFailed, "does not change c.txt")
	contains(t, e.applyAll(fields{"files": []string{"a.txt", "d.txt"}}, false).Message, "pair/alike")
	equal(t, "edits", len(e.Messages("workspace/applyEdit")), 0)
	equal(t, "files", len(e.applyAll(fields{"files": []string{"a.txt", "b.txt"}}, true).Files), 2)
	equal(t, "what is left", e.standing().Objectives[1].Files, []unmetFile{{"d.txt", 2, 1, false}})
	equal(t, "the last batch", e.standing().LastBatch.Summary, "found a fix for 3 files")
}

func TestAStoppedBatchOffersWhatItFound(t *testing.T) {
	t.Parallel()
	p := backlog(t, noTodo)
	p.model.writes("a\ndone\n")
	second := p.model.holds("b\ndone\n")
	e := p.editor(editortest.Options{Plugin: true})
	must(t, e.whole("goal.fixWorkspace", fields{"confirmed": true, "jobs": 1}, nil))
	second.awaitRequest()
	for said := ""; !strings.HasPrefix(said, "1 done · 1 left"); {
		said = next[struct{ Message string }](e, "goal/workspaceProgress").Message
	}
	now := e.standing()
	equal(t, "the live runs", now.Live, []struct{ File, URI string }{{"b.txt", e.URI("b.txt")}})
	equal(t, "the batch's files, and whether another can start", []any{now.Batch.Total, now.Objectives[0].CanFix}, []any{2, false})
	refused(t, e.whole("goal.fixWorkspace", nil, nil), requestFailed, "being fixed already")

	must(t, e.whole("goal.stopWorkspace", nil, nil))
	second.awaitHangUp()
	equal(t, "the message", next[batchEnd](e, "goal/workspaceFixed").Message, "Stopped: fixed 1 of 2 files, 1 left. The change is ready to review.")
	now = e.standing()
	equal(t, "what is offered and left", []any{now.Offer.Files, now.LastBatch.Left[0].Files[0].File}, []any{1, "b.txt"})
	must(t, e.whole("goal.discardWorkspace", nil, nil))
	equal(t, "the offer is gone", e.standing().Offer == nil, true)
	equal(t, "the discarded batch", e.standing().LastBatch.Summary, "found a fix for 1 of 2 files")
}

func TestABatchEndsWithTheServer(t *testing.T) {
	t.Parallel()
	p := backlog(t, noTodo)
	p.model.writes("a\ndone\n")
	second := p.model.holds("b\ndone\n")
	e := p.editor(editortest.Options{})
	must(t, e.whole("goal.fixWorkspace", fields{"confirmed": true, "jobs": 1}, nil))
	second.awaitRequest()
	must(t, e.Quit())
	second.awaitHangUp()

	second.release()
	end := p.editor(editortest.Options{}).fixAll(fields{"confirmed": true, "jobs": 1})
	equal(t, "who fixed each file", []batch.Author{end.Report.Files[0].By, end.Report.Files[1].By}, []batch.Author{batch.ByEarlier, batch.ByModel})
}
