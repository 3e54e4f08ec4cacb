package words

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/lazyregexp"
	"goal-lsp/objectives"
)

// Outcome says in a few words how a run ended.
func Outcome(r agent.Report) string {
	switch r.Outcome {
	case agent.Achieved:
		return met(r)
	case agent.Exhausted:
		for part, words := range map[string]string{"iterations": "attempts", "calls": "model calls", "tokens": "tokens", "time": "time"} {
			if strings.HasPrefix(r.Reason, "the "+part+" budget") {
				return "out of " + words
			}
		}
		return "out of budget"
	case agent.Stalled:
		if r.IsBatch && len(r.Files) > 0 {
			return "partly fixed"
		}
		return "no progress"
	case agent.Blocked:
		return "needs your help"
	case agent.Cancelled:
		return "stopped"
	}
	return string(r.Outcome)
}

func met(r agent.Report) string {
	pursued := slices.DeleteFunc(slices.Clone(r.Criteria), func(c objectives.Result) bool { return c.Guard || c.Verdict != objectives.Met })
	switch {
	case r.Proven:
		return "met and proven"
	case slices.ContainsFunc(r.Warnings, func(warning string) bool { return strings.HasPrefix(warning, "Look closely") }):
		return "met, but needs a close look"
	case slices.ContainsFunc(pursued, func(c objectives.Result) bool { return c.Kind.IsJudged() }):
		return "met, in a model's view"
	case slices.ContainsFunc(pursued, func(c objectives.Result) bool { return c.Kind.IsCommand() }):
		return "met, but not proven"
	}
	return "met"
}

// screened says why a screen turned a candidate away. The screen's own reason also tells the model what to do.
var screened = map[string]string{
	"truncation": "the reply held only a part of the file", "format": "the reply could not be read",
	"markers": "the reply's markup was left in the file", "elision": "it left code out",
	"suppression": "it silenced a linter", "skip": "it skipped a test", "exit": "it quit before any check could fail",
	"lines": "it changed lines outside the selection", "whitespace": "it changed the indentation",
	"syntax": "it broke the file's JSON",
}

// Iteration says why a candidate was kept or not.
func Iteration(it agent.Iteration, objs []objectives.Objective) string {
	screen, reason, _ := strings.Cut(it.Reason, ": ")
	said, isScreened := screened[screen]
	if screen == "scope" { // Its reason names the file and the cure.
		return reason
	} else if !isScreened {
		return Sentence(it.Reason, objs)
	}
	switch {
	case strings.HasPrefix(reason, "the reply holds no answer"):
		return "the reply held no answer"
	case strings.HasPrefix(reason, "the reply was cut off"):
		return "the reply was cut off at the model's output limit"
	}
	if place, _, found := strings.Cut(reason, ")"); found && strings.HasPrefix(place, "line ") {
		return said + ", at " + place + ")"
	}
	return said
}

var (
	goDuration = lazyregexp.New(`\b(\d+h)?\d+m\d+s\b`)
	budgetEnd  = lazyregexp.New(`^the (iterations|calls|tokens|time) budget \((\S+)\) ran out`)
	// numbered and outcomeLead match the ledger's words for an attempt, and for why an objective is paused.
	numbered    = lazyregexp.New(`\biteration \d+\b`)
	outcomeLead = lazyregexp.New(`^(?:exhausted|stalled|cancelled): `)
	phrases     = strings.NewReplacer(
		"passed but blind to this file, which proves nothing", "passed without depending on this file, which proves nothing",
		"no criterion got better", "nothing got better",
		" iterations in a row", " attempts in a row", " iteration in a row", " attempt in a row",
	)
)

// Sentence rewrites a reason, a basis or a warning of a run that had these objectives.
func Sentence(said string, objs []objectives.Objective) string {
	said = outcomeLead.ReplaceAllString(said, "")
	said = numbered.ReplaceAllStringFunc(said, func(found string) string { return strings.Replace(found, "iteration", "attempt", 1) })
	if m := budgetEnd.FindStringSubmatch(said); m != nil {
		unit := map[string]string{"iterations": "attempt", "calls": "model call", "tokens": "token"}[m[1]]
		limit := m[2]
		if n, err := strconv.Atoi(limit); err == nil {
			limit = Count(n, unit)
		} else if d, err := time.ParseDuration(limit); err == nil {
			limit = Duration(d)
		}
		said = "it used up its " + limit + said[len(m[0]):]
	}
	said = goDuration.ReplaceAllStringFunc(phrases.Replace(said), func(spelled string) string {
		d, _ := time.ParseDuration(spelled) // The pattern admits nothing else.
		return Duration(d)
	})
	var criteria []objectives.Criterion
	for _, o := range objs {
		criteria = append(criteria, o.Criteria...)
	}
	// The longest id goes first, since c1 is how c10 starts.
	slices.SortStableFunc(criteria, func(a, b objectives.Criterion) int { return cmp.Compare(len(b.ID), len(a.ID)) })
	var names []string
	for _, c := range criteria {
		names = append(names, c.ID, Name(c))
	}
	return strings.NewReplacer(names...).Replace(said)
}

// Duration gives "0.4s", "12s", "20 min" and "1 h 5 min".
func Duration(d time.Duration) string {
	if d < 10*time.Second {
		return strconv.FormatFloat(d.Seconds(), 'f', 1, 64) + "s"
	}
	d = d.Round(time.Second)
	var parts []string
	for _, unit := range []struct {
		size time.Duration
		name string
	}{{time.Hour, " h"}, {time.Minute, " min"}, {time.Second, "s"}} {
		if n := int(d / unit.size); n > 0 {
			parts, d = append(parts, strconv.Itoa(n)+unit.name), d%unit.size
		}
	}
	return strings.Join(parts, " ")
}

// WholeSeconds is [Duration] with no fraction, for a clock or an estimate: "4s" and "1 min 5s".
func WholeSeconds(d time.Duration) string {
	return strings.Replace(Duration(d.Truncate(time.Second)), ".0s", "s", 1)
}

// Number gives "2,740".
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count gives "1 token" and "2,740 tokens".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Strength says in a sentence how well the tests watch over a change.
func Strength(s agent.Strength) string {
	if s.Tried == 0 {
		return "The strength of the tests is not known: " + s.Note + "."
	}
	caught := fmt.Sprintf("The tests catch %d of %s planted in the change", s.Caught, Count(s.Tried, "fault"))
	if s.Note != "" {
		caught += "; " + s.Note
	}
	return caught + "."
}
