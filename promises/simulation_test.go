package promises_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"goal-lsp/internal/editortest"
)

var (
	historyCount = flag.Int("histories", 60, "how many histories to simulate")
	firstSeed    = flag.Int("seed", 1, "the seed of the first history")
)

func TestSimulation(t *testing.T) {
	var mu sync.Mutex
	total := map[string]int{}
	// Histories overlap, since each spends most of its time waiting. With t.Parallel all would stay in memory to the end.
	var playing errgroup.Group
	playing.SetLimit(6)
	for seed := *firstSeed; seed < *firstSeed+*historyCount; seed++ {
		playing.Go(func() error {
			t.Run(strconv.Itoa(seed), func(t *testing.T) {
				s := simulate(t, histories.Example(seed))
				mu.Lock()
				defer mu.Unlock()
				for event, n := range s.counts {
					total[event] += n
				}
			})
			return nil
		})
	}
	must(t, playing.Wait())
	for _, event := range slices.Sorted(maps.Keys(total)) {
		t.Logf("%7d %s", total[event], event)
	}
}

// A simulation plays one history against the real server.
type simulation struct {
	*project
	history history

	// revision is that of the team objective, whose commands leave a mark named after it.
	revision int
	approved map[int]bool
	runs     map[int]*startedRun
	// stragglers counts the runs that were cut short, each of which may have had a call on its way.
	stragglers int
	editors    []*editortest.Editor
	// heard is how many messages the editor had before this step.
	heard int

	// mu guards the rest, which the model and the editor's reader share with the user.
	mu     sync.Mutex
	step   step
	editor *editortest.Editor
	buffer *editortest.Buffer
	// own is what the buffer would hold if the server had made no edit in this step, and words is all that was ever typed.
	own   string
	words []string
	// gone means that the user types no more in this step, and hung that the model has stopped answering.
	gone, hung                 bool
	calls, generations, stamps int
	testified                  map[testimony]bool

	journalMu sync.Mutex
	counts    map[string]int
	journal   []string
}

type startedRun struct {
	step  step
	start string
}

func simulate(t *testing.T, h history) *simulation {
	s := &simulation{history: h, approved: map[int]bool{}, runs: map[int]*startedRun{}, testified: map[testimony]bool{}, counts: map[string]int{}}
	s.project = newProject(t, s.answer)
	t.Cleanup(func() {
		if h.Steps = nil; t.Failed() {
			t.Logf("%#v\n%s", h, strings.Join(s.journal, "; "))
		}
	})
	s.count("histories")
	s.count("editor: " + h.Editor)
	s.count(fmt.Sprintf("files: ending %q", h.Ending))
	s.count(fmt.Sprintf("checks: confined %v", h.Confined))

	text := strings.ReplaceAll(newFile(h.On...), "\n", h.Ending)
	if h.NoFinalNewline {
		text = strings.TrimSuffix(text, h.Ending)
	}
	s.write(target, s.bom()+text)
	if h.Team != "" {
		s.pull()
	}
	s.start()
	must(t, s.buffer.Command("goal.set", personalObjective(h.Personal...), nil))
	if h.Team == "approved" {
		s.trust()
	}
	for _, step := range h.Steps {
		s.perform(step)
		s.expectUntouched()
		s.expectOnlyApprovedCommands()
	}
	must(t, s.editor.Quit())
	s.model.Close()
	s.expectUntouched()
	s.expectOnlyApprovedCommands()
	s.auditLedger()
	return s
}

func (s *simulation) count(event string) {
	s.journalMu.Lock()
	defer s.journalMu.Unlock()
	s.counts[event]++
	s.journal = append(s.journal, event)
}

func (s *simulation) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *simulation) perform(step step) {
	s.count("user: " + step.Action)
	s.heard = len(s.editor.Messages())
	s.locked(func() {
		s.step, s.own = step, s.buffer.Text()
		s.gone, s.hung, s.calls, s.generations = false, false, 0, 0
		for _, key := range step.Before {
			s.press(key, "between commands")
		}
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
	start, editor, edits := s.buffer.Text(), s.editor, len(s.editor.Messages("workspace/applyEdit"))
	if s.refusedAsUntrusted(s.buffer.Command("goal."+step.Action, fields{"pursue": step.Pursue, "budget": budget}, &answer)) {
		return
	}
	s.runs[answer.Run] = &startedRun{step, start}
	end, undisturbed := s.attend(step, "goal/finished", func(n notice) bool { return n.Report.Run == answer.Run })
	s.locked(func() {
		s.expectWithinBudget(step, end, undisturbed)
		if undisturbed && end.Applied {
			s.expectMet("the buffer", step.Pursue, s.buffer.Text())
		}
	})
	sent := len(editor.Messages("workspace/applyEdit")) > edits
	if allowed := s.history.Apply == "met" || s.history.Apply == "proven" && end.Report.Proven; sent && end.Report.Run != 0 && (!allowed || end.Report.Outcome != "met") {
		s.t.Fatalf("an edit was sent unasked, after %+v", end.Report)
	}
}

func (s *simulation) apply(step step) {
	err := s.buffer.Command("goal.apply", nil, nil)
	if err != nil && strings.Contains(err.Error(), "nothing is on offer") {
		s.count("refused: nothing on offer")
		return
	}
	must(s.t, err)
	s.attend(step, "goal/delivered", func(notice) bool { return true })
}

func (s *simulation) evaluate(step step) {
	text := s.buffer.Text()
	if s.refusedAsUntrusted(s.buffer.Command("goal.evaluate", nil, nil)) {
		return
	}
	// A check on save is announced too, but has only the team's criterion.
	end, _ := s.attend(step, "goal/evaluated", func(n notice) bool { return len(n.Criteria) != 1 || n.Criteria[0].ID != guardID })
	s.locked(func() { s.expectTrueVerdicts("an evaluation", end.Criteria, text) })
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
func (s *simulation) refusedAsUntrusted(err error) bool {
	if s.history.Team == "" || s.approved[s.revision] {
		must(s.t, err)
		return false
	}
	if refusal, ok := errors.AsType[*editortest.Error](err); !ok || !strings.Contains(refusal.Message, "not approved") {
		s.t.Fatalf("unapproved commands were not refused: %v", err)
	}
	s.count("refused: not approved")
	return true
}
