package hook

import (
	"fmt"
	"slices"
	"strings"

	"goal-lsp/internal/text"
)

// These keep a reply well under the 10,000 characters at which agents cut it.
const (
	linesShown   = 10
	lineRunes    = 400
	sectionBytes = 2800
)

func line(said string) string { return text.OneLine(said, lineRunes) }

// forAgent gives the reasons for a block, less the suspicions that the agent has heard.
func (v verdict) forAgent(questioned []string) string {
	var fresh []string
	for _, s := range v.Suspect {
		if !slices.Contains(questioned, s.Subject) {
			fresh = append(fresh, s.Sentence)
		}
	}
	return paragraphs(
		section("goal-lsp: your change does not meet this project's objectives. Mend the code, not the checks, before you stop:", v.Unmet),
		section("goal-lsp: your change alters what checks it. Undo that, unless the task asked for it. If you keep it, say why; the user will be told:", fresh),
	)
}

// forUser gives what the user must know about an agent that was let go.
func (v verdict) forUser() string {
	return paragraphs(
		section("goal-lsp let the agent stop, but these are NOT MET:", v.Unmet),
		section("goal-lsp could not check:", v.Unchecked),
		section("goal-lsp: look at these before you trust the change:", v.remarks()),
	)
}

func (v verdict) remarks() (all []string) {
	for _, s := range v.Suspect {
		all = append(all, s.Sentence)
	}
	return append(all, v.Notes...)
}

// section lists items under a heading, or is "" if there is none.
func section(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return heading + "\n- " + strings.Join(firstFew(items), "\n- ")
}

// firstFew cuts a long list short, and ends it with a count of the rest.
func firstFew(items []string) []string {
	size := 0
	for i, item := range items {
		if size += len(item); i == linesShown || i > 0 && size > sectionBytes {
			return append(items[:i:i], fmt.Sprintf("and %d more", len(items)-i))
		}
	}
	return items
}

func headed(heading, body string) string {
	if body == "" || heading == "" {
		return body
	}
	return heading + "\n" + body
}

func paragraphs(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(p string) bool { return p == "" }), "\n\n")
}
