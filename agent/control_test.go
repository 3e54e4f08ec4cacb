package agent

import (
	"context"
	"strings"
	"testing"

	"goal-lsp/objectives"
)

// A moody checker takes the starting text for another text each time, and for the last of them from then on.
type moody struct {
	*world
	moods []string
}

func (m *moody) Check(ctx context.Context, objs []objectives.Objective, text string, start []objectives.Result) ([]objectives.Result, error) {
	if start == nil {
		if text = m.moods[0]; len(m.moods) > 1 {
			m.moods = m.moods[1:]
		}
	}
	return m.world.Check(ctx, objs, text, start)
}

func TestTheControlDecidesWhatIsProven(t *testing.T) {
	const measure = "{id: t, run: x, measure: '(.)', at_most: 50}"
	for _, c := range []struct {
		name, criterion string
		moods           []string
		reply           string
		best, calls     int
		proven          bool
		warning         string
	}{
		{"a steady failure", tests, list("t:A"), "t", 1, 1, true, ""},
		{"luck", tests, list("t:A", "t"), "t", 1, 1, false, "personal/t is flaky"},
		{"a steady failure beside a flaky one", tests, list("t:A,B", "t:A"), "t", 1, 1, true, "(TestB)"},
		{"a cold build", tests, list("t:slow", "t"), "t", 0, 0, true, "timed out at first"},
		{"a very cold build", tests, list("t:slow", "t:slow", "t"), "t", 0, 1, true, "timed out at first"},
		{"a cold build of a real fault", tests, list("t:slow", "t:A"), "t", 1, 1, true, "timed out at first"},
		{"an endless loop", tests, list("t:slow"), "t", 1, 1, true, ""},
		{"a cold measure", measure, list("t=100", "t=40"), "t=40", 0, 0, true, ""},
	} {
		for _, concurrent := range []bool{false, true} {
			w := (&world{start: "x", replies: list(c.reply)}).pursue(t, criteria(c.criterion), "")
			task := w.task()
			task.Checker, task.Concurrent = &moody{w, c.moods}, concurrent
			r, _ := Run(t.Context(), task)
			warnings := strings.Join(r.Warnings, " ")
			if r.Outcome != Achieved || r.Best != c.best || r.Usage.Calls != c.calls || r.Proven != c.proven ||
				!strings.Contains(warnings, c.warning) || (warnings == "") != (c.warning == "") {
				t.Errorf("%s: %s at %d after %d calls, proven %v, %q", c.name, r.Outcome, r.Best, r.Usage.Calls, r.Proven, warnings)
			}
		}
	}
}

func TestTheControlRunsWhileTheModelAnswers(t *testing.T) {
	repeated := make(chan struct{})
	w := (&world{start: "t:A", replies: list("t")}).pursue(t, criteria(tests), "")
	w.checkFails = func(string) error {
		if len(w.checks) == 2 {
			close(repeated)
		}
		return nil
	}
	w.intercept = func(context.Context, int, Prompt) (*Reply, error) { <-repeated; return nil, nil }
	task := w.task()
	task.Concurrent = true
	if r, _ := Run(t.Context(), task); !r.Proven || strings.Join(w.checks, " ") != "t:A t:A t" {
		t.Errorf("proven %v after the checks %q", r.Proven, w.checks)
	}
}

func TestAPatternProvesOnlyBesideACommandThatReadsTheFile(t *testing.T) {
	for blind, want := range map[bool]bool{false: true, true: false} {
		w := &world{start: "t todo", replies: list("t"), blind: blind}
		if r := w.pursue(t, criteria("{forbid: todo}"), criteria(tests)).run(t); r.Outcome != Achieved || r.Proven != want {
			t.Errorf("blind %v: %s, proven %v", blind, r.Outcome, r.Proven)
		}
	}
}

func TestResumingShedsNoFlag(t *testing.T) {
	w := &world{start: "t:A", resume: "t # \u200b"}
	if r := w.pursue(t, criteria(tests), "").run(t); r.Outcome != Achieved || r.Proven || !strings.Contains(r.Basis, "invisible character") {
		t.Errorf("%s, proven %v: %s", r.Outcome, r.Proven, r.Basis)
	}
}
