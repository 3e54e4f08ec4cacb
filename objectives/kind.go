package objectives

import (
	"fmt"
	"slices"
	"time"

	"goal-lsp/internal/text"
)

// A Kind says what decides a criterion.
type Kind string

// The kinds of criterion.
const (
	Run     Kind = "run"
	Measure Kind = "measure"
	Catches Kind = "catches"
	Match   Kind = "match"
	Forbid  Kind = "forbid"
	Schema  Kind = "schema"
	Judge   Kind = "judge"
	Improve Kind = "improve"
)

// A kindSyntax is how one kind is spelled, in a file and in words. How it is decided is defined in internal/check.
type kindSyntax struct {
	kind Kind
	// keys lists what the kind accepts besides "id" and "required". The first key gives the criterion its text.
	keys []string
	// judged marks a kind that a model decides.
	judged bool
	// timeout is a command's default.
	timeout time.Duration
	// label words a criterion for a user, and demand for a model.
	label, demand func(Criterion) string

	// The rest may be nil.

	// read takes those of the kind's keys that no other kind has, and write puts them back.
	read  func(p *parser, f field, c *Criterion)
	write func(c Criterion, d *criterionDocument)
	// lacks says what is wrong with a criterion that has just those keys, or returns "".
	lacks func(given map[string]bool) string
}

var kinds = []kindSyntax{
	{
		kind: Run, keys: []string{"run", "expect", "report", "timeout", "repeat", "hidden"}, timeout: defaultTimeout,
		label: labelled("%s passes"),
		demand: func(c Criterion) string {
			if c.Expect != nil {
				return fmt.Sprintf("`%s` passes and prints /%s/", c.Text, c.Expect)
			}
			return fmt.Sprintf("`%s` passes", c.Text)
		},
	},
	measureSyntax,
	catchesSyntax,
	{kind: Match, keys: []string{"match"}, label: labelled("Contains %s"), demand: demanded("the file matches /%s/")},
	{kind: Forbid, keys: []string{"forbid"}, label: labelled("No %s"), demand: demanded("nothing in the file matches /%s/")},
	{kind: Schema, keys: []string{"schema"}, label: labelled("Follows %s"), demand: demanded("the file follows the JSON Schema %s")},
	{kind: Judge, keys: []string{"judge", "min_score"}, judged: true, label: sentence, demand: sentence},
	{kind: Improve, keys: []string{"improve"}, judged: true, label: sentence, demand: demanded("improve it, keeping its behaviour and meaning: %s")},
}

func labelled(format string) func(Criterion) string {
	return func(c Criterion) string { return fmt.Sprintf(format, c.code()) }
}

func demanded(format string) func(Criterion) string {
	return func(c Criterion) string { return fmt.Sprintf(format, c.Text) }
}

func sentence(c Criterion) string { return text.OneLine(c.Text, len(c.Text)) }

func (c Criterion) code() string { return "`" + text.OneLine(c.Text, 200) + "`" }

// syntax takes an unknown kind for a sentence with no key.
func (k Kind) syntax() kindSyntax {
	if i := slices.IndexFunc(kinds, func(s kindSyntax) bool { return s.kind == k }); i >= 0 {
		return kinds[i]
	}
	return kindSyntax{keys: []string{""}, label: sentence, demand: sentence}
}

// textKey is the key that holds a criterion's text, or "" for an unknown kind.
func (k Kind) textKey() string { return k.syntax().keys[0] }

// IsCommand reports whether a shell command decides the kind.
func (k Kind) IsCommand() bool { return k.textKey() == "run" }

// IsJudged reports whether a model decides the kind.
func (k Kind) IsJudged() bool { return k.syntax().judged }

// Label says to a user what the criterion asks for.
func (c Criterion) Label() string { return c.Kind.syntax().label(c) }

// Demand says to a model what the criterion asks for, even if it is hidden.
func (c Criterion) Demand() string { return c.Kind.syntax().demand(c) }
