package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"goal-lsp/agent"
	"goal-lsp/internal/config"
)

func limitOf(r asked) int {
	limit, _ := cmp.Or(r.Params["max_tokens"], r.Params["max_completion_tokens"]).(float64)
	return int(limit)
}

// spent is a reply with a prompt of 300 tokens.
func spent(text, finish string, completion, total int) response {
	const form = `data: {"choices":[{"delta":{"content":%q},"finish_reason":%q}],"usage":{"prompt_tokens":300,"completion_tokens":%d,"total_tokens":%d}}`
	return response{Body: fmt.Sprintf(form, text, finish, completion, total) + "\n\n"}
}

func handled(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

const limitReached = "Could not finish the message because max_tokens or model output limit was reached. Please try again with higher max_tokens."

func TestUnseenThinkingGetsRoomAndIsCharged(t *testing.T) {
	const thoughts = 3000
	for name, usedUp := range map[string]func(limit int) response{
		"only in the total": func(limit int) response { return spent("", "length", 0, 300+limit) },
		"in the completion": func(limit int) response { return spent("Hel", "length", limit, 300+limit) },
		"in the text":       func(int) response { return response{Text: "<think>" + strings.Repeat("Hm. ", 999), Finish: "length"} },
		"as an error":       func(int) response { return response{Status: 400, Text: limitReached} },
	} {
		c, server := scripted(t, func(r asked) response {
			if limitOf(r) < thoughts {
				return usedUp(limitOf(r))
			}
			return spent("ok", "stop", 50, 350+thoughts)
		})
		if got := complete(t, c, hello); !got.NeedsRoom || got.CompletionTokens < 1000 {
			t.Errorf("%s: at first got %+v", name, got)
		}
		want := agent.Reply{Text: "ok", PromptTokens: 300, CompletionTokens: 50 + thoughts}
		if got := complete(t, c, hello); got != want {
			t.Errorf("%s: then got %+v", name, got)
		}
		for _, known := range []string{"gemini-2.5-pro", "anthropic/claude-opus-5"} {
			if got := complete(t, clientOf(at(server.URL, known)), hello); got != want {
				t.Errorf("%s: %s got %+v", name, known, got)
			}
		}
	}
}

func TestACallIsNotRepeatedWhereMoreRoomCannotHelp(t *testing.T) {
	c, _ := scripted(t, always(response{Text: strings.Repeat("on and ", 700), Finish: "length"}))
	if got := complete(t, c, hello); got.NeedsRoom || !got.Truncated {
		t.Errorf("a long answer gave %+v", got)
	}
	c, _ = scripted(t, func(r asked) response { return spent("", "length", 0, 300+limitOf(r)) })
	c.settings.Generator.ContextTokens = 1000
	if got := complete(t, c, hello); got.NeedsRoom || !got.Truncated {
		t.Errorf("a full context gave %+v", got)
	}
}

func TestAFinishReasonMayCarryASuffix(t *testing.T) {
	c, _ := scripted(t, always(response{Finish: "content_filter: RECITATION"}))
	_, err := c.Complete(t.Context(), hello)
	wantError(t, err, false, "a content filter")
	c, _ = scripted(t, always(response{Text: "half", Finish: "length: MAX_TOKENS"}))
	if got := complete(t, c, hello); !got.Truncated {
		t.Errorf("got %+v", got)
	}
}

func TestTheCeilingThatAProviderStatesIsTaken(t *testing.T) {
	groq := func(prompt int) func(asked) response {
		return func(r asked) response {
			if requested := prompt + limitOf(r); requested > 8000 {
				return response{Status: 413, Text: fmt.Sprintf("Request too large for model `m` on tokens per minute (TPM): Limit 8000, Requested %d, please reduce your message size", requested)}
			}
			return response{Text: "ok"}
		}
	}
	openRouter := func(credit int) func(asked) response {
		return func(r asked) response {
			if limitOf(r) > credit {
				return response{Status: 402, Text: fmt.Sprintf("This request requires more credits, or fewer max_tokens. You requested up to %d tokens, but can only afford %d.", limitOf(r), credit)}
			}
			return response{Text: "ok"}
		}
	}
	for _, test := range []struct {
		provider      func(asked) response
		sent, refusal string
	}{
		{groq(5), "[16484 7995 7992]", ""},
		{groq(400), "[16484 7600 7992 7600]", ""},
		{groq(9000), "[16484 16484]", "too large for the rate limit"},
		{openRouter(3919), "[16484 3919 16484 3919]", ""},
		{openRouter(3), "[16484 16484]", "add credit"},
	} {
		_, server := scripted(t, test.provider)
		c := clientOf(at(server.URL, "openai/gpt-5.4"))
		for range 2 {
			if test.refusal == "" {
				complete(t, c, hello)
				continue
			}
			_, err := clientOf(at(server.URL, "openai/gpt-5.4")).Complete(t.Context(), hello)
			wantError(t, err, false, test.refusal)
		}
		if got := limits(server.Requests()); got != test.sent {
			t.Errorf("sent %s, want %s", got, test.sent)
		}
	}
}

func TestOpenRoutersUpstreamErrorIsRead(t *testing.T) {
	const cause = "response_format json_schema is not supported by this model"
	for _, raw := range []any{`{"error":{"message":"` + cause + `"}}`, cause, map[string]string{"message": cause}} {
		encoded, _ := json.Marshal(raw)
		c, _ := scripted(t, func(r asked) response {
			if format, _ := r.Params["response_format"].(map[string]any); format["type"] == "json_schema" {
				return response{Status: 400, Body: `{"error":{"message":"Provider returned error","code":400,"metadata":{"raw":` + string(encoded) + `}}}`}
			}
			return response{Text: "ok"}
		})
		if got := complete(t, c, verdict).Text; got != "ok" {
			t.Errorf("%s: got %q", encoded, got)
		}
	}
}

func TestAnthropicsModelListGetsItsOwnHeaders(t *testing.T) {
	address := handled(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Api-Key") != testKey || r.Header.Get("Anthropic-Version") == "" || r.Header.Get("Authorization") != "" {
			http.Error(w, `{"type":"error","error":{"message":"Invalid bearer token"}}`, http.StatusUnauthorized)
			return
		}
		_, _ = io.WriteString(w, `{"data":[{"id":"claude-sonnet-5"},{"id":"claude-opus-5"}]}`)
	})
	model := at(address, "")
	_, err := clientOf(model).Name(t.Context(), agent.Generator)
	wantNoModel(t, err, "claude-opus-5, claude-sonnet-5")
	model.Key = "a-wrong-key"
	_, err = clientOf(model).Name(t.Context(), agent.Generator)
	wantError(t, err, false, "rejected the key")
}

