package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"goal-lsp/agent/internal/screen"
	"goal-lsp/objectives"
)

// begin evaluates the starting text and records it as iteration 0.
func (l *loop) begin(ctx context.Context) error {
	start := &attempt{Iteration: Iteration{Decision: Kept, Reason: "the starting text", Text: new(cmp.Or(l.Resume, l.Text))}}
	if err := l.takeBrief(ctx, l.brief, start); err != nil {
		return err
	}
	loss, err := l.takeAsBest(ctx, start)
	if loss != "" {
		l.warn("The last run's best is now worse than the file (" + loss + "), so this run started from the file.")
		start.Text, start.Criteria = &l.Text, l.baseline
		_, err = l.takeAsBest(ctx, start)
	}
	l.report.Start = start.Criteria
	return cmp.Or(l.record(start), err)
}

// takeBrief runs the brief's checks on the user's text and on the attempt. If they cannot run, the run keeps the brief that it had.
func (l *loop) takeBrief(ctx context.Context, brief Brief, a *attempt) (err error) {
	defer func(brief Brief, baseline []objectives.Result, control control) {
		if err != nil {
			l.brief, l.baseline, l.control = brief, baseline, control
		}
	}(l.brief, l.baseline, l.control)

	l.stage("checking")
	began := time.Now()
	if l.baseline, err = l.check(ctx, brief, l.Text, nil); err != nil {
		return err
	}
	l.brief, l.control = brief, l.newControl(time.Since(began))
	if l.needsControlFirst() {
		err = l.runControl(ctx)
	}
	l.control.startIsFixed, a.Criteria = true, l.baseline
	if err == nil && a.text() != l.Text {
		a.Criteria, err = l.check(ctx, brief, a.text(), l.baseline)
	}
	if err == nil {
		l.context = l.Checker.Context(brief.Objectives(), nil)
	}
	return err
}

// takeAsBest judges a checked text that has not been through this brief's ratchet, and makes it the best.
// If it is worse than the user's text, loss says how, and the caller must go back to that.
func (l *loop) takeAsBest(ctx context.Context, a *attempt) (loss string, err error) {
	// A text from an earlier run or brief keeps no flag and sheds none: it is looked at afresh.
	if a.Flags, a.screenFlags = nil, nil; a.text() != l.Text {
		_, a.screenFlags = screen.Review(screen.Change{File: l.brief.File, Before: l.origin, After: a.text()})
		a.Flags = a.screenFlags
		if loss = l.flagAgainstStart(a).objections().String(); loss != "" {
			return loss, nil
		}
	}
	l.restartFrom(a)
	if err = l.reassess(ctx, a); err != nil || a.text() == l.Text || blank(l.Text) {
		return "", err
	}
	return l.judgedLoss(ctx, a)
}

// judgedLoss says what both of the judge's opinions find that the attempt has lost of the user's text.
func (l *loop) judgedLoss(ctx context.Context, a *attempt) (string, error) {
	criteria := l.brief.where(func(c criterion) bool { return isJudge(c) && find(a.Criteria, c.ID).Verdict == objectives.Unmet })
	file := &attempt{Iteration: Iteration{Text: &l.Text, Criteria: l.baseline}}
	before, err := l.judge.verdicts(ctx, firstOpinion, criteria, l.subject(file))
	if err != nil {
		return "", err
	}
	var lost shifts
	for _, wording := range []string{firstOpinion, secondOpinion} {
		after, err := l.judge.verdicts(ctx, wording, criteria, l.subject(a))
		if err != nil {
			return "", err
		}
		lost = weigh(criteria, before, after, unknownChange).regressions()
		criteria = l.brief.where(lost.concerns)
	}
	return lost.String(), nil
}

// restartFrom makes the attempt the best and forgets all that was learned by other standards.
func (l *loop) restartFrom(a *attempt) {
	l.best, l.base, l.loser, l.approaches = a, a, nil, nil
	l.seen = map[string]int{a.text(): a.N}
	l.sinceWin, l.repeats = 0, 0
}

// tryFixers makes the fixers' change to the starting text an iteration that is free of budget.
func (l *loop) tryFixers(ctx context.Context) error {
	start := l.best.text()
	if blank(start) {
		return nil
	}
	fixed, err := l.Checker.Fix(ctx, l.brief.Objectives(), start)
	if err != nil || fixed == start {
		return err
	}
	a := l.next()
	a.Text, a.Fixer = &fixed, true
	if err = l.assess(ctx, a); !a.checked {
		return err
	}
	l.seen[fixed] = a.N
	if a.Decision == Kept {
		l.best = a
	}
	if len(a.shifts.regressions()) == 0 {
		l.base, l.origin = a, fixed
	}
	return cmp.Or(l.record(a), err)
}

// rebrief takes up what the user changed during the last iteration, and measures the best text by it.
func (l *loop) rebrief(ctx context.Context) error {
	was, now := l.brief, l.Brief()
	if now.Budget != was.Budget {
		l.setBudget(now.Budget)
	}
	if digest(standards(was)) != digest(standards(now)) {
		return l.changeStandards(ctx, now)
	}
	if l.brief = now; slices.Equal(was.Notes, now.Notes) {
		return nil
	}
	l.restartFrom(l.best)
	return l.reassess(ctx, l.best)
}

// changeStandards measures the best text by changed objectives. If that makes it worse than the user's text, the run goes back there.
func (l *loop) changeStandards(ctx context.Context, now Brief) error {
	var improved []objectives.Result
	for _, c := range l.brief.where(isImprove) {
		if now.has(func(other criterion) bool { return other.Criterion == c.Criterion }) {
			improved = append(improved, find(l.best.Criteria, c.ID))
		}
	}
	best := &attempt{Iteration: l.best.Iteration}
	if err := l.takeBrief(ctx, now, best); err != nil {
		return err
	}
	best.Criteria = slices.Concat(best.Criteria, improved)
	loss, err := l.takeAsBest(ctx, best)
	if loss == "" {
		return err
	}
	reset := l.next()
	reset.Text, reset.Criteria, reset.Decision, reset.Reset = &l.Text, l.baseline, Kept, true
	reset.Reason = fmt.Sprintf("back to the file, since by the changed objective iteration %d is worse: %s", best.N, loss)
	_, err = l.takeAsBest(ctx, reset)
	return cmp.Or(l.record(reset), err)
}

// standards is the part of a brief that the checks depend on.
func standards(b Brief) []objectives.Objective {
	objs := b.Objectives()
	for i := range objs {
		objs[i].Budget = objectives.Budget{}
	}
	return objs
}
