package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// conclude names the outcome, given what stopped the loop, and says what backs it.
func (l *loop) conclude(ctx context.Context, stopped error) (Report, error) {
	r := &l.report
	r.Outcome, r.Reason = outcomeOf(ctx, stopped)
	if l.best != nil {
		l.claim(ctx)
	}
	if cause, named := errors.AsType[problem](stopped); named && r.Outcome == Exhausted {
		r.Problem = cause.Problem()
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
	if ctx.Err() != nil && !errors.Is(stopped, context.Cause(ctx)) {
		stopped = context.Cause(ctx)
	}
	switch own, isOwn := errors.AsType[ending](stopped); {
	case isOwn:
		return own.outcome, own.reason
	case errors.As(stopped, new(budgetError)):
		return Exhausted, stopped.Error()
	case errors.Is(stopped, context.Canceled) && ctx.Err() != nil, errors.Is(ctx.Err(), context.DeadlineExceeded):
		return Cancelled, "stopped"
	case ctx.Err() != nil, errors.As(stopped, new(withheld)):
		return Cancelled, stopped.Error()
	}
	return Failed, strings.ReplaceAll(stopped.Error(), "\n", "; ")
}

// claim decides what the run may say of its best text. One that was cancelled or failed is never met.
func (l *loop) claim(ctx context.Context) {
	r := &l.report
	l.best.Criteria = slices.Clone(l.best.Criteria)
	p, stopped := l.prove(ctx)
	if stopped != nil {
		r.Outcome, r.Reason = outcomeOf(ctx, stopped)
	}
	l.flagMaskedGuards()
	l.flagMaskedMeasures()
	r.Basis = l.basis(ctx, p)
	for _, flag := range l.best.Flags {
		l.warn("Look closely: " + flag)
	}
	if r.cutShort() || !l.meets(l.best) {
		r.Needs = l.needs
		return
	}
	r.Outcome, r.Proven = Achieved, l.isWhole(p)
	switch {
	case !l.changed(l.best):
		r.Reason = "already met, nothing changed"
	case l.best.N == 0:
		r.Reason = "met by the last run's best"
	default:
		r.Reason = fmt.Sprintf("met at iteration %d", l.best.N)
	}
}

func (r Report) cutShort() bool { return r.Outcome == Cancelled || r.Outcome == Failed }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
