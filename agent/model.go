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

// A Model answers prompts. A run makes one call at a time, on a goroutine of its own.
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
	// TokensLeft, unless zero, is what remains of the budget. A reply that runs far past it should be cut off.
	TokensLeft int
	// Received, when set, may be told from any goroutine how many tokens of the reply have arrived so far.
	Received func(tokens int) `json:"-"`
	// Doing, when set, may be told in the same way what a coding agent is doing, for [Progress.Activity].
	Doing func(activity string) `json:"-"`
}

// A Reply is a model's answer.
type Reply struct {
	Text string
	// Truncated means that the output limit cut the text short.
	Truncated                      bool
	PromptTokens, CompletionTokens int
	// NeedsRoom means that reasoning used up the output limit, and that the same prompt will now get a higher one.
	NeedsRoom bool
}

// A RetryError is a passing fault: a rate limit, an overloaded server or a cut stream.
type RetryError struct {
	Err error
	// After is how long the provider asked us to wait; zero if it did not say.
	After time.Duration
}

func (e *RetryError) Error() string { return e.Err.Error() }
func (e *RetryError) Unwrap() error { return e.Err }

// A problem is a model's error that names its kind, for [Report.Problem].
type problem interface {
	error
	Problem() string
}
