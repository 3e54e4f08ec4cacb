package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"goal-lsp/agent/internal/screen"
	"goal-lsp/internal/reply"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

const (
	// freshStartAfter is how many iterations may go by with no win before the run drops its line of attack.
	freshStartAfter = 2
	// rememberedApproaches bounds the prompt in a long run.
	rememberedApproaches = 6
	// malformedEdits is how many unreadable replies show that a model cannot write search/replace blocks.
	malformedEdits = 2
	// shortFileLines and shortFileBytes bound a file that any output limit can hold. A reply about it that is cut off had run away.
	shortFileLines = 40
	shortFileBytes = 4 << 10
	// reviewBytes is ample for the hundred words that a reviewer is asked for.
	reviewBytes = 1000
)

func (l *loop) next() *attempt {
	return &attempt{Iteration: Iteration{N: len(l.report.Iterations) + 1, From: l.base.N, Decision: Discarded}}
}

// iterate spends one iteration of the budget. One that a fault cuts short before its checks leaves no record.
func (l *loop) iterate(ctx context.Context) error {
	prompt := l.generatorPrompt()
	l.generations++
	l.stage("generating")
	response, err := l.askBesideControl(ctx, prompt)
	if err != nil {
		return err
	}
	a := l.next()
	answer, err := reply.Candidate(response.Text, response.Truncated, l.brief.File, l.base.text())
	if answer.Blocked != "" {
		reason := text.OneLine(answer.Blocked, 600)
		a.Reason = "blocked: " + reason
		return cmp.Or[error](l.record(a), ending{Blocked, reason})
	}

	if refusal, malformed := errors.AsType[*reply.Error](err); malformed {
		if response.Truncated {
			l.cutOff = true
		} else {
			l.malformed++
		}
		l.repeats = 0
		a.Reason, err = refusal.Screen+": "+refusal.Reason, nil
	} else if err = l.consider(ctx, a, answer); err != nil && !a.checked {
		return err
	}
	l.advance(a)
	if err == nil && l.wantsDiagnosis(a) {
		err = l.review(ctx, a)
	}
	return cmp.Or(l.record(a), err)
}

func (l *loop) generatorPrompt() Prompt {
	e := l.subject(l.base)
	// A base that was not judged still has to answer what the judge said of the best.
	judged := slices.DeleteFunc(slices.Clone(e.results), func(r objectives.Result) bool { return r.Verdict == objectives.Skipped })
	e.results = l.brief.arrange(l.best.Criteria, judged)
	evidence := e.results
	var lost *subject
	if l.loser != nil && l.loser != l.base && (l.loser.Review != "" || l.meter.hasTokensFor(l.attemptsLeft())) {
		lost, evidence = new(l.subject(l.loser)), slices.Concat(evidence, l.loser.Criteria)
	}
	e.context = l.Checker.Context(l.brief.Objectives(), evidence)

	return e.generatorPrompt(lost, l.approaches, l.wantsEdits(e.text))
}

// wantsEdits reports whether to ask for search/replace blocks: the file is long, or a reply has hit the output limit.
func (l *loop) wantsEdits(current string) bool {
	lines := len(text.Lines(current))
	// A block quotes a line and then rewrites it, so it saves nothing on a file of one or two.
	exceeds := func(maxLines, maxBytes int) bool { return lines > maxLines || len(current) > maxBytes && lines > 2 }
	long := exceeds(wholeFileLines, wholeFileBytes) || l.cutOff && exceeds(shortFileLines, shortFileBytes)
	// A model that cannot write edits gets the whole-file form after all, where its reply can hold the file.
	givenUp := l.malformed >= malformedEdits && !exceeds(2*wholeFileLines, 2*wholeFileBytes)
	return long && !givenUp && reply.SupportsEdits(current)
}

