package llm

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"goal-lsp/agent"
	"goal-lsp/internal/config"
	"goal-lsp/internal/modeltest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type (
	asked    = modeltest.Request
	response = modeltest.Response
)

const testKey = "sk-test-0123456789"

var (
	hello   = agent.Prompt{Role: agent.Generator, System: "Be brief.", User: "Say hello.", ReplyTokens: 100}
	verdict = agent.Prompt{
		Role: agent.Judge, User: "Judge it.", ReplyTokens: 100,
		Schema: json.RawMessage(`{"type":"object","properties":{"reason":{},"met":{}}}`),
	}
)

func at(address, model string) config.Model {
	return config.Model{Endpoint: config.Endpoint{Model: model, BaseURL: address, APIKeyEnv: "TEST_KEY"}, Key: testKey}
}

// clientOf has no default endpoints, so that no test can reach a real one.
func clientOf(model config.Model) *Client {
	c := New(config.Settings{Generator: model, Reviewer: model, Judge: model})
	c.openAIURL, c.ollamaURL = "unset:", "unset:"
	return c
}

func scripted(t *testing.T, reply func(asked) response) (*Client, *modeltest.Server) {
	t.Helper()
	server := modeltest.New(reply)
	t.Cleanup(server.Close)
	return clientOf(at(server.URL, "m")), server
}

func always(r response) func(asked) response { return func(asked) response { return r } }

func complete(t *testing.T, c *Client, prompt agent.Prompt) agent.Reply {
	t.Helper()
	reply, err := c.Complete(t.Context(), prompt)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func wantError(t *testing.T, err error, retry bool, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || is[*agent.RetryError](err) != retry {
		t.Fatalf("got %v (retry: %t), want %q (retry: %t)", err, is[*agent.RetryError](err), words, retry)
	}
	if text := err.Error(); strings.Contains(text, testKey) || strings.ContainsAny(text, "\n\x1b") || len(text) > 600 {
		t.Errorf("want one short line with no key, got %q", text)
	}
}

func TestComplete(t *testing.T) {
	text := strings.Repeat("héllo \"wörld\"\r\n", 20)
	c, server := scripted(t, always(response{Text: text}))
	if got, want := complete(t, c, hello), (agent.Reply{Text: text, PromptTokens: 5, CompletionTokens: 85}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	r := server.Requests()[0]
	if r.Model != "m" || r.System != hello.System || r.User != hello.User || r.Header.Get("Authorization") != "Bearer "+testKey || r.Params["stream"] != true {
		t.Errorf("sent %+v", r)
	}
}

func TestRolesKeepToTheirEndpointsWhenConcurrent(t *testing.T) {
	c, _ := scripted(t, always(response{Text: "generator"}))
	_, judge := scripted(t, func(r asked) response { return response{Text: r.Model + r.Header.Get("Authorization")} })
	c.settings.Judge = config.Model{Endpoint: config.Endpoint{BaseURL: judge.URL}}
	var group sync.WaitGroup
	for range 8 {
		for want, prompt := range map[string]agent.Prompt{"generator": hello, modeltest.Model: verdict} {
			group.Go(func() {
				if got, err := c.Complete(t.Context(), prompt); err != nil || got.Text != want {
					t.Errorf("got %q, %v; want %q", got.Text, err, want)
				}
			})
		}
	}
	group.Wait()
}

func TestTemperatures(t *testing.T) {
	c, server := scripted(t, always(response{Text: "ok"}))
	c.settings.Reviewer.Temperature = new(0.5)
	for i, test := range []struct {
		role agent.Role
		vary bool
		want float64
	}{{agent.Judge, false, 0}, {agent.Generator, false, 0.2}, {agent.Generator, true, 0.8}, {agent.Reviewer, true, 0.5}} {
		complete(t, c, agent.Prompt{Role: test.role, User: "Hi.", Vary: test.vary})
		if got := server.Requests()[i].Params["temperature"]; got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestCancellingHangsUp(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c, server := scripted(t, func(r asked) response {
		cancel()
		<-r.Context.Done()
		return response{}
	})
	if _, err := c.Complete(ctx, hello); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	<-server.Requests()[0].Context.Done()
}

func TestSilenceEndsTheAttempt(t *testing.T) {
	c, _ := scripted(t, func(r asked) response {
		<-r.Context.Done()
		return response{}
	})
	c.settings.RequestTimeout = 100 * time.Millisecond
	_, err := c.Complete(t.Context(), hello)
	wantError(t, err, false, "/v1 sent nothing for 0.1s: check the server, or raise request_timeout")
	if got := Problem(err); got != "timeout" {
		t.Errorf("the problem is %q", got)
	}
}
