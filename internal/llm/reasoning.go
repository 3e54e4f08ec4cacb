package llm

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
)

// inlineReasoning matches the reasoning at the head of a reply's own text, to its end or to the end of the text.
var inlineReasoning = lazyregexp.New(`(?s)^\s*(?:<think(?:ing)?>.*?(?:</think(?:ing)?>|$)|<\|channel\|>analysis.*?(?:<\|channel\|>final|$))`)

// visibleText is the reply without its reasoning.
func (a *answer) visibleText() string {
	text := a.text.String()
	if span := inlineReasoning.FindStringIndex(text); span != nil {
		return text[span[1]:]
	}
	return text
}

// showsReasoning reports whether the model reasoned, in the open or unseen. No token is shorter than a byte,
// so an output of many more tokens than the text has bytes was spent on something else.
func (a *answer) showsReasoning() bool {
	const slack = 64
	return a.reasoning.Len() > 0 || a.usage.Details.ReasoningTokens > 0 || len(a.visibleText()) < a.text.Len() ||
		a.usage.output() > a.text.Len()+slack || a.usage.output() > a.usage.CompletionTokens+slack
}

// ranOutThinking reports whether reasoning left the answer less than the room that it needs, under a limit that
// the client chose and so can raise.
func (a *answer) ranOutThinking(req request) bool {
	visible := strings.TrimSpace(a.visibleText())
	return a.isTruncated() && !a.stopped && a.limit == req.limit && a.showsReasoning() && len(visible)/4 < req.ReplyTokens
}
