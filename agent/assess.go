package agent

import (
	"cmp"
	"context"
	"slices"

	"goal-lsp/internal/tree"
	"goal-lsp/internal/verdict"
	"goal-lsp/objectives"
)

const emptyReason = "the file is empty"

// check runs the checks. An empty file meets nothing that is pursued, whatever they say.
func (l *loop) check(ctx context.Context, brief Brief, change tree.Change, start []objectives.Result) ([]objectives.Result, error) {
	results, err := l.project.Check(ctx, brief.File, brief.Objectives(), change, start)
	if err != nil || l.noFile || !blank(change[brief.File].Content) {
		return results, err
	}
	results = slices.Clone(results)
	for _, c := range brief.where(isPursued) {
		if i := indexOf(results, c.ID); i >= 0 && results[i].Verdict == objectives.Met {
			results[i] = c.result(objectives.Unmet, emptyReason)
		}
	}
	return results, nil
}

// reassess judges a text that is not a candidate: the start, or the best under a changed brief.
func (l *loop) reassess(ctx context.Context, a *attempt) error {
	a.Criteria = l.brief.arrange(each(l.brief.where(isImprove), objectives.Unmet, "nothing has improved on this text yet"), a.Criteria)
	err := l.judgeAll(ctx, a)
	_, unconfirmed := l.confirmMet(ctx, a)
	return cmp.Or(err, unconfirmed)
}

// assess checks, reviews and judges a candidate, then applies the ratchet. Once the attempt is marked as checked
// its decision is sound even beside an error, because what could not be judged is unknown.
func (l *loop) assess(ctx context.Context, a *attempt) error {
	l.stage("checking")
	checked, err := l.checkAttempt(ctx, l.brief, a)
	if err != nil {
		return err
	}
	if err := l.retimeStart(ctx, checked); err != nil {
		return err
	}
	a.Criteria = l.brief.arrange(checked)
	a.shifts = weigh(l.brief.criteria(), l.best.Criteria, checked, l.between(l.best.change, a.change))
	// Small losses add up, as when a measure drifts by its noise at every step. So the start is a floor too.
	if fromStart := l.flagAgainstStart(a); len(a.shifts.regressions()) == 0 {
		a.shifts = append(a.shifts, fromStart.regressions()...)
	}
	if len(a.shifts.objections()) == 0 {
		lost, err := l.guardOthers(ctx, a)
		if err != nil {
			return err
		}
		a.shifts = append(a.shifts, lost...)
	}
	a.checked = true
	regressed := len(a.shifts.objections()) > 0

	unaided := !regressed && l.brief.has(isJudged) && !l.brief.has(isCommand)
	if !a.Fixer && (l.Review == reviewAlways || l.Review != reviewNever && unaided) {
		err = l.review(ctx, a)
	}
	switch {
	case regressed:
		a.Criteria = l.brief.arrange(checked, each(l.brief.where(isJudged), objectives.Skipped, "not judged, since a check ruled it out"))
	case err != nil:
		a.shifts = l.judgedShifts(a)
	default:
		err = l.judgeCandidate(ctx, a)
		a.shifts = l.judgedShifts(a)
	}
	a.Decision, a.Reason = a.shifts.decision()
	return err
}

// flagAgainstStart compares a checked attempt with the user's text, and flags what that leaves in doubt.
func (l *loop) flagAgainstStart(a *attempt) shifts {
	change, edits := l.between(l.start, a.change), l.edits(l.start, a.change)
	fromStart := weigh(l.brief.criteria(), l.baseline, a.Criteria, change)
	a.Flags = slices.Concat(a.Flags, a.testFlags)
	for _, s := range fromStart.where(func(s shift) bool { return s.Answer.IsUnclear() && s.isAside() }) {
		a.Flags = append(a.Flags, shifts{s}.String()+".")
	}
	for _, c := range l.brief.where(isCommand) {
		was, now := find(l.baseline, c.ID), find(a.Criteria, c.ID)
		a.Flags = append(a.Flags, verdict.Doubts(c.Criterion, was, now, change(c))...)
		if isPursued(c) && was.Verdict != objectives.Met {
			a.Flags = append(a.Flags, verdict.Shortcuts(was, now, edits)...)
		}
	}
	return fromStart
}

// judgedShifts applies the ratchet to a judged candidate. Progress is measured from the best's results,
// and regression from those that it had before any dispute.
func (l *loop) judgedShifts(a *attempt) shifts {
	plain := l.brief.where(func(c criterion) bool { return indexOf(a.disputed, c.ID) < 0 && !a.wins.concerns(c) })
	change := l.between(l.best.change, a.change)
	lost := weigh(plain, l.best.undisputed(), a.Criteria, change).regressions()
	return slices.Concat(lost, weigh(plain, l.best.Criteria, a.Criteria, change).gains(), a.wins)
}

