package agenttest

import (
	"fmt"
	"net/http"
	"strings"
)

// gemini is Gemini CLI, whose model speaks Google's generateContent protocol.
type gemini struct{}

const geminiSettings = `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "model": {"name": "gemini-2.5-flash"},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false, "maxAttempts": 1}
}
`

func (gemini) program() string { return ".bin/gemini" }

func (gemini) setup(url string) setup {
	return setup{
		env:  []string{"GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_API_KEY=" + dummyKey, "GEMINI_CLI_TRUST_WORKSPACE=true"},
		file: ".gemini/settings.json", settings: geminiSettings,
	}
}

func (gemini) headless(prompt string) []string {
	return []string{"-p", prompt, "--approval-mode", "yolo", "--output-format", "stream-json"}
}

// Only the conversation is streamed. The other calls choose a model or the next speaker, and one object answers them all.
func (gemini) aside(w http.ResponseWriter, path string, _ []byte) bool {
	switch {
	case strings.HasSuffix(path, ":streamGenerateContent"):
		return false
	case strings.HasSuffix(path, ":generateContent"):
		choice := object{"reasoning": "Scripted.", "model_choice": "flash", "complexity_reasoning": "Scripted.", "complexity_score": 1, "next_speaker": "user"}
		reply(w, http.StatusOK, candidate([]object{{"text": encode(choice)}}))
	case strings.HasSuffix(path, ":countTokens"):
		reply(w, http.StatusOK, object{"totalTokens": InputTokens})
	default:
		w.WriteHeader(http.StatusNotFound)
	}
	return true
}

func (gemini) answer(w http.ResponseWriter, _ string, step Step) {
	var parts []object
	call := func(tool string, args object) {
		parts = append(parts, object{"functionCall": object{"name": tool, "args": args}})
	}
	for _, path := range step.paths() {
		call("write_file", object{"file_path": path, "content": step.Write[path]})
	}
	if step.Shell != "" {
		call("run_shell_command", object{"command": step.Shell})
	}
	if step.Say != "" {
		parts = append(parts, object{"text": step.Say})
	}
	fmt.Fprintf(w, "data: %s\n\n", encode(candidate(parts)))
}

func candidate(parts []object) object {
	return object{
		"candidates":    []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": InputTokens, "candidatesTokenCount": OutputTokens, "totalTokenCount": InputTokens + OutputTokens},
	}
}

func (gemini) failure(status int) object {
	failure := object{"code": status, "status": "INTERNAL", "message": http.StatusText(status)}
	switch status {
	case http.StatusUnauthorized:
		failure["status"], failure["message"] = "UNAUTHENTICATED", "API key not valid. Please pass a valid API key."
	case http.StatusTooManyRequests:
		failure["status"], failure["message"] = "RESOURCE_EXHAUSTED", "You exceeded your current quota, please check your plan and billing details."
		failure["details"] = []object{{
			"@type":      "type.googleapis.com/google.rpc.QuotaFailure",
			"violations": []object{{"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}},
		}}
	}
	return object{"error": failure}
}
