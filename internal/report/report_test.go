package report

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"goal-lsp/agent"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

// terminal is a live screen of that many columns, without colour.
func terminal(columns int) (*Screen, *strings.Builder) {
	out := &strings.Builder{}
	return &Screen{w: out, terminal: true, live: true, width: func() int { return columns }}, out
}

func TestSummary(t *testing.T) {
	run := agent.Report{
		Run: 7, File: "price.go", Outcome: agent.Exhausted, Reason: "the time budget (1m) ran out", DurationMS: 61_400,
		Iterations: make([]agent.Iteration, 2), Usage: agent.Usage{Calls: 1, PromptTokens: 1_200_000, CompletionTokens: 34},
		Basis: "p/build proved by running a command", Warnings: []string{"Look closely: 40 lines were deleted"},
		Criteria: []objectives.Result{
			{ID: "p/build", Verdict: objectives.Met, Reason: "passed"},
			{ID: "p/tests", Verdict: objectives.Unmet, Reason: "exit 1: TestA (and 4 more)", Findings: []objectives.Finding{
				{Line: 3, Message: "TestA"}, {File: "price_test.go", Line: 9, Message: "TestB"}, {Message: "TestC"},
				{Line: 4, Message: "TestD"}, {Line: 5, Message: "TestE"},
			}},
			{ID: "q/plain", Verdict: objectives.Unknown, Score: 3, Guard: true, Optional: true,
				Reason: "The rounding is spread over three functions and is hard to follow"},
		},
	}
	objs := []objectives.Objective{{Criteria: []objectives.Criterion{
		{ID: "p/build", Kind: objectives.Run, Text: "go build"},
		{ID: "q/plain", Kind: objectives.Judge, Text: "It is plain"},
	}}}
	const want = `
✗ out of time · it used up its 1 min
  ✓ p/build: ` + "`go build`" + ` passes
    met
  ✗ p/tests
    not met: exit 1: TestA (and 4 more)
    at price.go:3
    at price_test.go:9: TestB
    at price.go:4: TestD
    and 1 more
  ? q/plain: It is plain
    cannot tell (must not get worse, optional): The rounding is
    spread over three functions and is hard to follow

  p/build proved by running a command.
  ! Look closely: 40 lines were deleted
  run 7 · 2 attempts · 1 model call · 1,200,034 tokens · 1 min
  1s
`
	s, out := terminal(64)
	s.Summary(run, objs)
	if out.String() != want {
		t.Errorf("got:%s\nwant:%s", out, want)
	}
}

func TestOnlyAKeptAttemptIsCalledMet(t *testing.T) {
	for decision, want := range map[agent.Decision]bool{agent.Kept: true, agent.Discarded: false} {
		s, out := terminal(80)
		s.iteration("", agent.Iteration{N: 1, Decision: decision, Reason: "why", Criteria: []objectives.Result{{ID: "p/build", Verdict: objectives.Met}}}, nil)
		if strings.Contains(out.String(), "met") != want {
			t.Errorf("got %q", out)
		}
	}
}

func TestNoViewPassesControlSequences(t *testing.T) {
	const said = "a\x1b[2J\x1b]0;title\a\u009b1m\r\b\u202ez"
	results := []objectives.Result{{ID: said, Reason: said, Findings: []objectives.Finding{{File: said, Line: 1, Message: said + "."}}}}
	run := agent.Report{
		File: said, Reason: said, Basis: said, Warnings: []string{said}, Criteria: results,
		Iterations: []agent.Iteration{{N: 1, Reason: said, Review: said, Flags: []string{said}}},
	}
	objective := objectives.Objective{Name: objectives.Personal, Criteria: []objectives.Criterion{{ID: said, Text: said}}}
	status := Status{
		File: said, Notes: []string{said}, Obstacles: []string{said}, LastRun: &run,
		Objectives: []Standing{{Objective: objective, Reason: said, Why: said}},
	}
	for name, show := range map[string]func(*Screen){
		"summary": func(s *Screen) { s.Summary(run, []objectives.Objective{objective}) },
		"history": func(s *Screen) { s.History([]agent.Report{run}, func(int64) []objectives.Objective { return nil }) },
		"runs":    func(s *Screen) { s.Runs([]agent.Report{run}) },
		"status":  func(s *Screen) { s.Status(status) },
		"diff":    func(s *Screen) { s.Diff(text.Unified(said, "", said)) },
		"text":    func(s *Screen) { s.Text(said) },
		"say":     func(s *Screen) { s.Say("%s", said) },
		"steps":   func(s *Screen) { s.Steps(Step{"To go on", said}) },
		"json":    func(s *Screen) { _ = s.JSON(run) },
	} {
		s, out := terminal(80)
		show(s)
		if strings.ContainsAny(out.String(), "\x1b\a\u009b\r\b\u202e") || !strings.Contains(out.String(), "z") {
			t.Errorf("%s printed %q", name, out)
		}
	}
}

func TestLiveLineFitsAndIsErased(t *testing.T) {
	const columns, erase = 20, "\r" + ansi.EraseLineRight
	s, out := terminal(columns)
	progress := s.Progress()
	progress.Stage(agent.Progress{Iteration: 2, Iterations: 5, Stage: "judging", Met: 3, Total: 4})
	_ = progress.Iteration(agent.Iteration{N: 2, Decision: agent.Kept, Reason: "won"}, agent.Report{}, "")
	progress.Close()

	drawn := strings.Split(out.String(), erase)
	if got := string([]rune(drawn[0])[1:]); got != " 2/5 judging · 3 …" {
		t.Errorf("the live line is %q", got)
	}
	var lasting strings.Builder
	for _, frame := range drawn {
		lasting.WriteString(frame[:strings.LastIndexByte(frame, '\n')+1])
	}
	if lasting.String() != "#2  kept      won\n" || !strings.HasSuffix(out.String(), erase) {
		t.Errorf("the screen got %q", out)
	}
}
