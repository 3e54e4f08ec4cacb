package promises_test

import (
	"encoding/json"
	"errors"
	"os"
	"strings"

	"goal-lsp/internal/editortest"
)

func (s *simulation) perform(step step) {
	s.count("user: " + step.Action)
	s.letServerCatchUp()
	s.heard = len(s.editor.Messages())
	must(s.t, os.WriteFile(s.luckFile(), []byte(step.Luck+"\n"), 0o644))
	s.locked(func() {
		s.step, s.own = step, s.buffer.Text()
		s.gone, s.hung, s.calls, s.generations = false, false, 0, 0
		for _, key := range step.Before {
			s.press(key, "between commands")
		}
		if s.happen(step.Event, "between commands"); step.isRun() {
			s.reconcile()
		}
		s.began, s.meddled = s.now(), false
	})
	switch step.Action {
	case "run", "resume":
		s.run(step)
	case "apply":
		s.apply(step)
	case "evaluate":
		s.evaluate(step)
	case "discard":
		must(s.t, s.buffer.Command("goal.discard", nil, nil))
	case "save":
		s.locked(s.save)
	case "restart":
		s.interrupt("quit")
	case "trust":
		s.trust()
	case "pull":
		s.pull()
	}
}

func (s *simulation) run(step step) {
	budget := fields{"iterations": step.Iterations, "calls": step.Calls}
	if step.Interruption == "time" {
		budget["time"] = "100ms"
	}
	var answer struct{ Run int }
	approved, editor, edits := s.isApproved(), s.editor, len(s.editor.Messages("workspace/applyEdit"))
	if s.refusedAsUntrusted(approved, s.buffer.Command("goal."+step.Action, fields{"pursue": step.Pursue, "budget": budget}, &answer)) {
		return
	}
	s.runs[answer.Run] = &startedRun{step: step, start: s.began}
	end, undisturbed := s.attend(step, "goal/finished", func(n notice) bool { return n.Report.Run == answer.Run })
	s.locked(func() {
		s.runs[answer.Run].calm = undisturbed && step.Interruption != "time" && s.stragglers == 0 && !s.meddled
		s.expectWithinBudget(step, end, undisturbed)
		if undisturbed && end.Applied {
			s.expectMet("the buffer", step.Pursue, s.now())
		}
	})
	sent := len(editor.Messages("workspace/applyEdit")) > edits
	// Typing that turns an edit back has the text checked again, which may take away the proof that the edit was sent on.
	proven := end.Report.Proven || len(step.AtEdit) > 0 && !end.Applied
	if allowed := s.history.Apply == "met" || s.history.Apply == "proven" && proven; sent && end.Report.Run != 0 && (!allowed || end.Report.Outcome != "met") {
		s.broke("an edit was sent unasked", "after %+v", end.Report)
	}
}

func (s *simulation) apply(step step) {
	err := s.buffer.Command("goal.apply", nil, nil)
	if err != nil && strings.Contains(err.Error(), "nothing is ready to review") {
		s.count("refused: nothing on offer")
		return
	}
	must(s.t, err)
	s.attend(step, "goal/delivered", func(notice) bool { return true })
}

func (s *simulation) evaluate(step step) {
	if s.refusedAsUntrusted(s.isApproved(), s.buffer.Command("goal.evaluate", nil, nil)) {
		return
	}
	// A check on save is announced too, but has only the team's criterion.
	end, _ := s.attend(step, "goal/evaluated", func(n notice) bool { return len(n.Criteria) != 1 || n.Criteria[0].ID != guardID })
	s.locked(func() { s.expectTrueVerdicts("an evaluation", end.Criteria, s.began) })
}

// attend waits for the notice that ends the step, and interrupts if the step says so. It then holds the buffer to the promises.
func (s *simulation) attend(step step, method string, ends func(notice) bool) (end notice, undisturbed bool) {
	editor := s.editor
	hasEnded := func() bool {
		for _, message := range editor.Messages()[s.heard:] {
			var n notice
			if message.Method == method && json.Unmarshal(message.Params, &n) == nil && ends(n) {
				end = n
				return true
			}
		}
		return false
	}
	must(s.t, editor.Await(method, func() (due bool) {
		s.locked(func() { due = s.hung })
		undisturbed = hasEnded()
		return undisturbed || due || step.After > 0 && len(editor.Messages()) >= s.heard+step.After
	}))
	isRun := method == "goal/finished"
	if how := step.Interruption; !undisturbed {
		if how == "time" && !isRun {
			how = "stop"
		}
		s.interrupt(how)
		// An evaluation that is stopped says nothing, and a server that has lost its editor cannot.
		if !hasEnded() && method != "goal/evaluated" && editor == s.editor {
			must(s.t, editor.Await(method+" after "+how, hasEnded))
		}
	}
	s.locked(func() {
		s.gone = true
		s.reopen()
		s.expectKept(end, undisturbed)
	})
	return end, undisturbed
}

// refusedAsUntrusted requires a refusal exactly when the team's commands are not approved.
func (s *simulation) refusedAsUntrusted(approved bool, err error) bool {
	if approved {
		must(s.t, err)
		return false
	}
	if refusal, ok := errors.AsType[*editortest.Error](err); !ok || !strings.Contains(refusal.Message, "not approved") {
		s.broke("self-authorisation: a command was not refused", "%v", err)
	}
	s.count("refused: not approved")
	return true
}
