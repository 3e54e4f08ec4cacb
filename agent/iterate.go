package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"goal-lsp/agent/internal/reply"
	"goal-lsp/agent/internal/screen"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

const (
	// freshStartAfter is how many iterations may go by with no win before the run drops its line of attack.
	freshStartAfter = 2
	// rememberedApproaches bounds the prompt in a long run.
	rememberedApproaches = 6
)

func (l *loop) next() *attempt {
	return &attempt{Iteration: Iteration{N: len(l.report.Iterations) + 1, From: l.base.N, Decision: Discarded}}
}

// tryFixers makes the fixers' change to the starting text an iteration that is free of budget.
func (l *loop) tryFixers(ctx context.Context) error {
	if blank(l.start.text()) {
		return nil
	}
	fixed, err := l.Checker.Fix(ctx, l.brief.Objectives(), l.start.text())
	if err != nil || fixed == l.start.text() {
		return err
	}
	a := l.next()
	a.Text, a.Fixer = &fixed, true
	ruling, err := l.assess(ctx, a)
	if err != nil && !a.checked {
		return err
	}
	l.seen[fixed] = a.N
	if a.Decision == Kept {
		l.best = a
	}
	if len(ruling.regressions()) == 0 {
		l.base = a
	}
	return errors.Join(err, l.record(a))
}

// iterate spends one iteration of the budget. One that a fault cuts short before its checks leaves no record.
func (l *loop) iterate(ctx context.Context) error {
	l.generations++
	l.stage("generating")
	response, err := l.meter.ask(ctx, l.generatorPrompt())
	if err != nil {
		return err
	}
	a := l.next()
	answer, err := reply.Candidate(response.Text, response.Truncated, l.base.text())
	if answer.Blocked != "" {
		reason := text.OneLine(answer.Blocked, 600)
		a.Reason = "blocked: " + reason
		return errors.Join(ending{Blocked, reason}, l.record(a))
	}

	var ruling ruling
	if err != nil {
		l.malformed++
		l.repeats = 0
		a.Reason, err = err.Error(), nil
	} else if ruling, err = l.consider(ctx, a, answer.Text); err != nil && !a.checked {
		return err
	}
	l.settle(a, ruling)
	if err == nil && l.wantsDiagnosis(a) {
		err = l.review(ctx, a)
	}
	return errors.Join(err, l.record(a))
}

func (l *loop) generatorPrompt() Prompt {
	e, evidence := l.exhibit(l.base), l.base.Criteria
	var lost *exhibit
	if l.loser != nil {
		loser := l.exhibit(l.loser)
		loser.start, loser.brief.Notes = e.text, nil
		lost, evidence = &loser, slices.Concat(evidence, l.loser.Criteria)
	}
	e.context = l.Checker.Context(l.brief.Objectives(), evidence)
	// A model that cannot write edits gets the whole-file form after all, unless it sees only an excerpt.
	asEdits := len(text.Lines(e.text)) > wholeFileLines && reply.SupportsEdits(e.text) &&
		(l.malformed < 2 || l.brief.selection().Start > 0)
	return e.generatorPrompt(lost, l.approaches, asEdits)
}

// consider takes a candidate through the steps in order of cost: screens, fixers, checks, models.
func (l *loop) consider(ctx context.Context, a *attempt, candidate string) (ruling, error) {
	a.Text = &candidate
	if l.repeated(a) {
		return nil, nil
	}
	if hit := l.screen(a); hit != nil {
		l.seen[candidate], l.repeats = a.N, 0
		a.Reason = hit.Screen + ": " + hit.Reason
		return nil, nil
	}
	fixed, err := l.Checker.Fix(ctx, l.brief.Objectives(), candidate)
	if err != nil {
		return nil, err
	}
	if a.Text = &fixed; l.repeated(a) {
		return nil, nil
	}
	l.seen[candidate], l.seen[fixed], l.repeats = a.N, a.N, 0
	return l.assess(ctx, a)
}

func (l *loop) repeated(a *attempt) bool {
	first, seen := l.seen[a.text()]
	if seen {
		l.repeats++
		a.Reason = fmt.Sprintf("repeats the text of iteration %d", first)
		if first == l.base.N {
			a.Reason += ": nothing was changed"
		}
	}
	return seen
}

// screen looks at what the attempt adds to its base, which has passed the screens itself, and sets its flags.
func (l *loop) screen(a *attempt) *screen.Hit {
	change := screen.Change{File: l.brief.File, After: a.text()}
	if !blank(l.Text) {
		selection := l.exhibit(l.base).selectionIn(l.base.text())
		change.Before, change.FirstLine, change.LastLine = l.base.text(), selection.Start, selection.End
	}
	for _, o := range l.brief.Pursued {
		change.Allow = append(change.Allow, o.Allow...)
	}
	hit, flags := screen.Review(change)
	a.Flags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(l.base.Flags, flags))))
	return hit
}

// settle moves the best and the base as the ruling says.
func (l *loop) settle(a *attempt, r ruling) {
	if a.Decision == Kept {
		l.best, l.base, l.loser, l.sinceWin = a, a, nil, 0
		return
	}
	l.sinceWin++
	l.approaches = append(l.approaches, l.approach(a))
	l.approaches = l.approaches[max(0, len(l.approaches)-rememberedApproaches):]
	switch {
	case l.brief.keepsLast() && a.checked:
		l.base, l.loser = a, nil
	case l.brief.keepsLast():
	case l.sinceWin%freshStartAfter == 0:
		l.base, l.loser = l.best, nil
	case !a.checked:
	case len(r.only(worse)) == 0:
		l.base, l.loser = a, nil
	default:
		l.loser = a
	}
}

// approach sums up a lost attempt in a line: the first thing that it changed, and why it lost.
func (l *loop) approach(a *attempt) string {
	reason := text.OneLine(a.Reason, 300)
	if a.Text == nil {
		return reason
	}
	hunks := text.Diff(l.base.text(), a.text())
	if len(hunks) == 0 {
		return reason
	}
	if added := text.OneLine(strings.Join(hunks[0].New, " "), 100); added != "" {
		return fmt.Sprintf("writing `%s` at line %d: %s", added, hunks[0].Start+1, reason)
	}
	return fmt.Sprintf("deleting from line %d: %s", hunks[0].Start+1, reason)
}

// wantsDiagnosis reports whether a visible command failed and a next attempt will read why.
func (l *loop) wantsDiagnosis(a *attempt) bool {
	read := a == l.base || a == l.loser
	failed := l.brief.has(func(c criterion) bool {
		return isCommand(c) && !c.Hidden && find(a.Criteria, c.ID).Verdict != objectives.Met
	})
	return l.Review != "never" && a.Review == "" && read && failed && !l.done() && l.mustEnd() == nil && l.meter.afford(2) == nil
}

func (l *loop) review(ctx context.Context, a *attempt) error {
	l.stage("reviewing")
	response, err := l.meter.ask(ctx, l.exhibit(a).reviewPrompt())
	a.Review = text.Clip(strings.TrimSpace(reply.Prose(response.Text)), outputBytes)
	return err
}
