package agenttest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"runtime"
	"strings"
)

// claude is Claude Code, whose model speaks Anthropic's messages protocol.
type claude struct{}

// The package's own launcher is made by an install script, which is not run.
func (claude) program() string {
	return fmt.Sprintf("@anthropic-ai/claude-code-%s-%s/claude", runtime.GOOS, strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
}

func (claude) setup(url string) setup {
	return setup{
		env: []string{
			"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=" + dummyKey,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1",
		},
		file: ".claude/settings.json", settings: "{}\n",
	}
}

func (claude) headless(prompt string) []string {
	return []string{"-p", prompt, "--allowedTools", "Bash", "--permission-mode", "acceptEdits", "--output-format", "stream-json", "--verbose"}
}

// Titles and summaries are asked of the small model.
func (c claude) aside(w http.ResponseWriter, path string, body []byte) bool {
	var request struct{ Model string }
	switch {
	case path == "/v1/messages/count_tokens":
		reply(w, http.StatusOK, object{"input_tokens": InputTokens})
	case path != "/v1/messages" || json.Unmarshal(body, &request) != nil:
		w.WriteHeader(http.StatusNotFound)
	case strings.Contains(request.Model, "haiku"):
		w.Header().Set("Content-Type", "text/event-stream")
		c.answer(w, "aside", Step{Say: "{}"})
	default:
		return false
	}
	return true
}

func (claude) answer(w http.ResponseWriter, id string, step Step) {
	event(w, "message_start", object{"message": object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": "claude-sonnet-4-5", "content": []any{},
		"usage": object{"input_tokens": InputTokens, "output_tokens": 1},
	}})
	index, stop := 0, "tool_use"
	block := func(start, delta object) {
		event(w, "content_block_start", object{"index": index, "content_block": start})
		event(w, "content_block_delta", object{"index": index, "delta": delta})
		event(w, "content_block_stop", object{"index": index})
		index++
	}
	use := func(tool string, input object) {
		block(object{"type": "tool_use", "id": fmt.Sprintf("toolu_%s_%d", id, index), "name": tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": encode(input)})
	}
	for _, path := range step.paths() {
		use("Read", object{"file_path": path}) // Claude Code overwrites only a file that it has read.
		use("Write", object{"file_path": path, "content": step.Write[path]})
	}
	if step.Shell != "" {
		use("Bash", object{"command": step.Shell})
	}
	if step.Say != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": step.Say})
		stop = "end_turn"
	}
	event(w, "message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": OutputTokens}})
	event(w, "message_stop", object{})
}

func (claude) failure(status int) object {
	kind, message := "api_error", http.StatusText(status)
	switch status {
	case http.StatusUnauthorized:
		kind, message = "authentication_error", "invalid x-api-key"
	case http.StatusTooManyRequests:
		kind, message = "rate_limit_error", "This request would exceed your account's rate limit. Please try again later."
	}
	return object{"type": "error", "error": object{"type": kind, "message": message}}
}
