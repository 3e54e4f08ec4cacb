package report

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"goal-lsp/agent"
	"goal-lsp/internal/text"
	"goal-lsp/internal/words"
	"goal-lsp/objectives"
)

const longestProse = 1000

// prose makes a model's or a check's words one line, with no control sequences.
func prose(said string) string { return text.OneLine(ansi.Strip(said), longestProse) }

// visible drops a line's ending and spells out what would otherwise steer the terminal or hide a part of the line.
func visible(line string) string {
	var b strings.Builder
	for _, r := range strings.TrimRight(line, "\r\n") {
		if r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// dotted joins the parts that are not empty.
func dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

func milliseconds(ms int64) string { return words.Duration(time.Duration(ms) * time.Millisecond) }

// A wording puts what a run says into plain words, by the objectives that it had.
type wording []objectives.Objective

func (w wording) sentence(said string) string { return prose(words.Sentence(said, w)) }

func (w wording) sentences(all []string) (plain []string) {
	for _, said := range all {
		plain = append(plain, w.sentence(said))
	}
	return plain
}

// ending is why a run ended, for after its outcome, which has said "met" or "stopped" already.
func (w wording) ending(r agent.Report) string {
	if r.Reason == words.Outcome(r) {
		return ""
	}
	if r.Outcome == agent.Achieved {
		return strings.TrimPrefix(w.sentence(r.Reason), "met ")
	}
	return w.sentence(r.Reason)
}

// criterion gives the zero value for an id that the objectives no longer have.
func (w wording) criterion(id string) objectives.Criterion {
	for _, o := range w {
		if at := slices.IndexFunc(o.Criteria, func(c objectives.Criterion) bool { return c.ID == id }); at >= 0 {
			return o.Criteria[at]
		}
	}
	return objectives.Criterion{}
}

// heading says what a criterion asks for, after its id if a team chose one.
func (w wording) heading(id string) string {
	c := w.criterion(id)
	switch {
	case c.ID == "":
		return prose(id)
	case words.Name(c) == id:
		return prose(id + ": " + words.Label(c))
	}
	return prose(words.Label(c))
}

// verdict says where a criterion stands, and why unless that says it all.
func (w wording) verdict(r objectives.Result) (short, why string) {
	var notes []string
	if r.Guard {
		notes = append(notes, mustHold)
	}
	if r.Optional {
		notes = append(notes, "optional")
	}
	if short = words.Verdict(r); len(notes) > 0 {
		short += " (" + strings.Join(notes, ", ") + ")"
	}
	if r.Reason == "" || r.Reason == "passed" || r.Reason == "not judged" || r.Kind == objectives.Forbid && r.Verdict != objectives.Unknown {
		return short, ""
	}
	return short, ": " + w.sentence(r.Reason)
}

// mustHold stands for a guard.
const mustHold = "must not get worse"
