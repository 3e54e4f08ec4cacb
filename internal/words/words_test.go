package words

import (
	"testing"
	"time"

	"goal-lsp/agent"
	"goal-lsp/objectives"
)

func parsed(t *testing.T, path, source string) objectives.Objective {
	t.Helper()
	o, err := objectives.Parse(path, []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return o
}

type said struct{ got, want string }

func compare(t *testing.T, all []said) {
	t.Helper()
	for _, c := range all {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestNoPresetShowsItsInstructionsAsItsTitle(t *testing.T) {
	for _, preset := range objectives.Presets() {
		o, err := preset.Objective("make test", "x is unused")
		if err != nil {
			t.Fatal(err)
		}
		want := preset.Title
		if preset.ID == "diagnostic" {
			want = "Fix “x is unused”"
			compare(t, []said{{Label(o.Criteria[0]), "Fixes: x is unused"}})
		}
		compare(t, []said{{Title(o), want}})
	}
}

func TestCriteriaAreNamedByAChosenIDOrByWhatTheyAsk(t *testing.T) {
	own := parsed(t, "", "criteria: [{run: make test}, Reads well, {run: bench, measure: '(.*)', at_most: 80%}]")
	team := parsed(t, ".goals/style.yaml", "criteria: [{id: todo, forbid: TODO}, {match: Copyright}]")
	both := []objectives.Objective{own, team}
	compare(t, []said{
		{Title(own), "`make test` passes"},
		{Title(team), "style"},
		{Label(own.Criteria[2]), "`bench` measures at most 80% of the start"},
		{Label(team.Criteria[0]), "No `TODO`"},
		{Sentence("personal/c1, personal/c2, style/todo, style/c2", both), "`make test`, “Reads well”, style/todo, “Contains `Copyright`”"},
	})
}

func TestVerdictsAndTallies(t *testing.T) {
	met := objectives.Result{Kind: objectives.Forbid, Verdict: objectives.Met}
	found := objectives.Result{Kind: objectives.Forbid, Verdict: objectives.Unmet, Findings: make([]objectives.Finding, 2)}
	tests := objectives.Result{Kind: objectives.Run, Verdict: objectives.Unmet, Tests: &objectives.Tests{Passed: 2, Failed: 1}}
	lintFails := objectives.Result{Kind: objectives.Run, Verdict: objectives.Unmet, Tests: &objectives.Tests{Passed: 3}}
	unrun := objectives.Result{Kind: objectives.Judge, Verdict: objectives.Unknown, Reason: "not judged, since a check fails"}
	guard := objectives.Result{Verdict: objectives.Unmet, Guard: true}
	compare(t, []said{
		{Verdict(found), "found 2 times"},
		{Verdict(lintFails), "fails"},
		{Verdict(unrun), "not checked"},
		{Verdict(objectives.Result{Kind: objectives.Run, Verdict: objectives.Met, Blind: true}), "passes, but proves nothing about this file"},
		{Tally(nil), ""},
		{Tally([]objectives.Result{tests}), "2 of 3 tests pass"},
		{Tally([]objectives.Result{unrun}), "not checked yet"},
		{Tally([]objectives.Result{met, guard}), "met"},
		{Tally([]objectives.Result{found, found}), "0 of 2 met"},
		{Tally([]objectives.Result{tests, unrun}), "2 of 3 tests pass, 1 not checked"},
		{Tally([]objectives.Result{found, unrun}), "not met, 1 not checked"},
		{Tally([]objectives.Result{met, unrun}), "1 of 1 met, 1 not checked"},
		{Tally([]objectives.Result{met, tests, unrun}), "1 of 2 met (2 of 3 tests pass), 1 not checked"},
	})
}

func TestRuns(t *testing.T) {
	metBy := func(kind objectives.Kind) agent.Report {
		return agent.Report{Outcome: agent.Achieved, Criteria: []objectives.Result{{Kind: kind, Verdict: objectives.Met}}}
	}
	compare(t, []said{
		{Outcome(metBy(objectives.Forbid)), "met"},
		{Outcome(metBy(objectives.Run)), "met, but not proven"},
		{Outcome(metBy(objectives.Judge)), "met, in a model's view"},
		{Outcome(agent.Report{Outcome: agent.Exhausted, Reason: "the iterations budget (5) ran out"}), "out of attempts"},
		{Outcome(agent.Report{Outcome: agent.Stalled}), "no progress"},
		{Sentence("exhausted: the time budget (20m0s) ran out", nil), "it used up its 20 min"},
		{Sentence("the tokens budget (5000) ran out", nil), "it used up its 5,000 tokens"},
		{Sentence("4 iterations in a row brought no progress", nil), "4 attempts in a row brought no progress"},
		{Sentence("met at iteration 2", nil), "met at attempt 2"},
		{Iteration(agent.Iteration{Reason: "elision: write the whole file"}, nil), "it left code out"},
		{Duration(400 * time.Millisecond), "0.4s"},
		{Duration(65 * time.Minute), "1 h 5 min"},
	})
}
