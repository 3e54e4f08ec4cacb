package promises_test

import (
	"sync"

	"goal-lsp/internal/editortest"
)

// inEditor makes the run from the first part. A change that wide is never delivered unasked, so the user applies it.
func (s *changeSimulation) inEditor() (run report, applied bool) {
	h, t := s.history, s.t
	editor := s.edit(editortest.Options{Neovim: h.Desk == "Neovim", Settings: fields{"apply": "met", "review": "never", "checks": fields{"confine": false}}})
	s.buffers = map[string]*editortest.Buffer{}
	open := func(file string) {
		buffer, err := editor.Open(file)
		must(t, err)
		s.buffers[file] = buffer
	}
	for _, file := range append([]string{"a.sh"}, h.Open...) {
		open(file)
	}
	first := s.buffers["a.sh"]
	must(t, first.Command("goal.set", fields{"criteria": []fields{{"run": "sh " + partsTest}}}, nil))
	must(t, first.Command("goal.run", fields{"edit": "**", "budget": fields{"iterations": len(h.Candidates)}}, nil))
	var finished, delivered notice
	must(t, editor.Next("goal/finished", &finished))
	s.said = finished.Message
	equal(t, "edits that were sent unasked", len(editor.Messages("workspace/applyEdit")), 0)
	if s.expectUntouched(); finished.Report.Best == 0 {
		return finished.Report, false
	}

	s.press(h.BeforeApply, "before apply")
	var once sync.Once
	editor.BeforeEdit(func() bool {
		once.Do(func() {
			// The protocol cannot guard the deletion of a file that is not open against a save at this very moment.
			if len(h.Landing) > 0 && (h.Landing[0].File != oldPart || s.buffers[oldPart] != nil) {
				s.press(h.Landing, "as an edit arrives")
			}
		})
		return true
	})
	must(t, first.Command("goal.apply", nil, nil))
	must(t, editor.Next("goal/delivered", &delivered))
	s.said += "\n" + delivered.Message
	for file := range s.now() { // The edit may have loaded any of them.
		open(file)
	}
	return finished.Report, delivered.Applied
}