func TestAnAzureHostMayWantABearerToken(t *testing.T) {
	_, server := scripted(t, func(r asked) response {
		if r.Header.Get("Authorization") != "Bearer "+testKey {
			return response{Status: 401}
		}
		return response{Text: r.User}
	})
	c := clientOf(at(server.URL+"?api-version=1", "m"))
	for range 2 {
		if got := complete(t, c, hello).Text; got != hello.User {
			t.Errorf("got %q", got)
		}
	}
	if made := len(server.Requests()); made != 3 {
		t.Errorf("made %d requests, want one refused and two answered", made)
	}
}

func TestTheProbePassesAReasoningModel(t *testing.T) {
	_, server := scripted(t, func(r asked) response {
		if limitOf(r) < 64 {
			return response{Status: 400, Text: "max_tokens must leave room to reason"}
		}
		return response{Text: strings.Repeat("OK. ", 500), Cut: true}
	})
	if _, err := clientOf(at(server.URL, "gpt-5.5")).Probe(t.Context(), agent.Generator); err != nil || len(server.Requests()) != 1 {
		t.Errorf("got %v after %d requests", err, len(server.Requests()))
	}
}

func TestOllamasWindowIsKnownBeforeTheFirstCall(t *testing.T) {
	var loaded atomic.Bool
	var limit atomic.Int64
	address := handled(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/api/generate":
			loaded.Store(true)
		case r.URL.Path == "/api/ps" && loaded.Load():
			_, _ = io.WriteString(w, `{"models":[{"name":"m:latest","context_length":4096}]}`)
		case r.URL.Path == "/api/ps":
			_, _ = io.WriteString(w, `{"models":[]}`)
		default:
			var body struct {
				Limit int64 `json:"max_tokens"`
			}
			_ = json.NewDecoder(r.Body).Decode(&body)
			limit.Store(body.Limit)
			_, _ = io.WriteString(w, counted("fp_ollama", "stop", 1900, 1))
		}
	})
	c, prompt := clientOf(at(address, "m")), promptOf(1500)
	prompt.ReplyTokens = 3800
	complete(t, c, prompt)
	if sent := limit.Swap(0); sent != 2096 {
		t.Errorf("allowed %d tokens beside a prompt of 1,900 in a window of 4,096", sent)
	}
	_, err := c.Complete(t.Context(), promptOf(4096))
	wantError(t, err, false, "OLLAMA_CONTEXT_LENGTH")
	if limit.Load() != 0 {
		t.Error("a prompt that cannot fit was sent")
	}
}

