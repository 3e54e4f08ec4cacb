package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"goal-lsp/agent"
)

// Info describes the model that plays a role.
type Info struct {
	Model    string `json:"model"`
	Endpoint string `json:"endpoint"`
	// ContextTokens is the smaller of the setting and what the server reports; zero if neither says.
	ContextTokens int `json:"context_tokens"`
}

// Probe proves the address, the key and the model with a request for one word. On error, Info holds what is known.
func (c *Client) Probe(ctx context.Context, role agent.Role) (Info, error) {
	e, err := c.endpoint(ctx, role)
	if err != nil {
		return Info{}, err
	}
	info := Info{Model: e.model, Endpoint: e.address(), ContextTokens: c.setting(role).ContextTokens}
	// A reasoning model fails without room to think, so the limit is the usual one, and a long reply is hung up on.
	prompt := agent.Prompt{User: "Reply with the word OK."}
	answer, err := e.negotiate(ctx, request{Prompt: prompt, limit: e.outputLimit(0, smallestLimit, info.ContextTokens), stopAfter: smallestLimit})
	if err != nil {
		return info, c.explain(ctx, e, err)
	}
	window := e.listedWindow
	if answer.fromOllama {
		window = e.ollamaWindow
	}
	if tokens := window(ctx); tokens > 0 {
		info.ContextTokens = min(tokens, cmp.Or(info.ContextTokens, tokens))
	}
	return info, nil
}

// A listedModel is an entry of /models, with the context size under each server's name for it.
type listedModel struct {
	ID            string `json:"id"`
	MaxModelLen   int    `json:"max_model_len"`  // vLLM
	ContextLength int    `json:"context_length"` // OpenRouter
	ContextWindow int    `json:"context_window"` // Groq
	Meta          struct {
		Context int `json:"n_ctx"` // llama-server
	} `json:"meta"`
}

func (e *endpoint) listModels(ctx context.Context) ([]listedModel, error) {
	var list struct{ Data []listedModel }
	address := e.address() + "/models"
	err := e.get(ctx, e.send, address, &list)
	// Anthropic takes a Bearer token for chat, but not for its list.
	if e.key != "" && refusesHeaders(err) && e.get(ctx, e.sendAsAnthropic, address, &list) == nil {
		err = nil
	}
	return list.Data, err
}

// listedWindow is zero if the server does not tell. A server with one model may answer to any name.
func (e *endpoint) listedWindow(ctx context.Context) int {
	models, _ := e.listModels(ctx)
	for _, m := range models {
		if m.ID == e.model || len(models) == 1 {
			return cmp.Or(m.Meta.Context, m.MaxModelLen, m.ContextLength, m.ContextWindow)
		}
	}
	return 0
}

// get reads a small JSON document, which a working server sends at once.
func (e *endpoint) get(ctx context.Context, send func(*http.Request) (*http.Response, error), address string, into any) error {
	wait := min(10*time.Second, e.timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, wait, silence(wait))
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	resp, err := send(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err == nil && json.Unmarshal(body, into) != nil {
		return errNotAnAPI
	}
	return err
}
