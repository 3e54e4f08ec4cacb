// Package llm plays the roles of a run on OpenAI-compatible endpoints.
//
// It learns what each endpoint accepts from the endpoint's refusals, and returns a reply only if the whole prompt
// was read and the stream reached its end. It never retries: that is the caller's decision, on the caller's budget.
package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"sync"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/config"
)

// defaultTimeout is how long a server may send nothing. A model on a CPU is silent while it loads and reads the prompt,
// which takes minutes; but the wait must end before the default time budget does.
const defaultTimeout = 10 * time.Minute

// ErrNoModel means that the settings lead to no model. The error that wraps it says how to set one.
var ErrNoModel = errors.New("no model is set up")

// A Client implements [agent.Model]. It is safe for concurrent use.
type Client struct {
	settings config.Settings
	secrets  []string
	// openAIURL and ollamaURL serve the roles that have no address, with a key and without.
	openAIURL, ollamaURL string

	mu        sync.Mutex
	endpoints map[identity]*endpoint
}

// New makes a client. It contacts nothing until a role is used.
func New(settings config.Settings) *Client {
	return &Client{
		settings:  settings,
		secrets:   settings.Secrets(),
		openAIURL: "https://api.openai.com/v1",
		ollamaURL: ollamaURL(os.Getenv("OLLAMA_HOST")),
		endpoints: map[identity]*endpoint{},
	}
}

// Name is the name of the role's model. It asks the server only when the settings leave the choice open.
func (c *Client) Name(ctx context.Context, role agent.Role) (string, error) {
	e, err := c.endpoint(ctx, role)
	if err != nil {
		return "", err
	}
	return e.model, nil
}

// Address is where the role's model is served.
func (c *Client) Address(ctx context.Context, role agent.Role) (string, error) {
	e, err := c.endpoint(ctx, role)
	if err != nil {
		return "", err
	}
	return e.base.String(), nil
}

// Complete makes one attempt. A request that is refused for one of its parameters costs nothing, and is sent again without it.
func (c *Client) Complete(ctx context.Context, prompt agent.Prompt) (agent.Reply, error) {
	e, err := c.endpoint(ctx, prompt.Role)
	if err != nil {
		return agent.Reply{}, err
	}
	setting := c.setting(prompt.Role)
	size := estimateTokens(prompt.System) + estimateTokens(prompt.User)
	if err := checkFit(size, prompt.ReplyTokens, setting.ContextTokens); err != nil {
		return agent.Reply{}, err
	}
	began := time.Now()
	if err := e.findWindow(ctx, size); err != nil {
		return agent.Reply{}, c.explainSilence(ctx, e, err, began)
	}
	req := request{
		Prompt:      prompt,
		size:        size,
		temperature: temperature(prompt, setting),
		limit:       e.outputLimit(size, prompt.ReplyTokens, setting.ContextTokens),
	}
	if prompt.TokensLeft > 0 {
		// A reply of the expected size is let through, since its prompt is already paid for.
		req.stopAfter = max(prompt.TokensLeft-size, prompt.ReplyTokens)
	}
	answer, err := e.negotiate(ctx, req)
	if err != nil && !answer.started {
		return agent.Reply{}, c.explainSilence(ctx, e, err, began)
	}
	reply := answer.reply(size)
	if err == nil {
		e.learn(req, answer)
		err = e.checkWholePromptRead(ctx, size, answer)
	}
	if err != nil {
		reply.Text = ""
		return reply, c.explain(ctx, e, err)
	}
	reply.NeedsRoom = answer.ranOutThinking(req) && e.outputLimit(size, prompt.ReplyTokens, setting.ContextTokens) > req.limit
	// Some servers file a reasoning model's constrained output under its reasoning.
	if reasoning := answer.reasoning.String(); prompt.Schema != nil && answer.isBlank() && json.Valid([]byte(reasoning)) {
		reply.Text = strings.TrimSpace(reasoning)
	}
	return reply, nil
}

func (c *Client) setting(role agent.Role) config.Model {
	switch role {
	case agent.Reviewer:
		return c.settings.Reviewer
	case agent.Judge:
		return c.settings.Judge
	default:
		return c.settings.Generator
	}
}

func temperature(prompt agent.Prompt, setting config.Model) float64 {
	usual := 0.2
	switch {
	case prompt.Vary:
		usual = 0.8
	case prompt.Role == agent.Judge:
		usual = 0
	}
	return *cmp.Or(setting.Temperature, &usual)
}
