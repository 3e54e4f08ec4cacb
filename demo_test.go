package goallsp_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheDemoServesAModelOnlyIfNoneIsChosen(t *testing.T) {
	demo, err := os.ReadFile("scripts/demo.sh")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		variable, config string
		serves           bool
	}{
		{"GOAL_AGENT=", "# agent: codex", true},
		{"GOAL_MODEL=m", "", false},
		{"GOAL_AGENT=codex", "", false},
		{"GOAL_AGENT=", "agent: codex", false},
		{"GOAL_AGENT=", "agent_command: mine", false},
	} {
		// All that the script calls is a stand-in, so nothing is downloaded or asked.
		repo, succeeds := t.TempDir(), &fstest.MapFile{Data: []byte("#!/bin/sh\n"), Mode: 0o755}
		if err := os.CopyFS(repo, fstest.MapFS{
			"scripts/demo.sh":                 {Data: demo},
			"scripts/local-model.sh":          {Data: []byte("start_local_model() { echo SERVING; }\nstop_local_model() { :; }\n")},
			"scripts/require.sh":              succeeds,
			"bin/goal-lsp":                    succeeds,
			"examples/factorial/factorial.py": {},
			".config/goal-lsp/config.yaml":    {Data: []byte(c.config)},
		}); err != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), "bash", filepath.Join(repo, "scripts", "demo.sh"))
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + repo, c.variable}
		if out, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(out), "SERVING") != c.serves {
			t.Errorf("with %s and the config %q: %v\n%s", c.variable, c.config, err, out)
		}
	}
}
