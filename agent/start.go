package agent

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"goal-lsp/internal/scope"
	"goal-lsp/objectives"
)

// begin evaluates the starting text and records it as iteration 0.
func (l *loop) begin(ctx context.Context) error {
	start := &attempt{Iteration: Iteration{Decision: Kept, Reason: "the starting text", Afresh: l.ResumeAfresh}, change: l.changeOf(cmp.Or(l.Resume, l.Text), l.ResumeOthers)}
	if err := l.takeBrief(ctx, l.brief, start); err != nil {
		return err
	}
	loss, err := l.takeAsBest(ctx, start)
	if loss != "" {
		l.warn("The last run's best is now worse than the file (" + loss + "), so this run started from the file.")
		l.give(start, l.start).Criteria, start.Afresh = l.baseline, nil
		_, err = l.takeAsBest(ctx, start)
	}
	l.report.Start = start.Criteria
	return cmp.Or(l.record(start), err)
}

// takeBrief runs the brief's checks on the user's text and on the attempt. If they cannot run, the run keeps the brief that it had.
func (l *loop) takeBrief(ctx context.Context, brief Brief, a *attempt) (err error) {
	defer func(brief Brief, baseline []objectives.Result, control control, files scope.Files) {
		if err != nil {
			l.brief, l.baseline, l.control, l.files = brief, baseline, control, files
		}
	}(l.brief, l.baseline, l.control, l.files)

	l.stage("checking")
	began := time.Now()
	if l.baseline, err = l.check(ctx, brief, l.start, nil); err != nil {
		return err
	}
	l.brief, l.control, l.guardedFiles = brief, l.newControl(time.Since(began)), map[string]*guardedFile{}
	if l.files, err = l.project.Files(ctx, l.rules()); err == nil && l.needsControlFirst() {
		err = l.runControl(ctx)
	}
	l.control.startIsFixed, a.Criteria = true, l.baseline
	if err == nil && l.changed(l.give(a, a.change)) {
		a.Criteria, err = l.checkAttempt(ctx, brief, a)
	}
	if err == nil {
		l.context = l.project.Context(brief.Objectives(), nil)
	}
	return err
}

// takeAsBest judges a checked text that has not been through this brief's ratchet, and makes it the best.
// If it is worse than the user's text, loss says how, and the caller must go back to that.
func (l *loop) takeAsBest(ctx context.Context, a *attempt) (loss string, err error) {
	// A text from an earlier run or brief keeps no flag and sheds none: it is looked at afresh.
	if a.Flags, a.screenFlags = nil, nil; l.changed(a) {
		if loss = l.checkedLoss(ctx, a); loss != "" {
			return loss, nil
		}
	}
	l.restartFrom(a)
	if err = l.reassess(ctx, a); err != nil || !l.changed(a) || blank(l.Text) {
		return "", err
	}
	criteria := l.brief.where(func(c criterion) bool { return isJudge(c) && find(a.Criteria, c.ID).Verdict == objectives.Unmet })
	file := l.give(&attempt{Iteration: Iteration{Criteria: l.baseline}}, l.start)
	before, err := l.judge.verdicts(ctx, firstOpinion, criteria, l.subject(file))
	if err != nil {
		return "", err
	}
	lost, err := l.lostByBothOpinions(ctx, criteria, before, l.subject(a))
	return lost.String(), err
}

// checkedLoss flags the attempt, and says what the scope, the checks or another file's objectives hold against it.
func (l *loop) checkedLoss(ctx context.Context, a *attempt) string {
	for _, file := range l.others(a.change) {
		if refused := l.files.Admit(file, a.change[file]).Refused; refused != "" {
			return refused
		}
	}
	_, flags := l.screenAgainst(l.origin, a.change, nil)
	a.screenFlags = slices.Concat(flags, a.rewriteFlags())
	a.Flags = a.screenFlags
	if loss := l.flagAgainstStart(a).objections().String(); loss != "" {
		return loss
	}
	lost, err := l.guardOthers(ctx, a)
	if err != nil {
		_, reason := outcomeOf(ctx, err)
		return "it could not be checked: " + reason
	}
	return lost.String()
}

// lostByBothOpinions returns the judged criteria on which both of the judge's opinions find the subject worse than before.
func (l *loop) lostByBothOpinions(ctx context.Context, criteria []criterion, before []objectives.Result, e subject) (lost shifts, err error) {
	for _, wording := range []string{firstOpinion, secondOpinion} {
		after, err := l.judge.verdicts(ctx, wording, criteria, e)
		if err != nil {
			return nil, err
		}
		lost = weigh(criteria, before, after, unknownChange).regressions()
		criteria = e.brief.where(lost.concerns)
	}
	return lost, nil
}

// restartFrom makes the attempt the best and forgets all that was learned by other standards.
func (l *loop) restartFrom(a *attempt) {
	l.best, l.base, l.loser, l.approaches = a, a, nil, nil
	l.seen = map[string]int{digest(a.change): a.N}
	l.sinceWin, l.repeats, l.rewritable = 0, 0, nil
}

// tryFixers makes the fixers' change to the starting text an iteration that is free of budget.
func (l *loop) tryFixers(ctx context.Context) error {
	if l.isEmpty(l.best) {
		return nil
	}
	fixed, err := l.fix(ctx, l.best.change)
	if err != nil || maps.Equal(fixed, l.best.change) {
		return err
	}
	a, isResumed := l.give(l.next(), fixed), l.changed(l.best)
	a.Fixer = true
	a.Flags, a.screenFlags = l.best.screenFlags, l.best.screenFlags // A fixer clears no flag of a resumed text.
	if err = l.assess(ctx, a); !a.checked {
		return err
	}
	l.seen[digest(fixed)] = a.N
	if a.Decision == Kept {
		l.best = a
	}
	if len(a.shifts.regressions()) == 0 {
		// What an earlier run wrote is no part of the origin, or later candidates would shed its flags.
		if l.base = a; !isResumed {
			l.origin = fixed
		}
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
	best := &attempt{Iteration: l.best.Iteration, change: l.best.change}
	if err := l.takeBrief(ctx, now, best); err != nil {
		return err
	}
	best.Criteria = slices.Concat(best.Criteria, improved)
	loss, err := l.takeAsBest(ctx, best)
	if loss == "" {
		return err
	}
	reset := l.give(l.next(), l.start)
	reset.Criteria, reset.Decision, reset.Reset, reset.Afresh = l.baseline, Kept, true, nil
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
