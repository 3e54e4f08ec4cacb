package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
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
	const smallestLimit = 16 // Some hosted models refuse less.
	answer, err := e.negotiate(ctx, request{Prompt: agent.Prompt{User: "Reply with the word OK."}, limit: smallestLimit})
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
	err := e.get(ctx, e.address()+"/models", &list)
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

// ollamaWindow is the context size that the model is loaded with; zero if the server does not tell.
func (e *endpoint) ollamaWindow(ctx context.Context) int {
	var loaded struct {
		Models []struct {
			Name          string `json:"name"`
			ContextLength int    `json:"context_length"`
		}
	}
	if e.get(ctx, strings.TrimSuffix(e.address(), "/v1")+"/api/ps", &loaded) != nil {
		return 0
	}
	for _, m := range loaded.Models {
		if strings.EqualFold(m.Name, e.model) || strings.EqualFold(m.Name, e.model+":latest") {
			return m.ContextLength
		}
	}
	return 0
}

func (e *endpoint) get(ctx context.Context, address string, into any) error {
	ctx, cancel := context.WithTimeoutCause(ctx, 10*time.Second, errSilent)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	resp, err := e.send(req)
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
