package batch

import (
	"fmt"
	"strings"
	"time"

	"goal-lsp/internal/words"
)

// String says in a sentence or three how many files the batch takes on, and the most that it may spend.
func (p Plan) String() string {
	said := fmt.Sprintf("%s to fix, with %s. This may spend at most %s and %s", words.Count(p.Files, "file"),
		words.Count(p.Findings, "finding"), words.Count(p.Calls, "model call"), words.Count(p.Tokens, "token"))
	if p.TimeMS > 0 {
		said += ", in " + words.Duration(time.Duration(p.TimeMS)*time.Millisecond)
	}
	var notes []string
	for _, note := range []struct {
		count int
		words string
	}{{p.Reused, "Reused from an earlier batch"}, {p.FailedBefore, "Left alone after failing before"}, {p.OverLimit, "Past the limit"}} {
		if note.count > 0 {
			notes = append(notes, fmt.Sprintf(" %s: %d.", note.words, note.count))
		}
	}
	return said + "." + strings.Join(notes, "")
}

// String is one line on where the batch stands.
func (p Progress) String() string {
	parts := []string{p.Stage}
	if p.Stage == Fixing {
		parts = []string{fmt.Sprintf("%d done", p.Done), fmt.Sprintf("%d left", p.Total-p.Done)}
		if p.Met < p.Done {
			parts[0] += fmt.Sprintf(" (%d met)", p.Met)
		}
	}
	if p.Usage.Tokens() > 0 {
		parts = append(parts, words.Count(p.Usage.Tokens(), "token"))
	}
	if toGo := (time.Duration(p.ToGoMS) * time.Millisecond).Round(time.Second); toGo > 0 {
		parts = append(parts, "about "+words.WholeSeconds(toGo)+" to go")
	}
	if p.Slowed && p.Stage != Combining {
		parts = append(parts, "slowed for the provider")
	}
	return strings.Join(parts, " · ")
}

// Headline says in a few words what the batch came to.
func (r Report) Headline() string {
	switch s := r.Summary; {
	case len(r.Files) == 0:
		return "nothing to fix"
	case s.Left == 0:
		return "fixed " + words.Count(s.Fixed, "file")
	default:
		return fmt.Sprintf("fixed %s of %s, %s left", words.Number(s.Fixed), words.Count(len(r.Files), "file"), words.Number(s.Left))
	}
}
