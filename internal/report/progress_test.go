package report

import (
	"strings"
	"testing"

	"goal-lsp/agent"
)

func TestALogGetsNoLineForEachUpdate(t *testing.T) {
	var log strings.Builder
	progress := (&Screen{w: &log, width: func() int { return 0 }}).Progress()
	for tokens := range 9 {
		progress.Stage(agent.Progress{Iteration: 1, Iterations: 5, Stage: "generating", Tokens: tokens, Waiting: tokens%2 == 1})
	}
	progress.Close()
	if got := log.String(); strings.Count(got, "\n") != 2 || strings.Count(got, "waiting for the model") != 1 || strings.Contains(got, "token") {
		t.Errorf("got %q", got)
	}
}

func TestALogGetsALineForEachActivity(t *testing.T) {
	var log strings.Builder
	progress := (&Screen{w: &log, width: func() int { return 0 }}).Progress()
	for _, activity := range []string{"", "editing calc.py", ""} {
		progress.Stage(agent.Progress{Iteration: 1, Iterations: 5, Stage: "generating", Activity: activity})
	}
	progress.Close()
	if got := log.String(); got != "1/5 generating\n1/5 generating · editing calc.py\n" {
		t.Errorf("got %q", got)
	}
}
