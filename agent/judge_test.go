package agent

import (
	"context"
	"strings"
	"testing"

	"goal-lsp/objectives"
)

// judging answers the judge's first calls with these replies.
func judging(replies ...string) func(context.Context, int, Prompt) (*Reply, error) {
	return func(_ context.Context, _ int, p Prompt) (*Reply, error) {
		if p.Role != Judge || len(replies) == 0 {
			return nil, nil
		}
		reply := &Reply{Text: replies[0]}
		replies = replies[1:]
		return reply, nil
	}
}

const once = "budget: {iterations: 1}"

func TestJudging(t *testing.T) {
	const graded = "{id: j, judge: It reads well, min_score: 4}"
	tell(t, []story{
		{name: "a judge cannot rescue a failing check", objective: criteria(tests, opinion) + once, world: world{start: "t:A", replies: list("t:A j")},
			outcome: "exhausted", iterations: list("kept: personal/j is met"), delivers: "t:A j", spends: "judge generate judge"},
		{name: "a green check does not excuse the statement", objective: "objective: It is right\n" + criteria(tests), world: world{start: "t", replies: list("t objective")},
			outcome: "met", iterations: list("kept"), delivers: "t objective", spends: "judge generate judge confirm"},
		{name: "no judging once a check regressed", objective: criteria(tests, opinion) + once, world: world{start: "t", replies: list("j")},
			outcome: "exhausted", iterations: list("discarded: personal/t"), delivers: "t", spends: "judge generate"},
		{name: "a start that is met is confirmed", objective: criteria(opinion), world: world{start: "j"}, outcome: "met: already", delivers: "j", spends: "judge confirm"},
		{name: "dissent is unmet", objective: criteria(opinion) + once, world: world{start: "x", replies: list("j?")},
			outcome: "exhausted", iterations: list("discarded"), delivers: "x", spends: "judge generate review judge confirm"},
		{name: "no budget to confirm is not met", objective: criteria(opinion) + "budget: {calls: 1}", world: world{start: "j"},
			outcome: "exhausted: the calls budget", delivers: "j", spends: "judge", also: verdictIs("personal/j", objectives.Unknown)},
		{name: "an unreadable verdict is asked for again", objective: criteria(opinion), world: world{start: "j", intercept: judging("True.")},
			outcome: "met", delivers: "j", spends: "judge judge confirm"},
		{name: "an overall verdict counts for nothing", objective: criteria(opinion), outcome: "blocked", iterations: list("discarded"), delivers: "j", spends: "judge generate",
			world: world{start: "j", replies: list(":BLOCKED: no"), intercept: judging(`{"met":true,"verdicts":[{"id":"personal/j","verdict":"unmet"}]}`)}},
		{name: "and cannot fail what is met", objective: criteria(opinion), outcome: "met", delivers: "j", spends: "judge confirm",
			world: world{start: "j", intercept: judging(`{"met":false,"verdicts":[{"id":"personal/j","verdict":"met"}]}`)}},
		{name: "an unjudged start lets no unmet candidate win", objective: criteria(graded) + once, world: world{start: "j=3", replies: list("j=2"), intercept: judging("not complete", "{}")},
			outcome: "exhausted", iterations: list("discarded"), delivers: "j=3", spends: "judge judge generate review judge", also: verdictIs("personal/j", objectives.Unknown)},
		{name: "a score is progress", objective: criteria(graded), world: world{start: "j=2", replies: list("j=1", "j=3", "j=4")},
			outcome: "met", iterations: list("discarded: personal/j fell from 2 to 1", "kept: personal/j rose from 2 to 3", "kept: personal/j is met"), delivers: "j=4", spends: "-"},
		{name: "any score beats an empty file", objective: criteria(graded) + once, world: world{replies: list("j=3")},
			outcome: "exhausted", iterations: list("kept"), delivers: "j=3", spends: "generate review judge"},
		{name: "a score does not overrule a judge that cannot tell", objective: criteria(graded) + "budget: {calls: 1}", outcome: "exhausted", delivers: "j", spends: "judge",
			world: world{start: "j", intercept: judging(`{"verdicts":[{"id":"personal/j","verdict":"unknown","score":4}]}`)}, also: verdictIs("personal/j", objectives.Unknown)},
		{name: "a graded criterion needs its score", objective: criteria(graded) + "budget: {calls: 2}", world: world{start: "j"},
			outcome: "exhausted", delivers: "j", spends: "judge judge", also: verdictIs("personal/j", objectives.Unknown)},
		{name: "two opinions sink a command's progress", objective: criteria(tests, opinion) + once, world: world{start: "j", replies: list("t")},
			outcome: "exhausted", iterations: list("discarded: personal/j is no longer met"), delivers: "j", spends: "judge generate judge confirm"},
		{name: "one does not, nor does it lower the bar", objective: criteria(tests, lint, opinion), world: world{start: "j", review: "never", replies: list("t j!", "t u", "t u j")},
			outcome: "met", iterations: list("kept: personal/t is met", "discarded: personal/j is no longer met", "kept"), delivers: "t u j", spends: "-"},
		{name: "a judge that fails cannot speak for what held", objective: criteria(tests, opinion), world: world{start: "j", replies: list("t j"), intercept: failingCall(3, errBroken)},
			outcome: "failed", iterations: list("discarded"), delivers: "j", spends: "judge generate judge"},
		{name: "a judged guard holds", objective: criteria("{id: a, match: aa}"), guard: criteria(opinion), world: world{start: "j", review: "never", replies: list("aa", "aa j")},
			outcome: "met", iterations: list("discarded: team/j", "kept"), delivers: "aa j", spends: "judge generate judge generate judge"},
	})
}

