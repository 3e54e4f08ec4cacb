// Package objectives defines what "done" means for a file: objectives, their criteria and the verdicts on them.
// It parses the objective language and finds the objectives that apply to a file, over an fs.FS.
package objectives

import "time"

// Personal is the name of the objective that belongs to one user and one file.
const Personal = "personal"

// An Objective is a statement, criteria and a budget. Make one with [Parse], which validates it.
type Objective struct {
	Name string
	// Path is the objective's file, slash-separated and relative to the root; empty for a personal objective.
	Path string

	Description string
	Statement   string
	Files       []string
	Exclude     []string
	Context     []string
	Fix         []string
	Allow       []string
	Guidance    string
	// Criteria starts with the statement, as the judged criterion "objective", when there is one.
	Criteria []Criterion
	Budget   Budget
	MetByAny bool
	KeepLast bool
	OnSave   bool
	Lines    Lines
	// Edit holds globs of the other files that a run may change, create or delete.
	Edit []string
}

// Lines is an inclusive range of lines, counted from 1. The zero value is the whole file.
type Lines struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// A Criterion is one yes-or-no condition of an objective.
type Criterion struct {
	// ID is the full id, NAME/ID.
	ID   string
	Kind Kind
	// Text is the command (Run, Measure, Catches), the pattern (Match, Forbid), the schema's path (Schema) or the sentence (Judge, Improve).
	Text     string
	Optional bool

	// Commands. Timeout and Repeat hold their defaults when the file gives none.
	Expect  *Pattern
	Timeout time.Duration
	Repeat  int
	Hidden  bool
	// Report is a glob of the JUnit XML or SARIF files that the command writes, relative to its folder.
	Report string

	// Pattern is what Match needs, what Forbid forbids, or what finds a Measure's number.
	Pattern *Pattern
	// Limit is a Measure's at_most, or its at_least when AtLeast is set. For Catches it is the least percentage.
	Limit   Amount
	AtLeast bool
	Noise   Amount
	// In is the file in which Catches plants faults, relative to the objective's folder. It may be empty.
	// InLine, unless it is zero, is the one line of it to plant them in.
	In     string
	InLine int

	// MinScore grades a Judge criterion from 1 to 5; 0 leaves it yes or no.
	MinScore int
}

// An Amount is a number, or a percentage of another one.
type Amount struct {
	Number  float64
	Percent bool
}

// Of resolves the amount against the number that a percentage refers to.
func (a Amount) Of(whole float64) float64 {
	if a.Percent {
		return whole * a.Number / 100
	}
	return a.Number
}

// A Budget bounds a run. A zero field is unset.
type Budget struct {
	Iterations int
	Calls      int
	Tokens     int
	Time       time.Duration
	Patience   int
}
