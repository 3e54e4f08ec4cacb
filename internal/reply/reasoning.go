package reply

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/text"
)

var (
	openingTag = lazyregexp.New(`^\s*<(think|thinking|thought|reasoning)>`)

	// Some servers put the opening tag in the prompt, so only this one arrives.
	// In the middle of a line it is taken for content, unless an answer follows.
	loneClosingTag = lazyregexp.New("^\\s*(</think(?:ing)?>)|(</think(?:ing)?>)\\s*(?:$|```|\\{\\s*\"|BLOCKED:)")

	// gpt-oss writes in channels, of which only the final one is its answer. A server that drops the special tokens
	// leaves their names run together.
	firstChannel = lazyregexp.New(`^\s*(?:<\|(?:start|channel)\|>|analysis(?s:.*)assistantfinal)`)
	finalChannel = lazyregexp.New(`(<\|start\|>assistant)?<\|channel\|>final\b[^<]*(?:<\|constrain\|>[^<]*)?<\|message\|>|assistantfinal`)
	channelEnd   = lazyregexp.New(`<\|(?:return|end)\|>\s*$`)
)

// Prose returns the reply without the reasoning that leads it. Reasoning that
// never ends leaves nothing.
func Prose(reply string) string {
	return strings.TrimSpace(dropReasoning(text.Clean(reply), ""))
}

// dropReasoning never cuts at a tag on a line that is quoted from current.
func dropReasoning(reply, current string) string {
	own := lineSet(current)
	if final, inChannels := afterFinalChannel(reply, own); inChannels {
		return final
	}
	if open := openingTag.FindStringSubmatch(reply); open != nil {
		return afterTag(reply, "</"+open[1]+">", own)
	}
	return afterLoneTag(reply, own)
}

// afterFinalChannel returns the final channel, or nothing if the reply never gets there. The opening of the first
// channel may be in the prompt, so the start of a final one is enough to show that the reply is in channels.
func afterFinalChannel(reply string, own map[string]bool) (final string, inChannels bool) {
	inChannels = firstChannel.MatchString(reply)
	if !inChannels && !strings.Contains(reply, "<|start|>") {
		return "", false
	}
	at := 0
	for line := range strings.Lines(reply) {
		if m := finalChannel.FindStringSubmatchIndex(line); m != nil && (inChannels || m[2] >= 0) && !own[strings.TrimSpace(line)] {
			return channelEnd.ReplaceAllString(reply[at+m[1]:], ""), true
		}
		at += len(line)
	}
	return "", inChannels
}

func afterTag(reply, tag string, own map[string]bool) string {
	at := 0
	for line := range strings.Lines(reply) {
		if i := strings.Index(line, tag); i >= 0 {
			if trimmed := strings.TrimSpace(line); trimmed == tag || !own[trimmed] {
				return reply[at+i+len(tag):]
			}
		}
		at += len(line)
	}
	return ""
}

// afterLoneTag cuts at the first closing tag that is outside every block.
func afterLoneTag(reply string, own map[string]bool) string {
	var fences fenceState
	inEdit, at := false, 0
	for line := range strings.Lines(reply) {
		inEdit = isSearchMarker(line) || inEdit && !isMarker(line, replaceMarker)
		if !fences.step(line) && !inEdit && strings.Contains(line, "</think") && !own[strings.TrimSpace(line)] {
			if m := loneClosingTag.FindStringSubmatchIndex(line); m != nil {
				return reply[at+max(m[3], m[5]):]
			}
		}
		at += len(line)
	}
	return reply
}

// lineSet holds the lines of s that are not blank, trimmed.
func lineSet(s string) map[string]bool {
	set := map[string]bool{}
	for line := range strings.Lines(s) {
		set[strings.TrimSpace(line)] = true
	}
	delete(set, "")
	return set
}
