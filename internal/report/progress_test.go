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
