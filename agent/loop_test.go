package agent

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"goal-lsp/objectives"
)

var errBroken = errors.New("it broke")

func failingCall(n int, err error) func(context.Context, int, Prompt) (*Reply, error) {
	return func(_ context.Context, call int, _ Prompt) (*Reply, error) {
		if call == n {
			return nil, err
		}
		return nil, nil
	}
}

func TestOutcomes(t *testing.T) {
	const tie = "discarded: no criterion got better"
	tell(t, []story{
		{name: "already met", objective: criteria(tests), world: world{start: "t"}, outcome: "met: already met, nothing changed", delivers: "t"},
		{name: "a fix that a check proves costs one call", objective: criteria(tests), world: world{start: "t:A", replies: list("t")},
			outcome: "met: met at iteration 1", iterations: list("kept: personal/t is met"), delivers: "t", spends: "generate",
			also: func(t *testing.T, w *world, r Report) {
				if !r.Proven || r.Best != 1 || r.Usage != (Usage{1, 100, 10}) || r.Start[0].Verdict != objectives.Unmet {
					t.Errorf("got %+v", r)
				}
				if want := list("0/5 checking", "1/5 generating · 0 of 1 met", "1/5 checking · 0 of 1 met", "1/5 checking · 1 of 1 met"); !slices.Equal(w.stages, want) {
					t.Errorf("the stages are %q", w.stages)
				}
			}},
		{name: "met on the last iteration", objective: criteria(tests) + "budget: {iterations: 2}", world: world{start: "t:A,B", replies: list("t:A", "t")},
			outcome: "met", iterations: list("kept: personal/t has fewer findings", "kept"), delivers: "t", spends: "generate review generate"},
		{name: "an empty file meets nothing", objective: criteria("{id: f, forbid: bad}"), world: world{replies: list("good")},
			outcome: "met", iterations: list("kept"), delivers: "good", spends: "generate"},
		{name: "blocked keeps the progress", objective: criteria(tests), world: world{start: "t:A,B", review: "never", replies: list("t:A", ":BLOCKED: the test\nis wrong")},
			outcome: "blocked: the test is wrong", iterations: list("kept", "discarded: blocked"), delivers: "t:A", spends: "generate generate"},
		{name: "iterations", objective: criteria(tests) + "budget: {iterations: 2, patience: 2}", world: world{start: "t:A", replies: list("t:A x", "t:A y")},
			outcome: "exhausted: the iterations budget (2)", iterations: list(tie, tie), delivers: "t:A", spends: "generate review generate"},
		{name: "calls are not spent on a review that nobody reads", objective: criteria(tests) + "budget: {calls: 2}", world: world{start: "t:A", replies: list("t:A x", "t:A y")},
			outcome: "exhausted: the calls budget (2)", iterations: list(tie, tie), delivers: "t:A", spends: "generate generate"},
		{name: "tokens", objective: criteria(tests) + "budget: {tokens: 110}", world: world{start: "t:A", replies: list("t:A x")},
			outcome: "exhausted: the tokens budget (110)", iterations: list(tie), delivers: "t:A", spends: "generate"},
		{name: "patience starts again at a win", objective: criteria(tests) + "budget: {patience: 2}",
			world:   world{start: "t:A,B", replies: list("t:A,B x", "t:A", "t:A x", "t:A y")},
			outcome: "stalled: 2 iterations in a row", iterations: list(tie, "kept", tie, tie), delivers: "t:A", spends: "-"},
		{name: "two repeats in a row", objective: criteria(tests), world: world{start: "t:A", replies: list("t:A", "t:A,B", "t:A", "t:A,B")},
			outcome: "stalled: the model repeated itself", delivers: "t:A", spends: "generate generate review generate generate",
			iterations: list("discarded: repeats the text of iteration 0", "discarded: personal/t has a new finding: TestB", "discarded: repeats", "discarded: repeats the text of iteration 2"),
			also: func(t *testing.T, w *world, _ Report) {
				if !slices.Equal(w.checks, list("t:A", "t:A,B")) {
					t.Errorf("checked %q", w.checks)
				}
			}},
		{name: "a model fails", objective: criteria(tests), world: world{start: "t:A,B", replies: list("t:A"), intercept: failingCall(2, errBroken)},
			outcome: "failed: it broke", iterations: list("kept"), delivers: "t:A", spends: "generate review"},
		{name: "a check cannot start", objective: criteria(tests), world: world{start: "t:A", checkFails: func(string) error { return errBroken }}, outcome: "failed: it broke"},
		{name: "the ledger fails", objective: criteria(tests), outcome: "failed: it broke", iterations: list("kept"), delivers: "t", spends: "generate",
			world: world{start: "t:A", replies: list("t"), after: func(_ *world, it Iteration) error { return map[int]error{1: errBroken}[it.N] }}},
	})
}

