package llm

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"goal-lsp/agent"
)

func promptOf(tokens int) agent.Prompt {
	return agent.Prompt{User: strings.Repeat("abc ", tokens), ReplyTokens: 100}
}

func counted(fingerprint, finish string, prompt, completion int) string {
	return hi + fmt.Sprintf(`data: {"system_fingerprint":%q,"choices":[{"finish_reason":%q}],"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`+"\n\n",
		fingerprint, finish, prompt, completion)
}

func TestTheLimitGrowsWhenItWasNotEnough(t *testing.T) {
	for want, r := range map[string]response{
		"[1124 1124 1124]":   {Text: "ok"},
		"[1124 2148 4196]":   {Text: "half", Finish: "length"},
		"[1124 16484 16484]": {Text: "<think>Hm.</think>ok"},
		"[1124 16484 32868]": {Body: `data: {"choices":[{"delta":{"reasoning":"Hm"},"finish_reason":"length"}]}` + "\n\n"},
	} {
		c, server := scripted(t, always(r))
		for range 3 {
			if got := complete(t, c, hello); got.Truncated == strings.HasSuffix(r.Text, "ok") {
				t.Errorf("%+v: got %+v", r, got)
			}
		}
		if got := limits(server.Requests()); got != want {
			t.Errorf("sent %s, want %s", got, want)
		}
	}
}

func TestContextTokensBoundsTheRequest(t *testing.T) {
	c, server := scripted(t, always(response{Text: "ok"}))
	c.settings.Generator.ContextTokens = 1000
	_, err := c.Complete(t.Context(), promptOf(901))
	wantError(t, err, false, "do not fit in context_tokens (1000)")
	complete(t, c, promptOf(300))
	if got := limits(server.Requests()); got != "[600]" {
		t.Errorf("sent %s", got)
	}
}

func TestACutPromptIsToldFromAMadeUpCount(t *testing.T) {
	for read, cut := range map[int]bool{2050: true, 4096: true, 0: false, 10: false, 1000: false, 1500: false, 7168: false, 50000: false} {
		c, _ := scripted(t, always(response{Body: counted("", "stop", read, 1)}))
		reply, err := c.Complete(t.Context(), promptOf(8000))
		if cut {
			wantError(t, err, false, "OLLAMA_CONTEXT_LENGTH")
		}
		if (reply.Text == "") != cut {
			t.Errorf("%d tokens read: got %+v, %v", read, reply, err)
		}
	}
}

func TestOllamaIsHeldToItsWindow(t *testing.T) {
	for _, test := range []struct {
		size, read, written int
		finish, want        string
	}{
		{2500, 3000, 1, "stop", "cut the prompt to fit a context of 3000"},
		{2500, 1502, 1, "stop", "cut the prompt"},
		{2000, 2500, 900, "stop", "to fit the reply"},
		{2000, 2500, 900, "length", ""},
		{1400, 1502, 1, "stop", ""},
	} {
		address := serve(t, map[string]string{
			"/api/ps":              `{"models":[{"name":"other:latest","context_length":1},{"name":"m:latest","context_length":3000}]}`,
			"/v1/chat/completions": counted("fp_ollama", test.finish, test.read, test.written),
		}, func(*http.Request) {})
		_, err := clientOf(at(address+"/v1", "m")).Complete(t.Context(), promptOf(test.size))
		if test.want != "" {
			wantError(t, err, false, test.want)
		} else if err != nil {
			t.Errorf("%+v: %v", test, err)
		}
	}
}
