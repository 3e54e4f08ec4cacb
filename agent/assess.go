package agent

import (
	"cmp"
	"context"
	"slices"

	"goal-lsp/objectives"
)

// check runs the checks. An empty file meets nothing that is pursued, whatever they say.
func (l *loop) check(ctx context.Context, text string, start []objectives.Result) ([]objectives.Result, error) {
	results, err := l.Checker.Check(ctx, l.brief.Objectives(), text, start)
	if err != nil || !blank(text) {
		return results, err
	}
	passed := l.brief.where(func(c criterion) bool { return !c.guard && find(results, c.ID).Verdict == objectives.Met })
	return slices.Concat(each(passed, objectives.Unmet, emptyReason), results), nil
}

const emptyReason = "the file is empty"

// reassess judges a text that is not a candidate: the start, or the best under a changed brief.
func (l *loop) reassess(ctx context.Context, a *attempt) error {
	unimproved := l.brief.where(func(c criterion) bool { return isImprove(c) && find(a.Criteria, c.ID).Verdict == "" })
	a.Criteria = l.brief.arrange(a.Criteria, each(unimproved, objectives.Unmet, "nothing has improved on this text yet"))
	if blank(a.text()) {
		a.Criteria = l.brief.arrange(a.Criteria, each(l.brief.where(isJudge), objectives.Unmet, emptyReason))
		return nil
	}
	return cmp.Or(l.judgeAll(ctx, a), l.confirmMet(ctx, a))
}

// assess checks, reviews and judges a candidate, then applies the ratchet. Once the attempt is marked as checked
// its decision is sound even beside an error, because what could not be judged is unknown.
func (l *loop) assess(ctx context.Context, a *attempt) (ruling, error) {
	l.stage("checking")
	checked, err := l.check(ctx, a.text(), l.baseline)
	if err != nil {
		return nil, err
	}
	a.checked = true
	a.Criteria = l.brief.arrange(checked)
	criteria := l.brief.criteria()

	r := weigh(criteria, l.best.Criteria, checked)
	regressed := len(r.regressions()) > 0
	judging := !regressed && l.brief.has(func(c criterion) bool { return c.Kind.IsJudged() })
	if !a.Fixer && (l.Review == "always" || l.Review != "never" && judging && !l.brief.has(isCommand)) {
		err = l.review(ctx, a)
	}
	if regressed {
		judged := l.brief.where(func(c criterion) bool { return c.Kind.IsJudged() })
		a.Criteria = l.brief.arrange(checked, each(judged, objectives.Skipped, "not judged, since a check regressed"))
	} else {
		var opinions ruling
		if err == nil {
			opinions, err = l.opine(ctx, a, r)
		}
		if r = weigh(criteria, l.best.Criteria, a.Criteria).amended(opinions); len(r.regressions()) == 0 {
			err = cmp.Or(err, l.confirmMet(ctx, a))
			r = weigh(criteria, l.best.Criteria, a.Criteria).amended(opinions)
		}
	}
	a.Decision, a.Reason = r.decision()
	return r, err
}

// opine fills in the judged criteria of a candidate whose checks did not regress. It returns what the verdicts alone
// cannot tell the ratchet: a further win on `improve`, and a regression that the confirmation did not uphold, as a tie.
func (l *loop) opine(ctx context.Context, a *attempt, checks ruling) (ruling, error) {
	if err := l.judgeAll(ctx, a); err != nil {
		return nil, err
	}
	var opinions ruling
	lost := weigh(l.brief.where(isJudge), l.best.Criteria, a.Criteria).regressions()
	if len(lost) > 0 {
		if !slices.ContainsFunc(checks, func(c change) bool { return c.Kind.IsCommand() }) {
			return nil, nil
		}
		var err error
		if opinions, err = l.confirmLost(ctx, a, lost); err != nil || len(opinions) < len(lost) {
			return opinions, err
		}
	}
	for _, c := range l.brief.where(isImprove) {
		won, err := l.contest(ctx, a, c)
		if err != nil {
			return opinions, err
		}
		if won {
			opinions = append(opinions, change{c, better, "is preferred to the best in both orders"})
		}
	}
	return opinions, nil
}

