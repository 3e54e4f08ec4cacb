package reply

import "goal-lsp/internal/text"

// Code returns what the fenced blocks of a reply hold. Shown is the text that the model was given. Every error is an *Error.
// Small models often end a reply with no closing fence. That is accepted, since this code never stands for a whole file.
func Code(reply string, truncated bool, shown string) ([]string, error) {
	if truncated {
		return nil, refuse(screenTruncation, "the reply was cut off at the output limit; send a shorter one")
	}
	var code []string
	blocks, _ := splitBlocks(text.Lines(dropReasoning(text.Clean(reply), shown) + "\n"))
	for _, b := range blocks {
		code = append(code, b.content())
	}
	return code, nil
}
