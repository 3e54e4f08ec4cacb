package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"goal-lsp/objectives"
)

const (
	attemptsPerCall = 5
	firstBackoff    = 500 * time.Millisecond
)

// A budgetError names the part of the budget that ran out.
type budgetError struct {
	part  string
	limit any
}

func (e budgetError) Error() string {
	return fmt.Sprintf("the %s budget (%v) ran out", e.part, e.limit)
}

// An Allowance is a budget that several runs share. Like [Project], it is goal-lsp's own.
type Allowance interface {
	// Take waits until an attempt at a call may begin. ended must then be told what came of it. An error cancels the run.
	Take(ctx context.Context, prompt Prompt) (ended func(Reply, error), err error)
	// Waited is how long the run has been kept waiting by the others so far. Its time budget does not count that.
	Waited() time.Duration
}

// A withheld error is an allowance's refusal.
type withheld struct{ error }

func (w withheld) Unwrap() error { return w.error }

// A meter is the one door to the model: it retries passing faults and charges every attempt to the budget.
type meter struct {
	model  Model
	budget objectives.Budget
	usage  Usage
	// shared may be nil.
	shared Allowance
	// lastTokens is what the last call cost, and the estimate for the next.
	lastTokens int
	// listener, if there is one, hears how each call is going, as updates of the stage that was announced last.
	listener Listener
	stage    Progress
}

func (m *meter) ask(ctx context.Context, prompt Prompt) (Reply, error) {
	return m.askOf(ctx, m.model, prompt)
}

// askOf asks a model that need not be the run's usual one.
func (m *meter) askOf(ctx context.Context, model Model, prompt Prompt) (Reply, error) {
	// A missing model is not a call.
	if _, err := model.Name(ctx, prompt.Role); err != nil {
		return Reply{}, err
	}
	for attempt := 1; ; attempt++ {
		if err := cmp.Or(context.Cause(ctx), m.afford(1)); err != nil {
			return Reply{}, err
		}
		prompt.TokensLeft = m.budget.Tokens - m.usage.Tokens()
		reply, err := m.callWithin(ctx, model, prompt)
		if errors.As(err, new(withheld)) {
			return Reply{}, err
		}
		m.lastTokens = reply.PromptTokens + reply.CompletionTokens
		m.usage.Calls++
		m.usage.PromptTokens += reply.PromptTokens
		m.usage.CompletionTokens += reply.CompletionTokens

		if err == nil && reply.NeedsRoom && attempt < attemptsPerCall {
			continue
		}
		retry, passing := errors.AsType[*RetryError](err)
		if !passing {
			return reply, err
		}
		if attempt == attemptsPerCall {
			return Reply{}, fmt.Errorf("%w (tried %d times)", retry.Err, attempt)
		}
		if spent := m.afford(1); spent != nil {
			return Reply{}, fmt.Errorf("%w while retrying: %w", spent, retry.Err)
		}
		wait := retry.After
		if wait == 0 {
			wait = firstBackoff << (attempt - 1)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return Reply{}, fmt.Errorf("%w while retrying: %w", context.Cause(ctx), retry.Err)
		}
	}
}

// callWithin makes one attempt, if the shared budget allows it.
func (m *meter) callWithin(ctx context.Context, model Model, prompt Prompt) (reply Reply, err error) {
	if m.shared != nil {
		ended, refusal := m.shared.Take(ctx, prompt)
		if refusal != nil {
			return Reply{}, withheld{refusal}
		}
		defer func() { ended(reply, err) }()
	}
	return m.call(ctx, model, prompt)
}

// afford returns a budgetError unless that many more calls may be made.
func (m *meter) afford(calls int) error {
	switch {
	case m.usage.Calls+calls > m.budget.Calls:
		return budgetError{"calls", m.budget.Calls}
	case !m.hasTokensFor(calls):
		return budgetError{"tokens", m.budget.Tokens}
	}
	return nil
}

// hasTokensFor estimates whether the last of that many more calls would start within the budget.
func (m *meter) hasTokensFor(calls int) bool {
	return m.usage.Tokens()+(calls-1)*m.lastTokens < m.budget.Tokens
}