func TestAnEndlessReplyIsCutNearTheBudget(t *testing.T) {
	address := handled(t, func(w http.ResponseWriter, r *http.Request) {
		for err := error(nil); err == nil && r.Method == http.MethodPost; {
			_, err = io.WriteString(w, `data: {"choices":[{"delta":{"content":"`+strings.Repeat("!", 400)+`"}}]}`+"\n\n")
		}
	})
	var counts []int
	prompt := hello
	prompt.TokensLeft, prompt.Received = 5000, func(tokens int) { counts = append(counts, tokens) }
	got := complete(t, clientOf(at(address, "m")), prompt)
	if !got.Truncated || got.NeedsRoom || got.CompletionTokens != 5000 || len(counts) != 50 || !slices.IsSorted(counts) {
		t.Errorf("charged %d tokens (truncated: %t) after the counts %v", got.CompletionTokens, got.Truncated, counts)
	}
}

func TestASilentServerIsNamedWhenTheCallersTimeEndsFirst(t *testing.T) {
	outOfTime := errors.New("the time ran out")
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	c, server := scripted(t, func(r asked) response {
		cancel(outOfTime)
		<-r.Context.Done()
		return response{}
	})
	_, err := c.Complete(ctx, hello)
	wantError(t, err, false, "the time ran out while waiting for "+server.URL)
	if !errors.Is(err, outOfTime) {
		t.Errorf("%v does not wrap its cause", err)
	}
}

func TestProblemsAndTheirAdviceInAnEditor(t *testing.T) {
	_, dead := scripted(t, nil)
	dead.Close()
	for _, test := range []struct {
		response
		address, problem, says string
	}{
		{response{Status: 401}, "", "bad_key", "refused the stored key (Unauthorized): set up the model again"},
		{response{}, dead.URL, "unreachable", "start the server, or set up the model again"},
		{response{Status: 503}, "", "unavailable", "is unavailable (HTTP 503: Service Unavailable); try again"},
		{response{Status: 503, Header: http.Header{"Retry-After": {"600"}}}, "", "unavailable", "a wait of 10 min"},
		{response{Status: 404, Text: "unknown model"}, "", "", "set the model in the editor's settings"},
	} {
		_, server := scripted(t, always(test.response))
		model := at(cmp.Or(test.address, server.URL), "m")
		model.FromEditor = true
		_, err := clientOf(model).Complete(t.Context(), hello)
		err = fmt.Errorf("while retrying: %w", err)
		if said := err.Error(); Problem(err) != test.problem || !strings.Contains(said, test.says) || strings.Contains(said, "_") {
			t.Errorf("got %q: %s; want %q: %s", Problem(err), said, test.problem, test.says)
		}
	}
	if _, err := clientOf(config.Model{}).Name(t.Context(), agent.Judge); Problem(err) != "no_model" || Problem(nil) != "" {
		t.Errorf("got %q for %v", Problem(err), err)
	}
}
