package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"goal-lsp/agent"
	"goal-lsp/objectives"
)

const (
	// bytesPerToken errs low, so that the tokens set aside for a call err high.
	bytesPerToken = 3
	// defaultPause is how long all runs wait after a refusal that names no time.
	defaultPause = time.Second
)

// A Spent error names the total that ran out.
type Spent struct {
	Part  string
	Limit any
}

func (e Spent) Error() string {
	return fmt.Sprintf("the total %s budget (%v) ran out", e.Part, e.Limit)
}

// A Budget is what all a batch's runs have a [Share] of. It bounds their calls and tokens together, and slows them all
// when the provider refuses one: each refusal halves the calls that may be under way, and successes add them back.
type Budget struct {
	total objectives.Budget

	mu    sync.Mutex
	usage agent.Usage
	// underWay counts the calls that have not ended, and setAside the tokens that they are expected to cost.
	underWay, setAside int
	// dearest is what the dearest call so far has cost.
	dearest int
	// width is how many calls may be under way, up to widest. No call begins before pausedUntil.
	width, widest float64
	pausedUntil   time.Time
	// closed, once it is set, refuses every call.
	closed error
	// changed is closed, and replaced, whenever a waiting call should look again.
	changed chan struct{}
}

// NewBudget returns a budget for that many calls at a time. A total that is zero sets no bound.
func NewBudget(total objectives.Budget, jobs int) *Budget {
	return &Budget{total: total, width: float64(jobs), widest: float64(jobs), changed: make(chan struct{})}
}

// Take is as for [agent.Allowance].
func (b *Budget) Take(ctx context.Context, prompt agent.Prompt) (ended func(agent.Reply, error), err error) {
	for {
		b.mu.Lock()
		expected := max(b.dearest, (len(prompt.System)+len(prompt.User))/bytesPerToken+prompt.ReplyTokens)
		spent, pause, changed := b.spent(), time.Until(b.pausedUntil), b.changed
		granted := spent == nil && pause <= 0 && b.hasRoom()
		if granted {
			b.usage.Calls++
			b.underWay++
			b.setAside += expected
		}
		b.mu.Unlock()
		if granted {
			return func(reply agent.Reply, err error) { b.charge(expected, reply, err) }, nil
		} else if spent != nil {
			return nil, spent
		}

		var resumed <-chan time.Time
		if pause > 0 {
			resumed = time.After(pause)
		}
		select {
		case <-changed:
		case <-resumed:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// hasRoom lets a call begin only within the total of tokens, so that a batch overshoots it by one call, as a run may.
func (b *Budget) hasRoom() bool {
	return b.underWay < int(b.width) && (b.total.Tokens == 0 || b.usage.Tokens()+b.setAside < b.total.Tokens)
}

func (b *Budget) spent() error {
	switch {
	case b.closed != nil:
		return b.closed
	case b.total.Calls > 0 && b.usage.Calls >= b.total.Calls:
		return Spent{"calls", b.total.Calls}
	case b.total.Tokens > 0 && b.usage.Tokens() >= b.total.Tokens:
		return Spent{"tokens", b.total.Tokens}
	}
	return nil
}

func (b *Budget) charge(expected int, reply agent.Reply, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.underWay--
	b.setAside -= expected
	b.usage.PromptTokens += reply.PromptTokens
	b.usage.CompletionTokens += reply.CompletionTokens
	b.dearest = max(b.dearest, reply.PromptTokens+reply.CompletionTokens)

	if refusal, refused := errors.AsType[*agent.RetryError](err); refused {
		// Calls that are refused together are one signal.
		if time.Now().After(b.pausedUntil) {
			b.width = max(1, b.width/2)
		}
		if until := time.Now().Add(cmp.Or(refusal.After, defaultPause)); until.After(b.pausedUntil) {
			b.pausedUntil = until
		}
	} else if err == nil {
		b.width = min(b.widest, b.width+1/b.width)
	}
	b.announce()
}

func (b *Budget) announce() {
	close(b.changed)
	b.changed = make(chan struct{})
}

// Close refuses every further call, for the given reason.
func (b *Budget) Close(why error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = why
	b.announce()
}

// Spent says why no further call may be made, or returns nil: a [Spent] error, or the reason for closing.
func (b *Budget) Spent() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.spent()
}

// State returns what has been spent, and whether the provider is holding the batch back.
func (b *Budget) State() (usage agent.Usage, slowed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.usage, b.width < b.widest || time.Now().Before(b.pausedUntil)
}
