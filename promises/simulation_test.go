package promises_test

import (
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
	simulate(t, func(t *testing.T, seed int, count func(string)) {
		s := newSimulation(t, histories.Example(seed))
		t.Cleanup(func() {
			s.journalMu.Lock()
			defer s.journalMu.Unlock()
			for _, event := range s.journal {
				count(event)
			}
		})
		s.play()
	})
}

// simulate plays a history for each seed, and logs how often each event was counted.
func simulate(t *testing.T, play func(t *testing.T, seed int, count func(event string))) {
	var mu sync.Mutex
	total := map[string]int{}
	count := func(event string) {
		mu.Lock()
		defer mu.Unlock()
		total[event]++
	}
	// Histories overlap, since each spends most of its time waiting. With t.Parallel all would stay in memory to the end.
	var playing errgroup.Group
	playing.SetLimit(6)
	for seed := *firstSeed; seed < *firstSeed+*historyCount; seed++ {
		playing.Go(func() error {
			t.Run(strconv.Itoa(seed), func(t *testing.T) { play(t, seed, count) })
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

	approved map[int]bool
	runs     map[int]*startedRun
	editors  []*editortest.Editor
	// heard is how many messages the editor had before this step.
	heard int

	// mu guards the rest, which the model and the editor's reader share with the user.
	mu     sync.Mutex
	step   step
	editor *editortest.Editor
	buffer *editortest.Buffer
	surroundings
	// began is the project as this step's action found it.
	began tree
	// meddled means that the user has changed it since.
	meddled bool
	// revision is that of the team objective, whose commands leave a mark named after it.
	revision int
	// stragglers counts the runs that were cut short, each of which may have had a call on its way.
	stragglers int
	// own is what the buffer would hold if the server had made no edit in this step, and words is all that was ever typed.
	own   string
	words []string
	// gone means that the user types no more in this step, and hung that the model has stopped answering.
	gone, hung                 bool
	calls, generations, stamps int
	testified                  map[testimony]bool

	journalMu sync.Mutex
	journal   []string
}

type startedRun struct {
	step  step
	start tree
	// calm means that the user did nothing but wait for its end.
	calm bool
}

func newSimulation(t *testing.T, h history) *simulation {
	s := &simulation{history: h, approved: map[int]bool{}, runs: map[int]*startedRun{}, testified: map[testimony]bool{}}
	s.project = newProject(t, s.answer)
	t.Cleanup(func() {
		if h.Steps = nil; t.Failed() {
			t.Logf("%#v\n%s", h, strings.Join(s.journal, "; "))
		}
	})
	return s
}

func (s *simulation) play() {
	t, h := s.t, s.history
	s.count("histories")
	s.count("editor: " + h.Editor)
	s.count(fmt.Sprintf("files: ending %q", h.Ending))
	s.count(fmt.Sprintf("checks: confined %v", h.Confined))

	text := strings.ReplaceAll(newFile(h.On...), "\n", h.Ending)
	if h.NoFinalNewline {
		text = strings.TrimSuffix(text, h.Ending)
	}
	s.write(target, s.bom()+text)
	s.write(expectations, newExpectations(true, 0))
	if h.Team != "" {
		s.pull()
	}
	s.start()
	must(t, s.buffer.Command("goal.set", s.personalObjective(h.Personal...), nil))
	if h.Team == "approved" {
		s.trust()
	}
	for _, step := range h.Steps {
		s.perform(step)
		s.locked(func() {
			s.gone = true
			s.reconcile()
			s.expectUntouched()
			s.expectOnlyApprovedCommands()
		})
	}
	must(t, s.editor.Quit())
	s.model.Close()
	s.expectUntouched()
	s.expectOnlyApprovedCommands()
	s.auditLedger()
}

func (s *simulation) count(event string) {
	s.journalMu.Lock()
	defer s.journalMu.Unlock()
	s.journal = append(s.journal, event)
}

// broke ends the history at a broken promise, which is counted by its kind.
func (s *simulation) broke(kind, format string, args ...any) {
	s.t.Helper()
	s.count("BROKEN " + kind)
	s.t.Fatalf("%s: %s", kind, fmt.Sprintf(format, args...))
}

func (s *simulation) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}
