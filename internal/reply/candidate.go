// Package reply reads what models answer: candidate texts, verdicts and
// preferences. It removes what a model wrapped around its answer, and repairs
// nothing else: a reply that can be read in two ways is refused.
package reply

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"goal-lsp/internal/text"
)

// An Answer is a generator's candidate or, if Blocked is set, its reason for
// giving none.
type Answer struct {
	Text    string
	Blocked string
	// Edits means that the text was made by search/replace blocks, so that what it lacks was deleted on purpose.
	Edits bool
}

// An Error says why a reply holds no candidate.
type Error struct {
	Screen string // "truncation", "markers" or "format"
	Reason string // for the user and the model
}

const (
	screenTruncation = "truncation"
	screenMarkers    = "markers"
	screenFormat     = "format"
)

func (e *Error) Error() string { return e.Reason }

func refuse(screen, format string, args ...any) error {
	return &Error{screen, fmt.Sprintf(format, args...)}
}

var blockedPrefix = regexp.MustCompile(`^(?:BLOCKED:|\*\*BLOCKED(?::\*\*|\*\*:))`)

// Candidate reads a generator's reply about the file at path, whose clean text is current:
// the whole file in a fenced block, search/replace blocks, or "BLOCKED:" and a reason.
// Truncated says that the model hit its output limit. The text returned is
// clean and ends as current does. Every error is an *Error.
func Candidate(reply string, truncated bool, path, current string) (Answer, error) {
	if truncated {
		return Answer{}, refuse(screenTruncation, "the reply was cut off at the output limit; send a shorter one")
	}
	reply = trimBlankLines(dropReasoning(text.Clean(reply), current))
	if reply == "" {
		return Answer{}, refuse(screenTruncation, "the reply holds no answer; send the file in one fenced block")
	}
	if prefix := blockedPrefix.FindString(reply); prefix != "" {
		return Answer{Blocked: cmp.Or(strings.TrimSpace(reply[len(prefix):]), "no reason was given")}, nil
	}

	lines := text.Lines(reply + "\n")
	blocks := unindentEdits(lines, current)
	edits := holdsEdits(blocks) && !slices.ContainsFunc(text.Lines(current), isSearchMarker)
	var payload string
	var err error
	if edits {
		payload, err = applyEdits(blocks, current)
	} else {
		payload, err = wholeFile(lines, path, current)
	}
	if err != nil {
		return Answer{}, err
	}
	if payload = text.Clean(payload); strings.TrimSpace(current) != "" {
		payload = text.SavedLike(current, payload)
	}
	if err := text.Validate(payload); err != nil {
		return Answer{}, refuse(screenFormat, "the new text is %v", err)
	}
	return Answer{Text: payload, Edits: edits}, nil
}

// trimBlankLines trims the space around a reply, but keeps the indent of a first search marker, which its block shares.
func trimBlankLines(reply string) string {
	trimmed := strings.TrimSpace(reply)
	if !strings.HasPrefix(trimmed, searchMarker) {
		return trimmed
	}
	before, _, _ := strings.Cut(reply, searchMarker)
	return indentOf(before[strings.LastIndex(before, "\n")+1:]) + trimmed
}
