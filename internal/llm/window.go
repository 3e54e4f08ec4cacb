package llm

import (
	"context"
	"fmt"
)

// Output allowed beyond the answer: at first, once the model is known to reason, and at most.
const (
	plainSpare     = 1024
	reasoningSpare = 16384
	mostSpare      = 65536
)

// smallestLimit is the least output that every hosted model may be asked for.
const smallestLimit = 16

// estimateTokens errs low, since it is used to refuse: four characters a token, and a run of one character counts as two.
func estimateTokens(text string) int {
	var characters int
	var last, beforeLast rune
	for _, r := range text {
		if r != last || r != beforeLast {
			characters++
		}
		last, beforeLast = r, last
	}
	return (characters + 3) / 4
}

func checkFit(size, replyTokens, window int) error {
	if window == 0 || size+replyTokens <= window {
		return nil
	}
	return fmt.Errorf("the prompt (about %d tokens) and its reply (%d) do not fit in context_tokens (%d): "+
		"raise it if the model allows, or give the objective less context", size, replyTokens, window)
}

// outputLimit allows the answer and the spare, but does not let the spare push the prompt out of the window.
func (e *endpoint) outputLimit(size, replyTokens, window int) int {
	e.mu.Lock()
	defer e.mu.Unlock()
	limit := replyTokens + e.spare
	if window > 0 {
		limit = min(limit, max(window-size*4/3, replyTokens, plainSpare/4))
	}
	if e.window > 0 {
		limit = min(limit, max(e.window-size*4/3, (e.window-size)/2, smallestLimit))
	}
	return limit
}

// learn prepares the next request from what became of this one.
func (e *endpoint) learn(req request, a *answer) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if a.isTruncated() && !a.stopped {
		e.spare = min(max(2*e.spare, req.limit), mostSpare)
	}
	if a.showsReasoning() {
		e.spare = max(e.spare, reasoningSpare)
	}
	if req.Schema != nil && a.isBlank() && !a.isTruncated() && a.reasoning.Len() > 0 {
		e.dialect.formats = nil // The server applied the format to the reasoning.
	}
}

// A lostPrompt is an answer that was written without sight of the whole prompt.
type lostPrompt string

func (l lostPrompt) Error() string { return string(l) }

// checkWholePromptRead catches servers that cut an over-long prompt and answer as if nothing had happened.
func (e *endpoint) checkWholePromptRead(ctx context.Context, size int, a *answer) error {
	read, window := a.usage.PromptTokens, 0
	if a.fromOllama {
		window = e.ollamaWindow(ctx) // Asked every time, as the user may have just raised it.
		e.mu.Lock()
		e.window, e.notOllama = window, window == 0
		e.mu.Unlock()
	}
	switch {
	case window > 0 && (read >= window-1 || isNear(read, window/2) && size > window*2/3):
		return lostPrompt(fmt.Sprintf("cut the prompt to fit a context of %d tokens", window))
	case window > 0 && read+a.usage.CompletionTokens > window && !a.isTruncated():
		return lostPrompt(fmt.Sprintf("dropped part of the prompt to fit the reply in a context of %d tokens", window))
	case isWindowSized(read) && size > read*3/2:
		return lostPrompt(fmt.Sprintf("read only %d of the prompt's %d or more tokens", read, size))
	}
	return nil
}

// isWindowSized tells a cut prompt, which fills a window or half of one, from the made-up counts that proxies report.
func isWindowSized(tokens int) bool {
	const unit = 1024
	nearest := (tokens + unit/2) / unit * unit
	return nearest > 0 && isNear(tokens, nearest)
}

// isNear allows for the few leading tokens that a server keeps when it cuts.
func isNear(a, b int) bool { return max(a-b, b-a) <= 8 }
