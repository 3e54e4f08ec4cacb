package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"goal-lsp/objectives"
)

// conclude names the outcome, given what stopped the loop, and says what backs it.
func (l *loop) conclude(ctx context.Context, stopped error) (Report, error) {
	r := &l.report
	r.Outcome, r.Reason = outcomeOf(ctx, stopped)
	if l.best != nil {
		l.vouch(ctx)
	}
	if r.Outcome == Failed {
		return l.snapshot(), stopped
	}
	return l.snapshot(), nil
}

func outcomeOf(ctx context.Context, stopped error) (Outcome, string) {
	if stopped == nil {
		return Achieved, ""
	}
	if ctx.Err() != nil {
		stopped = context.Cause(ctx)
	}
	switch own, isOwn := errors.AsType[ending](stopped); {
	case isOwn:
		return own.outcome, own.reason
	case errors.As(stopped, new(budgetError)):
		return Exhausted, stopped.Error()
	case ctx.Err() != nil:
		return Cancelled, "stopped"
	}
	return Failed, strings.ReplaceAll(stopped.Error(), "\n", "; ")
}

// vouch settles what the run may claim for its best text. One that was cancelled or failed is never met.
func (l *loop) vouch(ctx context.Context) {
	r := &l.report
	l.best.Criteria = slices.Clone(l.best.Criteria)
	var proofs []string
	for _, c := range l.brief.where(isCommand) {
		// Ahead of the probe, only a test runner that ran nothing is blind.
		if isPursued(c) && find(l.best.Criteria, c.ID).Blind {
			l.warn(c.ID + " ran no tests, so its pass says nothing: check the command's filter and paths.")
		}
		switch proved, err := l.proves(ctx, c); {
		case proved && isPursued(c):
			proofs = append(proofs, c.ID)
		case err != nil:
			outcome, reason := outcomeOf(ctx, err)
			if outcome == Cancelled {
				r.Outcome, r.Reason = outcome, reason
			} else {
				l.warn(fmt.Sprintf("Whether %s sees the file is not known: %s.", c.ID, reason))
			}
		}
	}
	r.Basis = l.basis(ctx, proofs)
	for _, flag := range l.best.Flags {
		l.warn("Look closely: " + flag)
	}
	if r.cutShort() || !l.meets(l.best) {
		return
	}
	r.Outcome, r.Proven = Achieved, len(proofs) > 0
	switch {
	case l.best.text() == l.Text:
		r.Reason = "already met, nothing changed"
	case l.best.N == 0:
		r.Reason = "met by the last run's best"
	default:
		r.Reason = fmt.Sprintf("met at iteration %d", l.best.N)
	}
}

func (r Report) cutShort() bool { return r.Outcome == Cancelled || r.Outcome == Failed }

// proves reports whether the command passes on the best text because of that text, and marks it blind if not.
// One that failed on the user's text has shown that it sees the file; any other must fail on a broken copy.
func (l *loop) proves(ctx context.Context, c criterion) (bool, error) {
	result := &l.best.Criteria[indexOf(l.best.Criteria, c.ID)]
	switch was := find(l.baseline, c.ID); {
	case result.Verdict != objectives.Met || result.Blind:
		return false, nil
	case was.Verdict != objectives.Met && was.Reason != emptyReason:
		return true, nil
	case l.report.cutShort():
		return false, nil
	}
	l.stage("verifying")
	blind, err := l.Checker.Blind(ctx, c.objective, c.Criterion, l.best.text())
	if err != nil {
		return false, err
	}
	if blind {
		result.Blind, result.Reason = true, "passes even when the file ends in a syntax error, so it proves nothing"
	}
	return !blind, nil
}

func (l *loop) basis(ctx context.Context, proofs []string) string {
	var blind, passed, matched, judged []string
	for _, r := range l.best.Criteria {
		switch {
		case r.Verdict != objectives.Met || r.Guard || slices.Contains(proofs, r.ID):
		case r.Blind:
			blind = append(blind, r.ID)
		case r.Kind.IsCommand():
			passed = append(passed, r.ID)
		case r.Kind.IsJudged():
			judged = append(judged, r.ID)
		default:
			matched = append(matched, r.ID)
		}
	}
	var parts []string
	say := func(ids []string, how string) {
		if len(ids) > 0 {
			parts = append(parts, strings.Join(ids, ", ")+" "+how)
		}
	}
	say(proofs, "proved by running a command")
	say(blind, "passed but blind to this file, which proves nothing")
	say(passed, "passed but not shown to see this file")
	say(matched, "checked against the text")
	if len(judged) > 0 {
		say(judged, "judged by "+l.judgeName(ctx)+", never executed")
	}
	return strings.Join(parts, "; ")
}

func (l *loop) judgeName(ctx context.Context) string {
	judge, err := l.Model.Name(ctx, Judge)
	if err != nil {
		return "a model"
	}
	if writer, _ := l.Model.Name(ctx, Generator); writer == judge && l.best.text() != l.Text && !l.best.Fixer {
		return "the model that wrote it"
	}
	return judge
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
