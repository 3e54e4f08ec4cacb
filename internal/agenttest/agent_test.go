package agenttest_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"goal-lsp/internal/agenttest"
)

func TestEachAgentFollowsItsScript(t *testing.T) {
	for _, name := range agenttest.Names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, "old.txt"), []byte("before\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			agent := agenttest.Start(t, name,
				agenttest.Step{Write: map[string]string{"old.txt": "one\n\n", "sub/new é.txt": "two\n"}},
				agenttest.Step{Shell: "cat old.txt sub/new* > both.txt"},
				agenttest.Step{Say: "All is written."})
			ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
			defer cancel()

			output, err := agent.Alone(ctx, dir, "Write the files.").CombinedOutput()

			both, _ := os.ReadFile(filepath.Join(dir, "both.txt"))
			if err != nil || string(both) != "one\n\ntwo\n" || !strings.Contains(string(output), "All is written.") {
				t.Fatalf("error %v, both.txt %q, output:\n%s", err, both, output)
			}
			if requests := agent.Requests(); len(requests) != 3 || !strings.Contains(requests[0], "Write the files.") {
				t.Errorf("the model had %d requests, want 3 that start from the prompt", len(requests))
			}
			if hosts := agent.Refused(); len(hosts) > 0 {
				t.Errorf("the agent tried to reach %v", hosts)
			}
		})
	}
}
