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
	if stopped != nil && ctx.Err() != nil {
		stopped = context.Cause(ctx)
	}
	r := &l.report
	own, isOwn := errors.AsType[ending](stopped)
	switch {
	case stopped == nil:
		r.Outcome = Achieved
	case isOwn:
		r.Outcome = own.outcome
	case errors.As(stopped, new(budgetError)):
		r.Outcome = Exhausted
	case ctx.Err() != nil:
		r.Outcome = Cancelled
	default:
		r.Outcome = Failed
	}
	if stopped != nil {
		r.Reason = strings.ReplaceAll(stopped.Error(), "\n", "; ")
	}
	if errors.Is(stopped, context.Canceled) {
		r.Reason = "stopped"
	}
	if r.Outcome == Failed {
		return l.snapshot(), stopped
	}
	if l.best != nil && r.Outcome != Cancelled {
		l.vouch(ctx)
	}
	return l.snapshot(), nil
}

// vouch settles what a run that came to its own end may claim for its best text.
func (l *loop) vouch(ctx context.Context) {
	r := &l.report
	var proofs []string
	l.best.Criteria = slices.Clone(l.best.Criteria)
	for _, c := range l.brief.where(isCommand) {
		if l.proves(ctx, c) && !c.guard {
			proofs = append(proofs, c.ID)
		}
	}
	r.Basis = l.basis(ctx, proofs)
	for _, flag := range l.best.Flags {
		r.Warnings = append(r.Warnings, "Look closely: "+flag)
	}
	if !l.brief.met(l.best.Criteria) {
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

// proves reports whether the command passes on the best text because of that text, and marks it blind if not.
// One that failed on the user's text has shown that it sees the file; any other must fail on a broken copy.
func (l *loop) proves(ctx context.Context, c criterion) bool {
	result := &l.best.Criteria[slices.IndexFunc(l.best.Criteria, func(r objectives.Result) bool { return r.ID == c.ID })]
	if result.Verdict != objectives.Met || result.Blind {
		return false
	}
	if was := find(l.baseline, c.ID); was.Verdict != objectives.Met && was.Reason != emptyReason {
		return true
	}
	l.stage("verifying")
	blind, err := l.Checker.Blind(ctx, c.objective, c.Criterion, l.best.text())
	if err != nil {
		l.report.Warnings = append(l.report.Warnings, fmt.Sprintf("Whether %s sees the file is not known: %v.", c.ID, err))
		return false
	}
	if blind {
		result.Blind, result.Reason = true, "passes even when the file ends in a syntax error, so it proves nothing"
	}
	return !blind
}

func (l *loop) basis(ctx context.Context, proofs []string) string {
	var blind, matched, judged []string
	for _, r := range l.best.Criteria {
		switch {
		case r.Verdict != objectives.Met || r.Guard:
		case r.Blind:
			blind = append(blind, r.ID)
		case r.Kind.IsJudged():
			judged = append(judged, r.ID)
		case !r.Kind.IsCommand():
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
	if writer, _ := l.Model.Name(ctx, Generator); writer == judge && l.best.text() != l.Text {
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
