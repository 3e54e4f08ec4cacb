// Package reply reads what models answer: changes, requests, verdicts and
// preferences. It removes what a model wrapped around its answer, and repairs
// nothing else: a reply that can be read in two ways is refused.
package reply

import (
	"errors"
	"fmt"
)

// An Error says why a reply cannot be used.
type Error struct {
	Screen string // the kind of fault, such as "truncation", "markers" or "format"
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

// inFile says which file a refusal is about.
func inFile(file string, err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		return refuse(e.Screen, "%s: %s", file, e.Reason)
	}
	return err
}
