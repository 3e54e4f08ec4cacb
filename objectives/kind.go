package objectives

// A Kind says what decides a criterion.
type Kind string

// The kinds of criterion.
const (
	Run     Kind = "run"
	Measure Kind = "measure"
	Match   Kind = "match"
	Forbid  Kind = "forbid"
	Schema  Kind = "schema"
	Judge   Kind = "judge"
	Improve Kind = "improve"
)

// A kindSyntax is how an objective file spells one kind. What the kind means is defined in internal/check.
type kindSyntax struct {
	// keys lists what the kind accepts besides "id" and "required". The first key gives the criterion its text.
	keys []string
	// judged marks a kind that a model decides.
	judged bool
}

var kinds = map[Kind]kindSyntax{
	Run:     {keys: []string{"run", "expect", "report", "timeout", "repeat", "hidden"}},
	Measure: {keys: []string{"run", "measure", "at_most", "at_least", "noise", "expect", "report", "timeout", "repeat", "hidden"}},
	Match:   {keys: []string{"match"}},
	Forbid:  {keys: []string{"forbid"}},
	Schema:  {keys: []string{"schema"}},
	Judge:   {keys: []string{"judge", "min_score"}, judged: true},
	Improve: {keys: []string{"improve"}, judged: true},
}

// textKey is the key that holds a criterion's text, or "" for an unknown kind.
func (k Kind) textKey() string {
	if syntax, known := kinds[k]; known {
		return syntax.keys[0]
	}
	return ""
}

// IsCommand reports whether a shell command decides the kind.
func (k Kind) IsCommand() bool { return k.textKey() == "run" }

// IsJudged reports whether a model decides the kind.
func (k Kind) IsJudged() bool { return kinds[k].judged }