func TestImprove(t *testing.T) {
	const improve = "{id: i, improve: Shorter}"
	const second = `{"better":"B","meaning_kept":true}`
	tell(t, []story{
		{name: "goes on to the end of the budget", objective: criteria(improve) + "budget: {iterations: 4}", world: world{start: "i=1", review: "never", replies: list("i=3", "i=2", "i=3 x", "i=4")},
			outcome: "met: met at iteration 4", iterations: list("kept", "discarded: personal/i does not improve on the best", "discarded: no criterion got better", "kept"), delivers: "i=4",
			spends: "generate prefer prefer generate prefer generate prefer generate prefer prefer"},
		{name: "a preference for one position wins nothing", objective: criteria(improve) + once, world: world{start: "x", review: "never", replies: list("y"), intercept: judging(second, second)},
			outcome: "exhausted", iterations: list("discarded"), delivers: "x", spends: "generate prefer prefer"},
		{name: "nor does an unreadable one", objective: criteria(improve) + once, world: world{start: "i=1", review: "never", replies: list("i=2"), intercept: judging("B", "B")},
			outcome: "exhausted", iterations: list("discarded"), delivers: "i=1", spends: "generate prefer prefer",
			also: func(t *testing.T, _ *world, r Report) {
				contains(t, "the warnings", strings.Join(r.Warnings, "\n"), true, "personal/i was not decided: the judge gave no readable preference.")
			}},
		{name: "the meaning must be kept", objective: criteria(improve) + once, world: world{start: "i=1", review: "never", replies: list("i=2 garbled")},
			outcome: "exhausted", iterations: list("discarded"), delivers: "i=1", spends: "generate prefer"},
		{name: "checks still hold", objective: criteria(tests, improve) + once, world: world{start: "t i=1", replies: list("i=2")},
			outcome: "exhausted", iterations: list("discarded: personal/t"), delivers: "t i=1", spends: "generate"},
		{name: "a guard's is left out", objective: criteria(tests), guard: criteria(improve), world: world{start: "t"}, outcome: "met: already", delivers: "t"},
	})
}

func TestReviewPolicies(t *testing.T) {
	for _, c := range []struct{ review, objective, want string }{
		{"auto", criteria(tests), "generate review generate"},
		{"auto", criteria("{id: t, run: x, hidden: true}"), "generate generate"},
		{"auto", criteria(opinion), "judge generate review judge generate review judge confirm"},
		{"always", criteria(tests), "generate review generate review"},
		{"never", criteria(tests), "generate generate"},
		{"never", criteria(opinion), "judge generate judge generate judge confirm"},
	} {
		w := &world{start: "x", review: c.review, replies: list("y", "t j")}
		r := w.pursue(t, c.objective, "").run(t)
		if got := strings.Join(w.calls, " "); got != c.want {
			t.Errorf("%s with %s: got %q, want %q", c.review, c.objective, got, c.want)
		}
		reviewed := strings.Contains(c.want, "review")
		contains(t, "the first iteration's review", r.Iterations[0].Review, reviewed, reviewerWords)
		contains(t, "the next attempt", w.asked("generate")[1], reviewed, reviewerWords)
	}
}

func TestNoReviewTakesThePlaceOfAnAttempt(t *testing.T) {
	const with, without = "generate review generate", "generate generate"
	for budget, want := range map[string]string{
		"iterations: 2, tokens: 220":               without,
		"iterations: 2, tokens: 221":               with,
		"iterations: 3, tokens: 330":               without,
		"iterations: 3, tokens: 331":               with,
		"iterations: 3, calls: 3":                  without,
		"iterations: 3, calls: 4":                  with,
		"iterations: 99, patience: 2, tokens: 221": with,
	} {
		w := &world{start: "x", replies: list("y", "t")}
		w.pursue(t, criteria(tests)+"budget: {"+budget+"}", "").run(t)
		if got := strings.Join(w.calls, " "); got != want {
			t.Errorf("%s: got %q, want %q", budget, got, want)
		}
	}
}

