// Package reply reads what models answer: candidate texts, verdicts and
// preferences. It repairs nothing; a reply that can be read in two ways is
// refused.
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

// Candidate reads a generator's reply about the clean text current: the whole
// file in a fenced block, search/replace blocks, or "BLOCKED:" and a reason.
// Truncated says that the model hit its output limit. The text returned is
// clean and ends as current does. Every error is an *Error.
func Candidate(reply string, truncated bool, current string) (Answer, error) {
	if truncated {
		return Answer{}, refuse(screenTruncation, "the reply was cut off at the output limit; send a shorter one")
	}
	reply = strings.TrimSpace(dropReasoning(text.Clean(reply), current))
	if reply == "" {
		return Answer{}, refuse(screenTruncation, "the reply holds no answer; send the file in one fenced block")
	}
	if prefix := blockedPrefix.FindString(reply); prefix != "" {
		return Answer{Blocked: cmp.Or(strings.TrimSpace(reply[len(prefix):]), "no reason was given")}, nil
	}

	lines, read := text.Lines(reply+"\n"), wholeFile
	if holdsEdits(lines) && !slices.ContainsFunc(text.Lines(current), isSearchMarker) {
		read = applyEdits
	}
	payload, err := read(lines, current)
	if err != nil {
		return Answer{}, err
	}
	if payload = text.Clean(payload); strings.TrimSpace(current) != "" {
		payload = text.SavedLike(current, payload)
	}
	if err := text.Validate(payload); err != nil {
		return Answer{}, refuse(screenFormat, "the new text is %v", err)
	}
	return Answer{Text: payload}, nil
}
