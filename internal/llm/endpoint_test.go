package llm

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"goal-lsp/agent"
	"goal-lsp/internal/config"
	"goal-lsp/internal/modeltest"
)

// serve answers each path with a fixed body, and shows every request to inspect.
func serve(t *testing.T, bodies map[string]string, inspect func(*http.Request)) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		inspect(r)
		if body, ok := bodies[r.URL.Path]; ok {
			_, _ = io.WriteString(w, body)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestAKeyAloneGivesOpenAI(t *testing.T) {
	_, server := scripted(t, always(response{Text: "ok"}))
	c := clientOf(at("", ""))
	c.openAIURL = server.URL
	complete(t, c, hello)
	if r := server.Requests()[0]; r.Model != "gpt-5.4-mini" || r.Params["max_completion_tokens"] != 16484.0 || r.Params["max_tokens"] != nil {
		t.Errorf("sent %+v", r.Params)
	}
}

func TestNoSettingsGiveALocalOllama(t *testing.T) {
	_, server := scripted(t, nil)
	t.Setenv("OLLAMA_HOST", strings.TrimSuffix(server.URL, "/v1"))
	if name, err := New(config.Settings{}).Name(t.Context(), agent.Judge); name != modeltest.Model || err != nil {
		t.Errorf("got %q, %v", name, err)
	}
	server.Close()
	_, err := New(config.Settings{}).Complete(t.Context(), hello)
	wantNoModel(t, err, "set OPENAI_API_KEY")
}

func wantNoModel(t *testing.T, err error, words string) {
	t.Helper()
	wantError(t, err, false, words)
	if !errors.Is(err, ErrNoModel) {
		t.Errorf("%v does not wrap ErrNoModel", err)
	}
}

func TestOllamaHost(t *testing.T) {
	for host, want := range map[string]string{
		"":                     "http://127.0.0.1:11434/v1",
		"0.0.0.0":              "http://127.0.0.1:11434/v1",
		":9":                   "http://127.0.0.1:9/v1",
		"localhost":            "http://localhost:11434/v1",
		"[::1]":                "http://[::1]:11434/v1",
		"https://localhost/o/": "https://localhost/o/v1",
	} {
		if got := ollamaURL(host); got != want {
			t.Errorf("%q: got %s, want %s", host, got, want)
		}
	}
}

func TestAModelIsNeverGuessed(t *testing.T) {
	for want, list := range map[string]string{
		"/v1: a, b":       `{"data":[{"id":"b"},{"id":"a"},{"id":"nomic-embed-text"}]}`,
		"has no models":   `{"data":null}`,
		"lists no models": "<html>",
	} {
		address := serve(t, map[string]string{"/v1/models": list}, func(*http.Request) {})
		_, err := clientOf(at(address+"/v1", "")).Name(t.Context(), agent.Generator)
		wantNoModel(t, err, want)
	}
}

func TestAMissingKey(t *testing.T) {
	c, server := scripted(t, always(response{Status: 401}))
	c.settings.Generator.Key = ""
	_, err := c.Complete(t.Context(), hello)
	wantNoModel(t, err, "TEST_KEY, which is not set")
	_, err = clientOf(config.Model{Endpoint: config.Endpoint{BaseURL: server.URL}}).Complete(t.Context(), hello)
	wantError(t, err, false, "needs a key")
}

func TestAnAzureDeploymentsAddress(t *testing.T) {
	const path = "/openai/deployments/gpt-3.5/chat/completions"
	address := serve(t, map[string]string{path: hi + stop}, func(r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.URL.RawQuery != "api-version=2024-10-21" || r.Header.Get("Api-Key") != testKey || !strings.Contains(string(body), `"model":"gpt-3.5"`) {
			t.Errorf("sent %s %v %s", r.URL, r.Header, body)
		}
		if !strings.Contains(string(body), string(verdict.Schema)) {
			t.Errorf("the schema's properties lost their order: %s", body)
		}
	})
	if got := complete(t, clientOf(at(address+path+"?api-version=2024-10-21", "")), verdict).Text; got != "hi" {
		t.Errorf("got %q", got)
	}
}

func TestProbe(t *testing.T) {
	for _, test := range []struct {
		fingerprint, models string
		setting, want       int
	}{
		{"fp_ollama", "", 0, 4096},
		{"", `{"data":[{"id":"file.gguf","meta":{"n_ctx":2048}}]}`, 9999, 2048},
		{"", `{"data":[{"id":"a","max_model_len":1},{"id":"m","max_model_len":8192}]}`, 0, 8192},
		{"", "", 500, 500},
		{"", "", 0, 0},
	} {
		address := serve(t, map[string]string{
			"/api/ps":              `{"models":[{"name":"m:latest","context_length":4096}]}`,
			"/v1/models":           test.models,
			"/v1/chat/completions": counted(test.fingerprint, "length", 9, 1),
		}, func(*http.Request) {}) + "/v1"
		model := at(address+"/", "m")
		model.ContextTokens = test.setting
		if got, err := clientOf(model).Probe(t.Context(), agent.Judge); err != nil || got != (Info{"m", address, test.want}) {
			t.Errorf("%+v: got %+v, %v", test, got, err)
		}
	}
	c, _ := scripted(t, always(response{Status: 401}))
	_, err := c.Probe(t.Context(), agent.Judge)
	wantError(t, err, false, "rejected the key")
}