// consider takes a candidate through the steps in order of cost: screens, fixers, checks, models.
func (l *loop) consider(ctx context.Context, a *attempt, answer reply.Answer) error {
	candidate := answer.Text
	a.Text = &candidate
	if l.repeated(a) {
		return nil
	}
	if hit := l.screen(a, answer.Edits); hit != nil {
		l.seen[candidate], l.repeats = a.N, 0
		a.Reason = hit.Screen + ": " + hit.Reason
		return nil
	}
	fixed, err := l.Checker.Fix(ctx, l.brief.Objectives(), candidate)
	if err != nil {
		return err
	}
	if a.Text = &fixed; l.repeated(a) {
		return nil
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

// screen looks at what the attempt adds to the run's origin, and sets its flags.
// What is already in its base, by a fixer's hand or from an earlier run, is not held against it.
func (l *loop) screen(a *attempt, fromEdits bool) *screen.Hit {
	against := func(before string) (*screen.Hit, []string) {
		selection := FollowLines(l.brief.selection(), l.Text, before)
		change := screen.Change{File: l.brief.File, Before: before, After: a.text(), FirstLine: selection.Start, LastLine: selection.End}
		change.FromEdits = fromEdits
		for _, o := range l.brief.Pursued {
			change.Allow = append(change.Allow, o.Allow...)
		}
		return screen.Review(change)
	}
	hit, flags := against(l.origin)
	if hit != nil && l.base.text() != l.origin {
		hit, flags = against(l.base.text())
		flags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(l.base.screenFlags, flags))))
	}
	a.Flags, a.screenFlags = flags, flags
	return hit
}

// advance moves the best and the base as the attempt's decision says.
func (l *loop) advance(a *attempt) {
	if a.Decision == Kept {
		l.best, l.base, l.loser, l.sinceWin = a, a, nil, 0
		return
	}
	l.sinceWin++
	l.approaches = append(l.approaches, l.approach(a))
	l.approaches = l.approaches[max(0, len(l.approaches)-rememberedApproaches):]
	if a.checked {
		l.loser = a
	}
	switch plain := l.brief.keepsLast(); {
	case !plain && l.sinceWin%freshStartAfter == 0:
		l.base = l.best
	case a.checked && (plain || l.isPromising(a)):
		l.base = a
	}
}

// isPromising reports whether a lost attempt is worth building on. One that deleted a function has also only traded findings.
func (l *loop) isPromising(a *attempt) bool {
	return len(a.shifts.regressions().where(func(s shift) bool { return !s.Traded })) == 0 && len(a.screenFlags) <= len(l.base.screenFlags)
}

// approach sums up a lost attempt in a line: the first thing that it changed, and why it lost.
func (l *loop) approach(a *attempt) string {
	reason := a.Reason
	for _, s := range a.shifts {
		reason = strings.Replace(reason, s.String(), s.Why, 1) // The cure is for the user.
	}
	reason = text.OneLine(reason, 300)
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

// wantsDiagnosis reports whether a visible command failed, and a next attempt will read why.
// A review never takes the place of an attempt, which is the better buy.
func (l *loop) wantsDiagnosis(a *attempt) bool {
	if l.Review == reviewAlways || l.Review == reviewNever || !a.checked {
		return false
	}
	failed := l.brief.has(func(c criterion) bool {
		return isCommand(c) && !c.Hidden && (isPursued(c) || a.shifts.concerns(c)) && find(a.Criteria, c.ID).Verdict != objectives.Met
	})
	return failed && !l.done() && l.mustEnd() == nil && l.meter.afford(l.attemptsLeft()+1) == nil
}

func (l *loop) review(ctx context.Context, a *attempt) error {
	l.stage("reviewing")
	response, err := l.meter.ask(ctx, l.subject(a).reviewPrompt())
	review := reply.Prose(response.Text)
	if words, _, _ := strings.Cut(review, "```"); len(review) > reviewBytes && !blank(words) {
		review = words // The reviewer rewrote the file, which the generator would only copy.
	}
	a.Review = text.Clip(strings.TrimSpace(review), outputBytes)
	return err
}
