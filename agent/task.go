// Package agent is the generate, review, judge loop. It does no I/O of its own:
// the model, the checks, the verdict cache and the record of the run are passed in.
//
// Every text here is clean: LF line endings and no byte order mark.
package agent

import (
	"context"
	"slices"

	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

// A Task is everything that one run needs.
type Task struct {
	// Text is the file as the user has it. Nothing worse is ever the run's best.
	Text string
	// Resume, when not empty, is an earlier run's best. The run starts from it unless it is now worse than Text.
	Resume string
	// ResumeOthers is what that best made of other files. It needs a Project.
	ResumeOthers tree.Change
	// ResumeAfresh is the earlier run's [Report.Afresh], which the text does not show.
	ResumeAfresh []string
	// Brief is asked before every iteration, so that a change holds from the next one.
	Brief func() Brief
	// Review is "always" or "never"; any other value reviews only where that is likely to pay.
	Review string
	// Concurrent says that the Checker may work while the Model does. The start's checks are then repeated during the
	// first model call, and otherwise only once a proof depends on them.
	Concurrent bool

	Model    Model
	Checker  Checker
	Cache    Cache
	Listener Listener
	// Project, if it is set, takes the place of Checker, and lets a candidate change other files.
	Project Project
	// Coder, if it is set, generates in place of the Model, which still names it. It needs a Project.
	Coder Coder
	// Escalate, if it is set, generates for the rest of the run once two attempts in a row have lost. EscalateCoder is to it as Coder is to Model.
	Escalate      Model
	EscalateCoder Coder
	// Allowance, if it is set, is a budget that this run shares with others, beside its own.
	Allowance Allowance
}

const (
	reviewAlways = "always"
	reviewNever  = "never"
)

// A Brief says what a run is for.
type Brief struct {
	// File is slash-separated and relative to the root. With a Project it may be empty: the run then finds the fault itself.
	File    string                 `json:"file"`
	Pursued []objectives.Objective `json:"pursued"`
	// Guards may not regress, and need not be met.
	Guards []objectives.Objective `json:"guards"`
	Notes  []string               `json:"notes"`
	Budget objectives.Budget      `json:"budget"`
	// Edit and Allow add to the pursued objectives' own. These globs are relative to the root.
	Edit  []string `json:"edit,omitempty"`
	Allow []string `json:"allow,omitempty"`
	// Hints are paragraphs for the generator alone, such as a change that was accepted elsewhere.
	Hints []string `json:"hints,omitempty"`
}

// Objectives lists the pursued objectives, then the guards.
func (b Brief) Objectives() []objectives.Objective { return slices.Concat(b.Pursued, b.Guards) }

// A Checker decides everything that needs no model. A failing check is a result; an error means that it could not run.
type Checker interface {
	// Check decides each criterion that is not judged. Shares of a measure refer to start, or to text itself when start is nil.
	Check(ctx context.Context, objs []objectives.Objective, text string, start []objectives.Result) ([]objectives.Result, error)
	// Fix runs the objectives' fixers over text.
	Fix(ctx context.Context, objs []objectives.Objective, text string) (string, error)
	// Blind reports whether the criterion's command passes even when text ends in a syntax error.
	Blind(ctx context.Context, o objectives.Objective, c objectives.Criterion, text string) (bool, error)
	// Context returns the read-only files that a model may see beside these results.
	Context(objs []objectives.Objective, results []objectives.Result) []Source
}

// A Source is a read-only file shown to a model.
type Source struct{ Path, Text string }

// A Cache keeps the judge's answers, so that one text never gets a second roll.
type Cache interface {
	Verdict(key string) (answer string, found bool, err error)
	SaveVerdict(key, answer string) error
}

// A Listener follows a run. It is called on the run's goroutine.
type Listener interface {
	// Stage announces what the run is about to do.
	Stage(Progress)
	// Iteration reports a finished iteration, 0 included, with the run so far and its best text. An error fails the run.
	Iteration(it Iteration, run Report, best string) error
}

// A criterion is one of a brief's criteria, with the objective that it belongs to.
type criterion struct {
	objectives.Criterion
	objective objectives.Objective
	guard     bool
}

// criteria lists what a run decides. A guard's `improve` is left out: it has no state that could regress.
func (b Brief) criteria() []criterion {
	var all []criterion
	for i, o := range b.Objectives() {
		guard := i >= len(b.Pursued)
		for _, c := range o.Criteria {
			if !guard || c.Kind != objectives.Improve {
				all = append(all, criterion{c, o, guard})
			}
		}
	}
	return all
}

func (b Brief) has(wanted func(criterion) bool) bool {
	return slices.ContainsFunc(b.criteria(), wanted)
}

func (b Brief) where(wanted func(criterion) bool) []criterion {
	return slices.DeleteFunc(b.criteria(), func(c criterion) bool { return !wanted(c) })
}

func isPursued(c criterion) bool   { return !c.guard }
func isJudged(c criterion) bool    { return c.Kind.IsJudged() }
func isCommand(c criterion) bool   { return c.Kind.IsCommand() }
func isInspected(c criterion) bool { return !isCommand(c) && !isJudged(c) }
func isJudge(c criterion) bool     { return c.Kind == objectives.Judge }
func isImprove(c criterion) bool   { return c.Kind == objectives.Improve }

// allowed lists the screens and the kinds of file that the user has let through.
func (b Brief) allowed() []string {
	all := slices.Clone(b.Allow)
	for _, o := range b.Pursued {
		all = append(all, o.Allow...)
	}
	return all
}

func (b Brief) keepsLast() bool {
	return slices.ContainsFunc(b.Pursued, func(o objectives.Objective) bool { return o.KeepLast })
}

// selection is the lines that edits must stay within; zero for the whole file.
func (b Brief) selection() objectives.Lines {
	for _, o := range b.Pursued {
		if o.Lines.Start > 0 {
			return o.Lines
		}
	}
	return objectives.Lines{}
}