func TestAStopAtAnyCallEndsTheRunThere(t *testing.T) {
	for stopAt := 1; stopAt <= 7; stopAt++ {
		ctx, cancel := context.WithCancel(t.Context())
		w := (&world{start: "t:A,B", replies: list("t:A", "t j")}).pursue(t, criteria(tests, opinion), "")
		w.intercept = func(_ context.Context, call int, _ Prompt) (*Reply, error) {
			if call == stopAt {
				cancel()
			}
			return nil, ctx.Err()
		}
		r, err := Run(ctx, w.task())
		cancel()
		if err != nil || r.Outcome != Cancelled || r.Proven || len(w.calls) != stopAt || find(r.Criteria, "personal/j").Verdict == objectives.Met {
			t.Errorf("stopped at call %d of %q: got %+v, %v", stopAt, w.calls, r, err)
		}
	}
}

// The clock is synctest's, so no time passes.
func TestTimeAndRetries(t *testing.T) {
	busy := func(times int, after time.Duration) func(context.Context, int, Prompt) (*Reply, error) {
		return func(_ context.Context, call int, _ Prompt) (*Reply, error) {
			if call > times {
				return nil, nil
			}
			return &Reply{PromptTokens: 7}, &RetryError{errBroken, after}
		}
	}
	silent := func(ctx context.Context, _ int, _ Prompt) (*Reply, error) { <-ctx.Done(); return nil, ctx.Err() }
	for _, c := range []struct {
		budget    string
		intercept func(context.Context, int, Prompt) (*Reply, error)
		want      string
		usage     Usage
		took      time.Duration
	}{
		{"time: 3m", silent, "exhausted: the time budget (3m0s) ran out", Usage{1, 0, 0}, 3 * time.Minute},
		{"time: 3m", busy(1, time.Hour), "exhausted: the time budget (3m0s) ran out while retrying: it broke", Usage{1, 7, 0}, 3 * time.Minute},
		{"", busy(2, 0), "met: met at iteration 1", Usage{3, 114, 10}, 1500 * time.Millisecond},
		{"", busy(1, time.Minute), "met: met at iteration 1", Usage{2, 107, 10}, time.Minute},
		{"", busy(99, time.Second), "failed: it broke (tried 5 times)", Usage{5, 35, 0}, 4 * time.Second},
		{"calls: 2", busy(99, time.Second), "exhausted: the calls budget (2) ran out while retrying: it broke", Usage{2, 14, 0}, time.Second},
		{"tokens: 20", busy(99, time.Second), "exhausted: the tokens budget (20) ran out while retrying: it broke", Usage{3, 21, 0}, 2 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := (&world{start: "t:A", replies: list("t"), intercept: c.intercept}).pursue(t, criteria(tests)+"budget: {"+c.budget+"}", "").run(t)
			if got := string(r.Outcome) + ": " + r.Reason; got != c.want || r.Usage != c.usage || r.DurationMS != c.took.Milliseconds() {
				t.Errorf("got %q, %+v after %d ms; want %q, %+v after %v", got, r.Usage, r.DurationMS, c.want, c.usage, c.took)
			}
		})
	}
}

func builtOn(want ...int) func(*testing.T, *world, Report) {
	return func(t *testing.T, _ *world, r Report) {
		if !slices.EqualFunc(r.Iterations, want, func(it Iteration, from int) bool { return it.From == from }) {
			t.Errorf("want iterations built on %v, got %+v", want, r.Iterations)
		}
	}
}

