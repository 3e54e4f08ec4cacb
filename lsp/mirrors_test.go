package lsp_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"goal-lsp/internal/editortest"
)

func TestSavingEveryBufferNeedsFewMirrors(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".goals/each.yaml", "files: '*.txt'\non_save: true\ncriteria: [{id: good, run: 'grep good \"$GOAL_FILE\"'}]\n")
	e := p.editor(editortest.Options{})
	var buffers []buffer
	for n := range 16 {
		name := fmt.Sprintf("f%d.txt", n)
		p.write(name, "bad\n")
		buffers = append(buffers, e.open(name))
	}
	buffers[0].do("goal.trust", nil)
	for _, b := range buffers {
		must(t, b.Save())
	}
	for evaluated := map[any]bool{}; len(evaluated) < len(buffers); {
		evaluated[next[fields](e, "goal/evaluated")["uri"]] = true
	}
	if mirrors, _ := filepath.Glob(filepath.Join(p.state, "cache", "shadows", "*", "work")); len(mirrors) < 1 || len(mirrors) > 4 {
		t.Errorf("%d mirrors", len(mirrors))
	}
}
