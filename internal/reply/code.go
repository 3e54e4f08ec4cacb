package reply

import "goal-lsp/internal/text"

// Code returns what the fenced blocks of a reply hold. Shown is the text that the model was given. Every error is an *Error.
func Code(reply string, truncated bool, shown string) ([]string, error) {
	blocks, closed := splitBlocks(text.Lines(dropReasoning(text.Clean(reply), shown) + "\n"))
	if truncated || !closed {
		return nil, refuse(screenTruncation, "the reply was cut off; send a shorter one")
	}
	var code []string
	for _, b := range blocks {
		code = append(code, b.content())
	}
	return code, nil
}