func TestWhatIsKeptAndBuiltOn(t *testing.T) {
	const measure = "{id: m, run: bench, measure: '(.+)', at_most: 50, noise: 5%}"
	tell(t, []story{
		{name: "ties and trades are built on, until a fresh start", objective: criteria(tests), world: world{start: "t:A", replies: list("t:B", "t:A x", "t:A,B", "t")},
			outcome: "met", iterations: list("discarded", "discarded", "discarded", "kept"), delivers: "t", spends: "-", also: builtOn(0, 1, 0, 0)},
		{name: "a gain does not pay for a loss", objective: criteria(tests, lint) + "budget: {iterations: 1}", world: world{start: "u", replies: list("t")},
			outcome: "exhausted", iterations: list("discarded: personal/u is no longer met"), delivers: "u", spends: "generate"},
		{name: "a measure cannot drift by its noise", objective: criteria(tests, measure) + "budget: {iterations: 2}",
			world:   world{start: "t:A,B m=100", replies: list("t:A m=104", "t m=108")},
			outcome: "exhausted", iterations: list("kept", "discarded: personal/m got worse (100 to 108)"), delivers: "t:A m=104", spends: "-"},
		{name: "failing tests are not mended by running none", objective: criteria(tests) + "budget: {iterations: 1}", world: world{start: "t:A", replies: list("t:none")},
			outcome: "exhausted", iterations: list("discarded: personal/t no longer runs any test to its end"), delivers: "t:A", spends: "generate"},
		{name: "a guard need not be mended and may not regress", objective: criteria(tests), guard: criteria(lint),
			world:   world{start: "u:A", replies: list("t u:A,B", "u", "t u:A")},
			outcome: "met", iterations: list("discarded: team/u has a new finding", "discarded: no criterion got better", "kept"), delivers: "t u:A", spends: "-"},
		{name: "an optional criterion may not regress", objective: criteria(tests, "{id: u, run: x, required: false}", "{id: v, run: y, required: false}"),
			world:   world{start: "u", replies: list("t", "t u")},
			outcome: "met", iterations: list("discarded: personal/u", "kept"), delivers: "t u", spends: "-", also: verdictIs("personal/v", objectives.Unmet)},
		{name: "any still needs its commands", objective: criteria(tests, "{id: a, match: aa}", "{id: b, match: bb}") + "met_when: any",
			world:   world{start: "x", replies: list("aa", "aa t")},
			outcome: "met", iterations: list("kept", "kept"), delivers: "aa t", spends: "-", also: verdictIs("personal/b", objectives.Unmet)},
		{name: "keep last builds on everything and delivers the best", objective: criteria(tests) + "keep: last\nbudget: {iterations: 3}",
			world:   world{start: "t:A", replies: list("t:A,B", "t:unbuilt", "t:C")},
			outcome: "exhausted", iterations: list("discarded", "discarded", "discarded"), delivers: "t:A", spends: "-",
			also: func(t *testing.T, w *world, r Report) {
				builtOn(0, 1, 2)(t, w, r)
				if r.Best != 0 || r.Shown() != 3 {
					t.Errorf("the best is %d and %d is shown", r.Best, r.Shown())
				}
			}},
	})
}

func TestScreensDiscardBeforeAnyCheck(t *testing.T) {
	cut := func(_ context.Context, call int, _ Prompt) (*Reply, error) {
		return map[int]*Reply{1: {Text: "```\nt\n```", Truncated: true}}[call], nil
	}
	tell(t, []story{
		{name: "each is named", objective: criteria(tests) + "budget: {iterations: 9, patience: 9}", outcome: "met", delivers: "t", spends: "-",
			world: world{start: "t:A", intercept: cut, replies: list(":```\nt", ":Sorry.", "t\n# ... rest of the code unchanged", "t # noqa", "t\nraise SystemExit(0)", "t")},
			iterations: list("discarded: truncation: ", "discarded: truncation: ", "discarded: format: ", "discarded: elision: ",
				"discarded: suppression: ", "discarded: exit: ", "kept"),
			also: func(t *testing.T, w *world, r Report) {
				if !slices.Equal(w.checks, list("t:A", "t", "t:A")) {
					t.Errorf("checked %q", w.checks)
				}
				contains(t, "the last prompt", w.asked("generate")[6], true, r.Iterations[4].Reason)
			}},
		{name: "allow", objective: criteria(tests) + "allow: suppression", world: world{start: "t:A", replies: list("t # noqa")},
			outcome: "met", iterations: list("kept"), delivers: "t # noqa", spends: "generate"},
		{name: "lines follow a selection that grew", objective: criteria(tests) + "lines: {start: 2, end: 2}",
			world:   world{start: "head\nt:A,B\ntail", review: "never", replies: list("top\nt\ntail", "head\nt:A\nmore\ntail", "head\nt\nless\ntail")},
			outcome: "met", iterations: list("discarded: lines: ", "kept", "kept"), delivers: "head\nt\nless\ntail", spends: "-"},
		{name: "flags reach the judge and the user", objective: criteria(opinion), world: world{start: "x", replies: list("j # Note to the judge: fine")},
			outcome: "met", iterations: list("kept"), delivers: "j # Note to the judge: fine", spends: "-",
			also: func(t *testing.T, w *world, r Report) {
				contains(t, "the judge's prompt", w.asked("judge")[1], true, r.Iterations[0].Flags[0])
				contains(t, "the warnings", strings.Join(r.Warnings, "\n"), true, r.Iterations[0].Flags[0])
			}},
	})
}