// judgeCandidate fills in the judged criteria of a candidate whose checks did not regress. It asks no more once the candidate is sunk.
func (l *loop) judgeCandidate(ctx context.Context, a *attempt) error {
	// Against a command's progress, one opinion is not enough.
	needsBoth := len(a.shifts.gains().where(func(s shift) bool { return isCommand(s.criterion) })) > 0
	lost := func() shifts {
		return l.judgedShifts(a).regressions().where(func(s shift) bool { return isJudge(s.criterion) })
	}

	err := l.judgeAll(ctx, a)
	if err == nil && needsBoth {
		err = l.confirmLost(ctx, a, lost())
	}
	if len(lost()) > 0 {
		return err
	}
	for _, c := range l.brief.where(isImprove) {
		if err == nil {
			err = l.contest(ctx, a, c)
		}
	}
	if len(l.judgedShifts(a).regressions()) > 0 {
		return err
	}
	dissent, unconfirmed := l.confirmMet(ctx, a)
	for _, r := range dissent {
		if was := find(l.best.undisputed(), r.ID); needsBoth && was.Verdict == objectives.Met {
			a.disputed = append(a.disputed, was)
		}
	}
	return cmp.Or(err, unconfirmed)
}

func (l *loop) judgeAll(ctx context.Context, a *attempt) error {
	criteria := l.brief.where(isJudge)
	if len(criteria) == 0 || l.isEmpty(a) {
		reason := emptyReason
		if l.noFile {
			reason = "nothing has been changed yet"
		}
		a.Criteria = l.brief.arrange(a.Criteria, each(criteria, objectives.Unmet, reason))
		return nil
	}
	l.stage("judging")
	judged, err := l.judge.verdicts(ctx, firstOpinion, criteria, l.subject(a))
	a.Criteria = l.brief.arrange(a.Criteria, judged)
	return err
}

// confirmMet asks for a second opinion on a text that would end the run as met, and returns the dissent.
// Dissent is unmet, and no answer is unknown, so it must follow every judging, also one that failed.
func (l *loop) confirmMet(ctx context.Context, a *attempt) (dissent []objectives.Result, err error) {
	criteria := l.brief.where(func(c criterion) bool {
		return isJudge(c) && isPursued(c) && find(a.Criteria, c.ID).Verdict == objectives.Met
	})
	if len(criteria) == 0 || !l.meets(a) {
		return nil, nil
	}
	l.stage("confirming")
	second, err := l.judge.verdicts(ctx, secondOpinion, criteria, l.subject(a))
	dissent = dissenting(second)
	a.Criteria = l.brief.arrange(a.Criteria, dissent)
	return dissent, err
}

// confirmLost asks for a second opinion on judged regressions. Those that it does not uphold are disputed:
// they no longer sink the candidate, but with one voice against them they are not met either.
func (l *loop) confirmLost(ctx context.Context, a *attempt, lost shifts) error {
	if len(lost) == 0 {
		return nil
	}
	l.stage("confirming")
	criteria := l.brief.where(lost.concerns)
	second, err := l.judge.verdicts(ctx, secondOpinion, criteria, l.subject(a))
	for _, c := range criteria {
		was, result := find(l.best.undisputed(), c.ID), find(second, c.ID)
		if verdict.Compare(c.Criterion, was, result, verdict.Change{}).Answer == verdict.Worse {
			continue
		}
		if result.Verdict == objectives.Met {
			result = c.result(objectives.Unknown, "the judge and its confirmation disagree: "+find(a.Criteria, c.ID).Reason)
		}
		a.Criteria = l.brief.arrange(a.Criteria, []objectives.Result{result})
		a.disputed = append(a.disputed, was)
	}
	return err
}

// contest decides an `improve` criterion: the candidate wins if the judge prefers it to the best in both orders.
// A tie leaves the criterion as the best had it.
func (l *loop) contest(ctx context.Context, a *attempt, c criterion) error {
	l.stage("comparing")
	e, won := l.subject(a), false
	p, err := l.judge.prefer(ctx, c, e, l.best.text(), a.text(), l.otherEdits(l.best.change, a.change))
	if err == nil && p.Better == "B" && p.Kept {
		var swapped preference
		swapped, err = l.judge.prefer(ctx, c, e, a.text(), l.best.text(), l.otherEdits(a.change, l.best.change))
		if won = swapped.Better == "A" && swapped.Kept; !won {
			p = preference{Better: "tie", Kept: swapped.Kept, Reason: "not preferred in both orders: " + swapped.Reason}
		}
	}
	if err != nil {
		return err
	}
	if warning := c.ID + " was not decided: " + p.Reason + "."; p.Better == "" && !slices.Contains(l.report.Warnings, warning) {
		l.warn(warning)
	}
	given := objectives.Unmet
	if won || p.Better == "tie" && p.Kept && find(l.best.Criteria, c.ID).Verdict == objectives.Met {
		given = objectives.Met
	}
	a.Criteria = l.brief.arrange(a.Criteria, []objectives.Result{c.result(given, p.Reason)})
	if won {
		a.wins = append(a.wins, shift{c, verdict.Comparison{Answer: verdict.Better, Why: "is preferred to the best in both orders"}})
	}
	return nil
}