// amended lets the opinions replace the ratchet's word on their criteria.
func (r ruling) amended(opinions ruling) ruling {
	r = slices.DeleteFunc(r, func(c change) bool {
		return slices.ContainsFunc(opinions, func(o change) bool { return o.ID == c.ID })
	})
	return append(r, opinions.only(better)...)
}

func (l *loop) judgeAll(ctx context.Context, a *attempt) error {
	criteria := l.brief.where(isJudge)
	if len(criteria) == 0 {
		return nil
	}
	l.stage("judging")
	judged, err := l.judge.verdicts(ctx, firstOpinion, criteria, l.exhibit(a))
	a.Criteria = l.brief.arrange(a.Criteria, judged)
	return err
}

// confirmMet asks for a second opinion on a text that would end the run as met. Dissent is unmet, and no answer is unknown,
// so it must follow every judging, also one that failed.
func (l *loop) confirmMet(ctx context.Context, a *attempt) error {
	criteria := l.brief.where(func(c criterion) bool {
		return isJudge(c) && !c.guard && find(a.Criteria, c.ID).Verdict == objectives.Met
	})
	if len(criteria) == 0 || !l.brief.met(a.Criteria) {
		return nil
	}
	l.stage("confirming")
	second, err := l.judge.verdicts(ctx, secondOpinion, criteria, l.exhibit(a))
	dissent := slices.DeleteFunc(second, func(r objectives.Result) bool { return r.Verdict == objectives.Met })
	for i := range dissent {
		dissent[i].Reason = "not confirmed: " + dissent[i].Reason
	}
	a.Criteria = l.brief.arrange(a.Criteria, dissent)
	return err
}

// confirmLost asks for a second opinion on judged regressions, and returns those that it does not uphold.
// They no longer sink the candidate, but with one voice against them they are not met either.
func (l *loop) confirmLost(ctx context.Context, a *attempt, lost ruling) (ruling, error) {
	var criteria []criterion
	for _, c := range lost {
		criteria = append(criteria, c.criterion)
	}
	l.stage("confirming")
	second, err := l.judge.verdicts(ctx, secondOpinion, criteria, l.exhibit(a))
	var doubted ruling
	for _, c := range criteria {
		result := find(second, c.ID)
		if direction, _ := compare(c.Criterion, find(l.best.Criteria, c.ID), result); direction == worse {
			continue
		}
		if result.Verdict == objectives.Met {
			result = c.result(objectives.Unknown, "the judge and its confirmation disagree: "+find(a.Criteria, c.ID).Reason)
		}
		a.Criteria = l.brief.arrange(a.Criteria, []objectives.Result{result})
		doubted = append(doubted, change{criterion: c, direction: tied})
	}
	return doubted, err
}

// contest decides an `improve` criterion: the candidate wins if the judge prefers it to the best in both orders.
// A tie leaves the criterion as the best had it.
func (l *loop) contest(ctx context.Context, a *attempt, c criterion) (won bool, err error) {
	l.stage("comparing")
	e := l.exhibit(a)
	p, err := l.judge.prefer(ctx, c, e, l.best.text(), a.text())
	if err == nil && p.Better == "B" && p.Kept {
		var swapped preference
		swapped, err = l.judge.prefer(ctx, c, e, a.text(), l.best.text())
		if won = swapped.Better == "A" && swapped.Kept; !won {
			p = preference{Better: "tie", Kept: swapped.Kept, Reason: "not preferred in both orders: " + swapped.Reason}
		}
	}
	if err != nil {
		return false, err
	}
	verdict := objectives.Unmet
	if won || p.Better == "tie" && p.Kept && find(l.best.Criteria, c.ID).Verdict == objectives.Met {
		verdict = objectives.Met
	}
	a.Criteria = l.brief.arrange(a.Criteria, []objectives.Result{c.result(verdict, p.Reason)})
	return won, nil
}
