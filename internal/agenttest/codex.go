package agenttest

import (
	"fmt"
	"net/http"
	"strings"
)

// codex is Codex, whose model speaks OpenAI's responses protocol.
type codex struct{}

const codexSettings = `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
# Its sandbox puts an empty .git in each folder that it may write, which would make /tmp the root of other tests.
sandbox_workspace_write = { exclude_slash_tmp = true, exclude_tmpdir_env_var = true }

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "CODEX_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`

func (codex) program() string { return ".bin/codex" }

func (codex) setup(url string) setup {
	return setup{env: []string{"CODEX_API_KEY=" + dummyKey}, file: ".codex/config.toml", settings: fmt.Sprintf(codexSettings, url)}
}

// A user approves each hook once, on a screen that a headless run does not have.
func (codex) headless(prompt string) []string {
	return []string{"exec", "--json", "--sandbox", "workspace-write", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", prompt}
}

func (codex) aside(w http.ResponseWriter, path string, _ []byte) bool {
	if path == "/v1/responses" {
		return false
	}
	w.WriteHeader(http.StatusNotFound)
	return true
}

func (codex) answer(w http.ResponseWriter, id string, step Step) {
	var item object
	switch {
	case len(step.Write) > 0:
		item = object{"type": "custom_tool_call", "call_id": "call_" + id, "name": "apply_patch", "input": patch(step)}
	case step.Shell != "":
		item = object{"type": "function_call", "call_id": "call_" + id, "name": "exec_command", "arguments": encode(object{"cmd": step.Shell, "login": false})}
	default:
		item = object{"type": "message", "id": "msg_" + id, "role": "assistant", "content": []object{{"type": "output_text", "text": step.Say}}}
	}
	event(w, "response.created", object{"response": object{"id": "resp_" + id}})
	event(w, "response.output_item.done", object{"output_index": 0, "item": item})
	event(w, "response.completed", object{"response": object{
		"id":    "resp_" + id,
		"usage": object{"input_tokens": InputTokens, "output_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens},
	}})
}

// patch adds each file, which replaces one that is there.
func patch(step Step) string {
	lines := []string{"*** Begin Patch"}
	for _, path := range step.paths() {
		lines = append(lines, "*** Add File: "+path)
		for line := range strings.Lines(step.Write[path]) {
			lines = append(lines, "+"+strings.TrimSuffix(line, "\n"))
		}
	}
	return strings.Join(append(lines, "*** End Patch"), "\n")
}

func (codex) failure(status int) object {
	kind, code, message := "server_error", "server_error", http.StatusText(status)
	switch status {
	case http.StatusUnauthorized:
		kind, code, message = "invalid_request_error", "invalid_api_key", "Incorrect API key provided."
	case http.StatusTooManyRequests:
		kind, code, message = "insufficient_quota", "insufficient_quota", "You exceeded your current quota, please check your plan and billing details."
	}
	return object{"error": object{"type": kind, "code": code, "message": message}}
}