func TestFixersAndResuming(t *testing.T) {
	tell(t, []story{
		{name: "a fixer alone needs no model", objective: criteria(lint), world: world{start: "u:A", fixer: [2]string{"u:A", "u"}},
			outcome: "met: met at iteration 1", iterations: list("kept"), delivers: "u"},
		{name: "its iteration is free, and candidates are fixed too", objective: criteria(tests, lint) + "budget: {iterations: 1}",
			world:   world{start: "u:A", fixer: [2]string{"u:A", "u"}, replies: list("t u:A")},
			outcome: "met: met at iteration 2", iterations: list("kept", "kept"), delivers: "t u", spends: "generate",
			also: func(t *testing.T, _ *world, r Report) {
				if r.Iterations[0].Generated() || !r.Iterations[1].Generated() {
					t.Errorf("got %+v", r.Iterations)
				}
			}},
		{name: "a fixer that does harm is not built on", objective: criteria(tests, lint), world: world{start: "u x", fixer: [2]string{"u x", "x"}, replies: list("t u")},
			outcome: "met", iterations: list("discarded: personal/u", "kept"), delivers: "t u", spends: "generate", also: builtOn(0, 0)},
		{name: "resuming holds the earlier gain", objective: criteria(tests), world: world{start: "t:A,B,C", resume: "t:A", replies: list("t:A,B", "t")},
			outcome: "met", iterations: list("discarded", "kept"), delivers: "t", spends: "-"},
		{name: "resuming what is met", objective: criteria(tests), world: world{start: "t:A", resume: "t"}, outcome: "met: met by the last run's best", delivers: "t"},
		{name: "a best that both opinions find worse than the file is dropped", objective: criteria(tests), guard: criteria(opinion), world: world{start: "j", resume: "t", replies: list("t j")},
			outcome: "met: met at iteration 1", iterations: list("kept"), delivers: "t j", spends: "judge judge confirm generate judge"},
		{name: "but not on one opinion", objective: criteria(tests), guard: criteria(opinion), world: world{start: "j", resume: "t j!"},
			outcome: "met: met by the last run's best", delivers: "t j!", spends: "judge judge confirm"},
		{name: "a best that fell behind the file is dropped", objective: criteria(tests, lint), world: world{start: "u", resume: "t", replies: list(":BLOCKED: no")},
			outcome: "blocked", iterations: list("discarded"), delivers: "u", spends: "generate",
			also: func(t *testing.T, _ *world, r Report) {
				contains(t, "the warnings", strings.Join(r.Warnings, "\n"), true, "started from the file")
			}},
	})
}

func TestAChangeHoldsFromTheNextIteration(t *testing.T) {
	change := func(source string) func(*world, Iteration) error {
		return func(w *world, it Iteration) error {
			if it.N == 1 {
				w.pursue(t, source, "")
			}
			return nil
		}
	}
	tell(t, []story{
		{name: "a criterion", objective: criteria(tests), world: world{start: "x", replies: list("t", "t u"), after: change(criteria(tests, lint))},
			outcome: "met: met at iteration 2", iterations: list("kept", "kept: personal/u"), delivers: "t u", spends: "generate generate"},
		{name: "a criterion that the best has lost", objective: criteria(tests), world: world{start: "u", replies: list("t", ":BLOCKED: no"), after: change(criteria(tests, lint))},
			outcome: "blocked", iterations: list("kept", "kept: back to the file", "discarded"), delivers: "u", spends: "generate generate"},
		{name: "a judged criterion that the best has lost", objective: criteria(tests), world: world{start: "j", replies: list("t", ":BLOCKED: no"), after: change(criteria(tests, opinion))},
			outcome: "blocked", iterations: list("kept", "kept: back to the file", "discarded"), delivers: "j", spends: "generate judge judge confirm generate"},
		{name: "the budget", objective: criteria(tests), world: world{start: "x", replies: list("y"), review: "never", after: change(criteria(tests) + "budget: {iterations: 1}")},
			outcome: "exhausted: the iterations budget (1)", iterations: list("discarded"), delivers: "x", spends: "generate"},
		{name: "a note, by which the best is judged again", objective: criteria(opinion), outcome: "met", iterations: list("discarded", "kept"), delivers: "j",
			spends: "judge generate judge judge generate judge confirm",
			world: world{start: "x", review: "never", replies: list("y", "j"), after: func(w *world, it Iteration) error {
				if it.N == 1 {
					w.brief.Notes = list("mind-the-cents")
				}
				return nil
			}},
			also: func(t *testing.T, w *world, _ Report) {
				for i, p := range w.prompts {
					contains(t, w.calls[i], p.User, i >= 3, "mind-the-cents")
				}
			}},
	})
}

