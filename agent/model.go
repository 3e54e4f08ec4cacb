package agent

import (
	"context"
	"encoding/json"
	"time"
)

// A Role is one of the three jobs that a model does in a run.
type Role string

// The roles.
const (
	Generator Role = "generator"
	Reviewer  Role = "reviewer"
	Judge     Role = "judge"
)

// A Model answers prompts.
type Model interface {
	// Complete makes one attempt. It returns a *RetryError when another may succeed, and what the attempt cost even on error.
	Complete(ctx context.Context, prompt Prompt) (Reply, error)
	// Name identifies the model that plays the role, or says why there is none.
	Name(ctx context.Context, role Role) (string, error)
}

// A Prompt is one request in a fresh context.
type Prompt struct {
	Role         Role
	System, User string
	// ReplyTokens is the room that the answer needs, reasoning aside.
	ReplyTokens int
	// Schema, when set, is the JSON Schema that the reply should follow.
	Schema json.RawMessage
	// Vary asks for a different answer than the same prompt gave before.
	Vary bool
}

// A Reply is a model's answer.
type Reply struct {
	Text string
	// Truncated means that the output limit cut the text short.
	Truncated                      bool
	PromptTokens, CompletionTokens int
}

// A RetryError is a passing fault: a rate limit, an overloaded server or a cut stream.
type RetryError struct {
	Err error
	// After is how long the provider asked us to wait; zero if it did not say.
	After time.Duration
}

func (e *RetryError) Error() string { return e.Err.Error() }
func (e *RetryError) Unwrap() error { return e.Err }
