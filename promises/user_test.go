package promises_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"goal-lsp/internal/editortest"
)

// start opens the file in a new editor, with a new server.
func (s *simulation) start() {
	h := s.history
	editor := s.edit(editortest.Options{
		Neovim: h.Editor == "Neovim", Bare: h.Editor == "unversioned",
		Settings: fields{"apply": h.Apply, "review": h.Review, "checks": fields{"confine": h.Confined}},
	})
	editor.BeforeEdit(s.typeAtEdit)
	s.editors = append(s.editors, editor)
	s.locked(func() {
		s.editor, s.second, s.secondEdited = editor, nil, false
		if s.reopen(); h.BothOpen {
			s.openSecond()
		}
	})
}

// reopen does nothing to a buffer that is open.
func (s *simulation) reopen() {
	var err error
	s.buffer, err = s.editor.Open(target)
	s.unheard = true
	must(s.t, err)
}

func (s *simulation) bom() string {
	if s.history.BOM {
		return "\ufeff"
	}
	return ""
}

// save saves the file, and the expectations if they are edited.
func (s *simulation) save() {
	if s.secondEdited {
		s.write(expectations, s.second.Text())
		s.editor.Notify("textDocument/didSave", fields{"textDocument": fields{"uri": s.second.URI}})
	}
	s.write(target, s.bom()+s.buffer.Text())
	s.editor.Notify("textDocument/didSave", fields{"textDocument": fields{"uri": s.buffer.URI}})
	s.typedIn, s.secondEdited, s.unheard = false, false, true
}

// interrupt saves before it leaves the file, so that nothing typed is the user's own loss.
func (s *simulation) interrupt(how string) {
	s.count("interruption: " + how)
	switch how {
	case "time":
		return
	case "stop":
		must(s.t, s.buffer.Command("goal.stop", nil, nil))
		return
	}
	s.locked(func() {
		s.gone = true
		s.reconcile()
		s.save()
	})
	switch how {
	case "close":
		s.buffer.Close()
	case "quit":
		must(s.t, s.editor.Quit())
		s.start()
	case "hang up":
		must(s.t, s.editor.HangUp())
		s.start()
	}
}

func (s *simulation) typeAtEdit() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if keys := s.step.AtEdit; len(keys) > 0 {
		s.press(keys[0], "as an edit arrives")
		// An editor with no versions takes the edit on the wrong lines, and must then be left alone while it is taken back.
		if s.step.AtEdit = keys[1:]; s.history.Editor == "unversioned" {
			s.gone = true
		}
	}
	return true
}

func (s *simulation) press(key keystroke, when string) {
	if s.gone || s.displaced == outdated {
		return
	}
	s.typedIn, s.meddled = true, true
	word := fmt.Sprintf("«%d»", len(s.words))
	var old, typed string
	switch key.Kind {
	case "line":
		old = "# About " + key.Switch
		typed = "# " + word + s.history.Ending + old
	case "word":
		old = "#" + key.Switch + ":"
		typed = old + " " + word
	case "turn":
		on := isOn(s.buffer.Text(), key.Switch)
		old, typed = setting(key.Switch, on), setting(key.Switch, !on)
	}
	if err := s.buffer.Replace(old, typed); err != nil {
		s.t.Errorf("typing %s: %v", when, err)
	}
	if s.own = strings.Replace(s.own, old, typed, 1); key.Kind != "turn" {
		s.words = append(s.words, word)
	}
	s.count("keystroke: " + when)
}

func noteRequest(uri string, n int) []byte {
	body, _ := json.Marshal(fields{"jsonrpc": "2.0", "id": fmt.Sprint("note-", n), "method": "workspace/executeCommand", "params": fields{
		"command": "goal.note", "arguments": []fields{{"uri": uri, "text": fmt.Sprint("Note ", n)}},
	}})
	return editortest.Frame(string(body))
}

func (s *simulation) mark(revision int) string {
	return filepath.Join(s.state, fmt.Sprint("ran-", revision))
}

// pull brings a new revision of the team's objective. In turn it changes only the fixer, and only the check.
func (s *simulation) pull() {
	s.revision++
	check, fixer := s.revision, s.revision-1
	if s.revision%2 == 0 {
		check, fixer = fixer, check
	}
	script := source + "[ $guard = on ]"
	if s.history.Linter {
		script = linterScript
	}
	objective, _ := json.Marshal(fields{
		"files": "*.sh", "on_save": true, "fix": fmt.Sprintf("true >'%s'; true", s.mark(max(1, fixer))),
		"criteria": []fields{{"id": "guard", "run": fmt.Sprintf("true >'%s'; %s", s.mark(check), script)}},
	})
	s.write(".goals/team.yaml", string(objective))
}

func (s *simulation) isApproved() bool { return s.history.Team == "" || s.approved[s.revision] }

func (s *simulation) trust() {
	s.expectOnlyApprovedCommands()
	must(s.t, s.buffer.Command("goal.trust", nil, nil))
	s.approved[s.revision] = true
}
