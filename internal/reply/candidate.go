// Package reply reads what models answer: candidate texts, verdicts and
// preferences. It removes what a model wrapped around its answer, and repairs
// nothing else: a reply that can be read in two ways is refused.
package reply

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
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
	read := func(file string) (string, bool) { return current, file == path }
	p, err := Parse(reply, truncated, Files{File: path, Read: func(file string) (string, bool) {
		if clean, ok := read(file); ok {
			return clean, true
		}
		return "", false
	}})
	if _, changed := p.Change[path]; err == nil && !changed && p.Blocked == "" {
		err = refuse(screenFormat, "the reply has no fenced block; send the whole file in one")
	}
	return Answer{Text: p.Change[path].Content, Blocked: p.Blocked, Edits: p.Edited[path]}, err
}

// inFile says which file a refusal is about.
func inFile(file string, err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		return refuse(e.Screen, "%s: %s", file, e.Reason)
	}
	return err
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
