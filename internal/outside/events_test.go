package outside

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// A replay is what a captured output tells. The captures are the real agents', with a scripted model.
type replay struct {
	*Agent
	*transcript
	activities []string
	progress   int
}

func replayOf(t *testing.T, capture string) *replay {
	t.Helper()
	name, _, _ := strings.Cut(capture, "-")
	r := &replay{Agent: New(name, "", Options{})}
	r.transcript = &transcript{
		rules: r.Agent.rules, progressed: func() { r.progress++ }, retrying: func(string) {},
		doing: func(activity string) {
			r.activities = append(r.activities, strings.ReplaceAll(activity, "/project/", ""))
		},
	}
	for ext, isStderr := range map[string]bool{".stdout": false, ".stderr": true} {
		output, err := os.ReadFile("testdata/" + capture + ext)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.Fatal(err)
		}
		_, _ = stream{r.transcript, isStderr}.Write(output)
	}
	return r
}

func TestAnEditGivesItsMessageUsageAndActivity(t *testing.T) {
	for _, c := range []struct {
		capture, said string
		input, output int
	}{
		{"claude-edit", "All fixed.", 300, 60},
		{"codex-edit", "All fixed.", 300, 60},
		{"gemini-edit", "All fixed.", 300, 60},
		{"opencode-edit", "All fixed.", 2400, 40},
		{"aider-edit", "calc.py\ncalc.py\n```\nx = 2\n```", 727, 12},
	} {
		r := replayOf(t, c.capture)
		if said := strings.TrimSpace(r.said); said != c.said || r.input != c.input || r.output != c.output {
			t.Errorf("%s said %q for %d and %d tokens, want %v", c.capture, said, r.input, r.output, c)
		}
		if failure := r.ended(r.transcript, 0); failure != nil || !slices.Contains(r.activities, "editing calc.py") {
			t.Errorf("%s: failure %v, activities %q", c.capture, failure, r.activities)
		}
	}
}

func TestAFailureIsNamedInTheAgentsWords(t *testing.T) {
	for _, c := range []struct {
		capture        string
		exitCode       int
		problem, words string
	}{
		{"claude-401", 1, "logged_out", "Invalid API key"},
		{"claude-nokey", 1, "logged_out", "Not logged in"},
		{"claude-429", 1, "out_of_quota", "rate limit"},
		{"codex-401", 1, "logged_out", "Incorrect API key"},
		{"codex-nokey", 1, "logged_out", "CODEX_API_KEY"},
		{"codex-429", 1, "out_of_quota", "Quota exceeded"},
		{"codex-retry", 1, "", "high demand"},
		{"gemini-401", 145, "logged_out", "API key not valid"},
		{"gemini-nokey", 41, "logged_out", "set an Auth method"},
		{"gemini-429", 173, "out_of_quota", "daily quota"},
		{"opencode-401", 1, "logged_out", "Incorrect API key"},
		{"opencode-429", 1, "out_of_quota", "exceeded your current quota"},
		{"aider-401", 0, "logged_out", "AuthenticationError"},
	} {
		r := replayOf(t, c.capture)
		if failure := r.ended(r.transcript, c.exitCode); failure == nil || failure.Problem() != c.problem || !strings.Contains(failure.words, c.words) {
			t.Errorf("%s: %#v, want %v", c.capture, failure, c)
		}
	}
}

func TestRetryingIsNoProgress(t *testing.T) {
	for capture, problem := range map[string]string{"claude-retry401": "logged_out", "claude-retry500": "timeout"} {
		r := replayOf(t, capture)
		if failure := r.hung(r.transcript, time.Minute); r.progress > 0 || failure.Problem() != problem || failure.words == "" {
			t.Errorf("%s: %d signs of progress and %#v, want none and %s", capture, r.progress, failure, problem)
		}
	}
}

func TestTokensFromACacheAreNotCounted(t *testing.T) {
	for name, event := range map[string]string{
		"claude": `{"type":"result","usage":{"input_tokens":400,"cache_creation_input_tokens":600,"cache_read_input_tokens":90000}}`,
		"codex":  `{"type":"turn.completed","usage":{"input_tokens":91000,"cached_input_tokens":90000}}`,
		"gemini": `{"type":"result","stats":{"input_tokens":91000,"cached":90000}}`,
		"aider":  "Tokens: 1.0k sent, 12 received. Cost: $0.01 message, $0.01 session.",
	} {
		r := replayOf(t, name)
		if _, _ = (stream{r.transcript, false}).Write([]byte(event + "\n")); r.input != 1000 {
			t.Errorf("%s: %d tokens, want 1000", name, r.input)
		}
	}
}