func TestNoReviewIsBoughtAfterOneThatDidNotHelp(t *testing.T) {
	w := &world{start: "x", replies: list("y", "z", "t")}
	w.pursue(t, criteria(tests), "").run(t)
	if got, want := strings.Join(w.calls, " "), "generate review generate generate"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAReviewersRewriteIsDropped(t *testing.T) {
	const short = "Negate it:\n```py\nreturn -x\n```"
	for review, want := range map[string]string{short: short, "Negate it:\n```py\n" + strings.Repeat("x = 1\n", 200) + "```": "Negate it:"} {
		w := &world{start: "x", replies: list("y", "t"), intercept: func(_ context.Context, _ int, p Prompt) (*Reply, error) {
			return map[Role]*Reply{Reviewer: {Text: review}}[p.Role], nil
		}}
		if got := w.pursue(t, criteria(tests), "").run(t).Iterations[0].Review; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAFlaggedLoserIsNotBuiltOn(t *testing.T) {
	const start = "def f():\n    t:A\ndef g():\n    pass"
	for loser, want := range map[string]int{strings.Replace(start, "t:A", "t:B", 1): 1, "def f():\n    t:B": 0} {
		w := &world{start: start, replies: list(loser, "t")}
		if got := w.pursue(t, criteria(tests), "").run(t).Iterations[1].From; got != want {
			t.Errorf("after %q: built on iteration %d, want %d", loser, got, want)
		}
	}
}

func TestEvidenceIsGivenOnceAndPlain(t *testing.T) {
	got := criterion{}.failure(objectives.Result{
		Reason: "exit 1: AssertionError: 0 != 1",
		Output: strings.Repeat("=", 70) + "\n  assert f(0) == 1\n         ^^^^\n--- want\n-\nAssertionError: 0 != 1\n",
	})
	if want := (failure{Reason: "exit 1", Output: "assert f(0) == 1\n--- want\n-\nAssertionError: 0 != 1"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWhoIsToldWhat(t *testing.T) {
	w := &world{start: "t:First h:Secret m=100", review: "always", replies: list("t:First,Second h:Secret m=100", "t:First h:Secret,Other m=777", "t h m=1 objective")}
	w.pursue(t, "description: the-description\nobjective: the-statement\nguidance: the-guidance\n"+
		criteria(tests, "{id: h, run: held-out, expect: held-out, hidden: true}", "{id: m, run: held-out, measure: '(held-out)', at_most: 5, hidden: true}"), "")
	if r := w.run(t); r.Outcome != Achieved {
		t.Fatalf("got %+v", r)
	}
	for i, p := range w.prompts {
		whole := p.System + p.User
		contains(t, w.calls[i], whole, true, "the-description", "the-statement", "the-tests", "read-only-context")
		contains(t, w.calls[i], whole, false, generatorWords, "held-out", "TestSecret", "TestOther", "to 777", "-of-personal/h", "-of-personal/m")
		contains(t, w.calls[i], whole, p.Role != Generator, "the-guidance")
	}
	generated := w.asked("generate")
	contains(t, "the first attempt", generated[0], true, "BLOCKED:", "TestFirst", "opinion-on-personal/objective")
	contains(t, "the second attempt", generated[1], true, "output-of-personal/t TestFirst TestSecond")
	for _, prompt := range list(w.asked("judge")[1], w.asked("confirm")[0]) {
		contains(t, "the judging of the result", prompt, true, "personal/objective", "-t:First", "+t h m=1 objective")
	}
}

func TestTheGeneratorReadsTheFileFirstAndTheNewestEvidenceLast(t *testing.T) {
	w := &world{start: "t:A", review: "never", replies: list("t:A,B", "t")}
	w.pursue(t, criteria(tests), "").run(t)
	rest := w.asked("generate")[1]
	for _, part := range list("the-tests", "\nt:A\n", "read-only-context", "output-of-personal/t TestA\n", "+t:A,B", "These attempts lost") {
		_, after, found := strings.Cut(rest, part)
		if !found {
			t.Fatalf("%q is missing or early in:\n%s", part, w.asked("generate")[1])
		}
		rest = after
	}
}

func TestOnlyACheckWarnsAgainstACopy(t *testing.T) {
	for criterion, wrong := range map[string]bool{tests: true, opinion: false} {
		w := &world{start: "t:A", replies: list("t:A again", "t j")}
		w.pursue(t, criteria(criterion), "").run(t)
		for attempt := range 2 {
			contains(t, criterion, w.asked("generate")[attempt], wrong, "A copy of a.py will fail again")
		}
	}
}

func TestALoserIsShownInFullWhileTheTokensLast(t *testing.T) {
	for budget, shown := range map[string]bool{"tokens: 221": true, "tokens: 220": false, "calls: 2": true} {
		w := &world{start: "t:A", review: "never", replies: list("t:A,B", "t")}
		w.pursue(t, criteria(tests)+"budget: {iterations: 3, "+budget+"}", "").run(t)
		second := w.asked("generate")[1]
		contains(t, budget, second, shown, "+t:A,B", "output-of-personal/t TestA TestB")
		contains(t, budget, second, true, "has a new finding: TestB")
	}
}

func TestAReviewThatWasPaidForIsShown(t *testing.T) {
	w := &world{start: "t:A", review: "always", replies: list("t:A,B", "t")}
	w.pursue(t, criteria(tests)+"budget: {iterations: 5, tokens: 250}", "").run(t)
	contains(t, "the second attempt", w.asked("generate")[1], true, "+t:A,B", "A reviewer says")
}

func TestALongFileIsEditedInBlocks(t *testing.T) {
	long := strings.Repeat("x\n", wholeFileLines)
	w := &world{start: long + "t:A", replies: list(":<<<<<<< SEARCH\nt:A\n=======\nt\n>>>>>>> REPLACE")}
	if w.pursue(t, criteria(tests), "").run(t); w.best != long+"t" {
		t.Errorf("the best ends %q", w.best[len(long):])
	}
	contains(t, "the prompt", w.asked("generate")[0], true, "<<<<<<< SEARCH")

	w = &world{start: long + "t:A", replies: list(":one", ":two", long+"t")}
	w.pursue(t, criteria(tests), "").run(t)
	contains(t, "the prompt after two unreadable replies", w.asked("generate")[2], false, "<<<<<<< SEARCH")
}

func evaluate(t *testing.T, w *world) objectives.Result {
	t.Helper()
	results, err := Evaluate(t.Context(), w.task(), nil)
	if err != nil || len(results) != 1 {
		t.Fatalf("got %+v, %v", results, err)
	}
	return results[0]
}

func TestOnlyWhatCouldChangeAVerdictGetsASecondRoll(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*world)
		calls  int
	}{
		"nothing":       {func(*world) {}, 1},
		"the budget":    {func(w *world) { w.pursue(t, criteria(opinion)+once, "") }, 1},
		"the text":      {func(w *world) { w.start = "y" }, 2},
		"the criterion": {func(w *world) { w.pursue(t, criteria("{id: j, judge: Other}"), "") }, 2},
		"guidance":      {func(w *world) { w.pursue(t, criteria(opinion)+"guidance: Be kind", "") }, 2},
		"a note":        {func(w *world) { w.brief.Notes = list("n") }, 2},
		"the model":     {func(w *world) { w.judgeModel = "other" }, 2},
	} {
		w := (&world{start: "x"}).pursue(t, criteria(opinion), "")
		evaluate(t, w)
		c.change(w)
		if evaluate(t, w); len(w.calls) != c.calls {
			t.Errorf("changing %s: %d calls, want %d", name, len(w.calls), c.calls)
		}
	}
}

func TestEvaluate(t *testing.T) {
	w := (&world{start: "first\nquoted"}).pursue(t, criteria(opinion, "{improve: Shorter}"), "")
	if r := evaluate(t, w); r.Verdict != objectives.Unmet || len(r.Findings) != 1 || r.Findings[0].Line != 2 {
		t.Errorf("a quote does not place the finding: %+v", r)
	}

	w = (&world{start: "j?", replies: list(":BLOCKED: no")}).pursue(t, criteria(opinion), "")
	if r := evaluate(t, w); r.Verdict != objectives.Met {
		t.Errorf("before any confirmation: %+v", r)
	}
	w.run(t)
	if r := evaluate(t, w); r.Verdict != objectives.Unmet || strings.Join(w.calls, " ") != "judge confirm generate" {
		t.Errorf("after a run was refused its confirmation: %+v, by %q", r, w.calls)
	}

	w = (&world{start: "j", intercept: func(context.Context, int, Prompt) (*Reply, error) {
		return &Reply{Text: `{"id":"personal/j","verdict":"met"}`, Truncated: true}, nil
	}}).pursue(t, criteria(opinion), "")
	if r := evaluate(t, w); r.Verdict != objectives.Unknown || len(w.cache) != 0 {
		t.Errorf("from replies that were cut short: %+v, with %d cached", r, len(w.cache))
	}
}
