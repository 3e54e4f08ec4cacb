package lsp_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// TestTheBinary builds it once, for the tests that need a process.
func TestTheBinary(t *testing.T) {
	t.Parallel()
	binary := filepath.Join(t.TempDir(), "goal-lsp")
	build := exec.Command("go", "build", "-o", binary, "goal-lsp/cmd/goal-lsp")
	build.Env = developerEnv
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	for name, ending := range map[string]string{"Neovim": "\n", "Neovim with CRLF": "\r\n"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testNeovim(t, binary, ending)
		})
	}
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			testSignal(t, binary, signal)
		})
	}
}

// environment gives a process the project's model and database.
func (p *project) environment() []string {
	return append(os.Environ(),
		"OPENAI_BASE_URL="+p.model.URL, "GOAL_MODEL=generator", "GOAL_REVIEW_MODEL=reviewer", "GOAL_JUDGE_MODEL=judge",
		"GOAL_DB="+filepath.Join(p.state, "goals.db"), "XDG_CACHE_HOME="+p.state, "XDG_STATE_HOME="+p.state, "XDG_DATA_HOME="+p.state,
	)
}

func testNeovim(t *testing.T, binary, ending string) {
	p := newPythonProject(t)
	// Neovim is particular about an edit at the end of a file, and this one has two parts.
	source := strings.ReplaceAll("# Sums 🎉\n\n"+pythonSource, "\n", ending)
	mended := "# Sums, mended 🎉\n\n" + pythonFixed + "# The end.\n"
	p.write("calc.py", source)
	p.model.writes(strings.Replace(mended, "+", "*", 1), mended)

	ctx, cancel := context.WithTimeout(t.Context(), 4*patience)
	defer cancel()
	nvim := exec.CommandContext(ctx, "nvim", "--clean", "-n", "--headless", "-l", "testdata/neovim.lua", binary, filepath.Join(p.root, "calc.py"))
	nvim.Env, nvim.WaitDelay = p.environment(), time.Second
	output, err := nvim.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	contains(t, string(output), "progress: 1/5", "progress: 2/5", "finished: Met and applied", ".\n"+mended, "undone\n")
	equal(t, "the file", p.read("calc.py"), source)
}
