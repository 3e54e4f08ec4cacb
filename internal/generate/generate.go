// Package generate holds what writes candidates, behind one interface. A generator only proposes: the loop decides
// what is in scope, and what a change has earned.
package generate

import (
	"context"

	"goal-lsp/internal/locate"
	"goal-lsp/internal/rewrite"
	"goal-lsp/internal/tree"
)

// A Generator proposes the next change.
type Generator interface {
	// Generate returns a *reply.Error when its answer could not be read, which costs one attempt. Any other error ends the run.
	Generate(ctx context.Context, job Job) (Proposal, error)
	// EditsInPlace reports whether a job's Format should ask for edits to the files themselves, and not for a reply that holds them.
	EditsInPlace() bool
}

// A Job is one request for a change.
type Job struct {
	// System says what a generator is for, Task gives the goals, the files and the failures, and Format says how to reply.
	System, Task, Format string
	// ReplyTokens is the room that the answer needs.
	ReplyTokens int
	// Vary means that earlier answers to much the same task have lost.
	Vary bool

	// Project holds the files that may be shown, as the attempt in hand has them.
	Project locate.Project
	// File is the run's own file, if it has one. Shown lists the other files that Task shows, the likeliest first.
	File  string
	Shown []string
	// More means that the project holds more than Task shows.
	More bool
	// Rewrite, if it is set, is the one function that Task asks for. Only a [Model] takes such a job, and it needs no Project.
	Rewrite *rewrite.Function
}

// A Proposal is a change to the job's project, or in Blocked the reason for making none. A confused model gives both.
type Proposal struct {
	Change tree.Change
	// Edited marks the files that were edited in place, so that what they lack was deleted on purpose.
	Edited  map[string]bool
	Blocked string
	// Dropped says why parts of the work are not in Change.
	Dropped []string

	// These are set beside an unreadable answer too.

	// CutOff means that the answer reached the output limit.
	CutOff bool
	// Read lists the files that the generator asked to see.
	Read []string
}
