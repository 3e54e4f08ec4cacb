// Package words says what a user would say of objectives, verdicts and runs. The editors and the command line show its
// words, while ids and JSON values keep their own.
package words

import (
	"fmt"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

// Title names a team objective, and says what a personal one is for.
func Title(o objectives.Objective) string {
	if o.Name != objectives.Personal || len(o.Criteria) == 0 {
		return o.Name
	}
	if preset, detail, found := presetOf(o); found && detail != "" {
		return "Fix “" + text.OneLine(detail, 50) + "”"
	} else if found {
		return preset.Title
	}
	if c := o.Criteria[0]; c.Kind.IsJudged() {
		return "“" + text.OneLine(c.Text, 50) + "”"
	}
	return text.OneLine(Label(o.Criteria[0]), 60)
}

// presetOf knows a preset by its instructions to the model, and returns the problem that it was given, if any.
func presetOf(o objectives.Objective) (preset objectives.Preset, detail string, found bool) {
	for _, made := range presets() {
		if strings.HasPrefix(o.Description, made.description) {
			if made.lead != "" {
				detail = strings.TrimPrefix(o.Statement, made.lead)
			}
			return made.Preset, strings.TrimSpace(detail), true
		}
	}
	return preset, "", false
}

// Label says what a criterion asks for.
func Label(c objectives.Criterion) string {
	if !c.Kind.IsJudged() {
		return c.Label()
	}
	for _, made := range presets() {
		if detail, found := strings.CutPrefix(c.Text, made.lead); found && made.lead != "" {
			return "Fixes: " + strings.TrimSpace(detail)
		}
	}
	return c.Text
}

// numberedID matches an id that nobody chose.
var numberedID = lazyregexp.New(`/(c\d+|objective)$`)

// Name stands for a criterion in a sentence: the id that a team gave it, or else what it says.
func Name(c objectives.Criterion) string {
	switch {
	case !strings.HasPrefix(c.ID, objectives.Personal+"/") && !numberedID.MatchString(c.ID):
		return c.ID
	case c.Kind == objectives.Catches:
		return "the strength of `" + text.OneLine(c.Text, 40) + "`"
	case c.Kind.IsCommand():
		return "`" + text.OneLine(c.Text, 40) + "`"
	}
	return "“" + text.OneLine(Label(c), 40) + "”"
}

// Verdict says in a few words where one criterion stands. A result with no verdict has not been checked.
func Verdict(r objectives.Result) string {
	switch {
	case !WasChecked(r):
		return "not checked"
	case r.Verdict == objectives.Unknown:
		return "cannot tell"
	case r.Verdict == objectives.Met && r.Blind:
		return "passes, but proves nothing about this file"
	case r.Value != nil && r.Kind == objectives.Catches:
		return fmt.Sprintf("%d%% caught", int(*r.Value))
	case r.Score > 0:
		return fmt.Sprintf("scored %d of 5", r.Score)
	case r.Tests != nil && r.Tests.Passed+r.Tests.Failed > 0 && (r.Tests.Failed > 0) == (r.Verdict != objectives.Met):
		return tests(*r.Tests)
	case r.Verdict == objectives.Met && r.Kind.IsJudged():
		return "met, in a model's view"
	case r.Verdict == objectives.Met && r.Kind.IsCommand():
		return "passes"
	case r.Verdict == objectives.Met:
		return "met"
	case r.Kind == objectives.Forbid:
		return "found " + Count(len(r.Findings), "time")
	case r.Kind == objectives.Run:
		return "fails"
	}
	return "not met"
}

// WasChecked is false for a criterion that was skipped, or that a run never came to.
func WasChecked(r objectives.Result) bool {
	return r.Verdict != "" && r.Verdict != objectives.Skipped && (r.Verdict != objectives.Unknown || !strings.HasPrefix(r.Reason, "not judged"))
}

func tests(t objectives.Tests) string {
	switch {
	case t.Passed == 0 && t.Failed == 1:
		return "1 test fails"
	case t.Passed == 0:
		return Count(t.Failed, "test") + " fail"
	case t.Passed == 1 && t.Failed == 0:
		return "1 test passes"
	case t.Failed == 0:
		return Count(t.Passed, "test") + " pass"
	}
	return fmt.Sprintf("%d of %d tests pass", t.Passed, t.Passed+t.Failed)
}

// Tally sums up the results that are not a guard's, and returns "" if there are none.
func Tally(results []objectives.Result) string {
	results = slices.DeleteFunc(slices.Clone(results), func(r objectives.Result) bool { return r.Guard })
	checked := slices.DeleteFunc(slices.Clone(results), func(r objectives.Result) bool { return !WasChecked(r) })
	unmet := slices.DeleteFunc(slices.Clone(checked), func(r objectives.Result) bool { return r.Verdict == objectives.Met })
	var tally string
	switch {
	case len(results) == 0:
		return ""
	case len(checked) == 0:
		return "not checked yet"
	case len(results) == 1 || len(checked) == 1 && len(unmet) == 1:
		tally = alone(checked[0])
	default:
		tally = fmt.Sprintf("%d of %d met", len(checked)-len(unmet), len(checked))
		if len(unmet) == 1 && unmet[0].Tests != nil {
			tally += " (" + Verdict(unmet[0]) + ")"
		}
	}
	if left := len(results) - len(checked); left > 0 {
		tally += fmt.Sprintf(", %d not checked", left)
	}
	return tally
}

// alone is the tally of one result.
func alone(r objectives.Result) string {
	switch {
	case r.Tests != nil, r.Verdict == objectives.Unknown:
		return Verdict(r)
	case r.Verdict == objectives.Met:
		return "met"
	}
	return "not met"
}
