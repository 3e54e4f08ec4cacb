package agent

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestTokensAndWaitingAreAnnounced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{start: "t:A", replies: list("t"), intercept: func(_ context.Context, _ int, p Prompt) (*Reply, error) {
			time.Sleep(time.Minute + time.Millisecond) // The clock is synctest's.
			for tokens := range 50 {
				p.Received(tokens + 1)
				time.Sleep(10 * time.Millisecond) // The clock is synctest's.
			}
			time.Sleep(time.Minute) // The clock is synctest's.
			return nil, nil
		}}
		w.pursue(t, criteria(tests), "").run(t)
		var got []string
		for _, stage := range w.stages {
			if _, rest, generating := strings.Cut(stage, "generating"); generating {
				got = append(got, strings.TrimSuffix(rest, " · 0 of 1 met"))
			}
		}
		want := list("", " · waiting for the model", " · 30 tokens", " · 50 tokens", " · 50 tokens · waiting for the model", "")
		if !slices.Equal(got, want) {
			t.Errorf("announced %q, want %q", got, want)
		}
	})
}

func TestACallThatThinkingUsedUpCostsNoIteration(t *testing.T) {
	w := &world{start: "t:A", replies: list("t"), intercept: func(_ context.Context, call int, _ Prompt) (*Reply, error) {
		if call == 1 {
			return &Reply{Truncated: true, NeedsRoom: true, CompletionTokens: 2000}, nil
		}
		return nil, nil
	}}
	r := w.pursue(t, criteria(tests)+"budget: {iterations: 1, tokens: 5000}", "").run(t)
	if r.Outcome != Achieved || len(r.Iterations) != 1 || r.Usage != (Usage{2, 100, 2010}) || w.prompts[1].TokensLeft != 3000 {
		t.Errorf("got %s after %d iterations and %+v", r.Outcome, len(r.Iterations), r.Usage)
	}
}

type unavailable struct{}

func (unavailable) Error() string   { return "it is down" }
func (unavailable) Problem() string { return "unavailable" }

func TestABudgetThatEndsInRetriesKeepsTheProblem(t *testing.T) {
	for _, budget := range list("calls: 1", "time: 1s") {
		synctest.Test(t, func(t *testing.T) {
			w := &world{start: "t:A", intercept: func(context.Context, int, Prompt) (*Reply, error) {
				return nil, &RetryError{Err: unavailable{}, After: time.Minute}
			}}
			r := w.pursue(t, criteria(tests)+"budget: {"+budget+"}", "").run(t)
			if r.Outcome != Exhausted || r.Problem != "unavailable" || !strings.HasSuffix(r.Reason, "it is down") {
				t.Errorf("%s: got %s (%s): %s", budget, r.Outcome, r.Problem, r.Reason)
			}
		})
	}
}

func TestEditBlocksAreChosenByBytesAsWellAsLines(t *testing.T) {
	wide := strings.Repeat("x", wholeFileBytes) + "\n"
	for file, want := range map[string]bool{
		strings.Repeat("x\n", wholeFileLines): false, strings.Repeat("x\n", wholeFileLines+1): true,
		"{\n" + wide + "}\n": true, wide: false,
	} {
		if got := new(loop).wantsEdits(file); got != want {
			t.Errorf("%d bytes in %d lines: got %t", len(file), strings.Count(file, "\n"), got)
		}
	}
}
