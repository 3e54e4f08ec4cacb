package lsp_test

import (
	"os"
	"path/filepath"
	"testing"

	"goal-lsp/agent"
	"goal-lsp/internal/editortest"
)

// linted opens two files that each have one finding of a folder-wide linter, which runs on save.
func linted(t *testing.T) (p *project, a, b buffer) {
	p = newProject(t)
	p.write(".goals/lint.yaml", "files: '*.txt'\non_save: true\ncriteria: [{id: words, run: sh lint.sh}]\n")
	p.write("lint.sh", "! grep -Hn bad *.txt | sed 's/:bad/: W1 a bad word/' | grep .\n")
	p.write("a.txt", "bad\n")
	p.write("b.txt", "fine\nbad\n")
	e := p.editor(editortest.Options{})
	a, b = e.open("a.txt"), e.open("b.txt")
	a.do("goal.trust", nil)
	a.do("goal.evaluate", nil)
	a.expectDiagnostics("1 lint/words: W1")
	b.expectDiagnostics("2 lint/words: W1")
	return p, a, b
}

func TestOneRunOfASharedCommandUpdatesEveryOpenFile(t *testing.T) {
	t.Parallel()
	_, a, b := linted(t)
	for _, mended := range []buffer{a, b} {
		mended.replace("bad", "good")
		must(t, mended.Save())
		next[fields](a.editor, "goal/evaluated")
		mended.expectDiagnostics()
	}
	a.expectDiagnostics()
	contains(t, a.status().Summary+"$", "· met$")
}

func TestAVerdictIsStaleWhileTheProjectDiffers(t *testing.T) {
	t.Parallel()
	p, a, b := linted(t)
	const stale = "1 lint/words: W1 a bad word (stale: the project changed"
	b.replace("fine", "typed")
	a.expectDiagnostics(stale)
	b.replace("typed", "fine")
	contains(t, a.status().Summary+"$", "· not met$")
	p.write("lint.sh", "true\n")
	a.expectDiagnostics(stale)
}

func TestARunIsDeliveredUnderTodaysObjectives(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		move func(*project)
		why  string
	}{
		"a new guard": {func(p *project) { p.write(".goals/no.yaml", `criteria: [{id: plus, forbid: '\+'}]`) }, "no/plus is no longer met"},
		"a new test":  {func(p *project) { p.write("test.sh", "echo calc.sh:1: always; false") }, "test.sh` is not met"},
		"a checkout":  {func(p *project) { p.write("calc.sh", "# Another branch.\n"+broken) }, "changed on disk"},
		"a deletion":  {func(p *project) { must(p.t, os.Remove(filepath.Join(p.root, "calc.sh"))) }, "deleted or moved"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			b, held := p.halfway(editortest.Options{})
			c.move(p)
			held.release()
			contains(t, b.editor.finished(agent.Achieved, false).Message, c.why)
			equal(t, "the buffer and the status", []string{b.Text(), b.status().Objectives[0].Status}, []string{broken, "active"})
		})
	}
}