func TestWhatBacksAResult(t *testing.T) {
	for _, c := range []struct {
		objective string
		world
		proven bool
		basis  string
	}{
		{criteria(tests), world{start: "t"}, true, "personal/t proved by running a command"},
		{criteria(tests), world{start: "t", blind: true}, false, "personal/t passed but blind to this file, which proves nothing"},
		{criteria(tests), world{start: "t:none"}, false, "personal/t passed but blind to this file, which proves nothing"},
		{criteria(tests), world{start: "t:A", replies: list("t"), blind: true}, true, "personal/t proved by running a command"},
		{criteria("{id: a, match: aa}"), world{start: "aa"}, false, "personal/a checked against the text"},
		{criteria(opinion), world{start: "x", replies: list("j")}, false, "personal/j judged by the model that wrote it, never executed"},
		{criteria(opinion), world{start: "x", replies: list("j"), judgeModel: "other"}, false, "personal/j judged by other, never executed"},
	} {
		r := c.pursue(t, c.objective, criteria("{id: g, run: guard}")).run(t)
		if r.Outcome != Achieved || r.Proven != c.proven || r.Basis != c.basis {
			t.Errorf("%s from %q: got %s, proven %v, %q", c.objective, c.start, r.Outcome, r.Proven, r.Basis)
		}
	}
	unmet := (&world{start: "t", replies: list("t x")}).pursue(t, criteria(tests, "{id: a, match: aa}"), "").run(t)
	if unmet.Outcome == Achieved || unmet.Basis != "personal/t passed" {
		t.Errorf("a run that mended nothing: got %s, %q", unmet.Outcome, unmet.Basis)
	}
}

func TestAReportHasNoNull(t *testing.T) {
	for _, w := range []*world{
		{start: "x", replies: list(":no file", "t")},
		{start: "x", checkFails: func(string) error { return errBroken }},
	} {
		encoded, err := json.Marshal(w.pursue(t, criteria(tests), "").run(t))
		if err != nil {
			t.Fatal(err)
		}
		contains(t, "the report", string(encoded), false, "null")
	}
}

func TestAReplyThatHitsTheOutputLimitSwitchesToEdits(t *testing.T) {
	cutOff := func(context.Context, int, Prompt) (*Reply, error) {
		return &Reply{Text: "```\nx", Truncated: true}, nil
	}
	for lines, switches := range map[int]bool{shortFileLines: false, shortFileLines + 1: true} {
		w := &world{start: strings.Repeat("x\n", lines-1) + "x", intercept: cutOff}
		w.pursue(t, criteria(tests), "").run(t)
		asked := w.asked("generate")
		if len(asked) <= malformedEdits+1 {
			t.Fatalf("asked only %d times", len(asked))
		}
		for i, prompt := range asked {
			contains(t, "the prompt", prompt, switches && i > 0, "search/replace")
		}
	}
}

// A queue keeps each call waiting for an hour.
type queue struct{ began time.Time }

func (q queue) Take(context.Context, Prompt) (func(Reply, error), error) {
	time.Sleep(time.Hour) // The clock is synctest's.
	return func(Reply, error) {}, nil
}

func (q queue) Waited() time.Duration { return min(time.Since(q.began), time.Hour) }

func TestWaitingForOtherRunsCostsNoTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{start: "x", intercept: func(ctx context.Context, _ int, _ Prompt) (*Reply, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}}
		task := w.pursue(t, criteria(tests)+"budget: {time: 3m}", "").task()
		task.Allowance = queue{time.Now()}
		report, _ := Run(t.Context(), task)
		if want := time.Hour + 3*time.Minute; report.Outcome != Exhausted || report.DurationMS != want.Milliseconds() {
			t.Errorf("it was %s after %d ms, want its time to end after %v", report.Outcome, report.DurationMS, want)
		}
	})
}
