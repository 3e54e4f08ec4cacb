package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"goal-lsp/internal/generate"
	"goal-lsp/internal/reply"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

const (
	// freshStartAfter is how many iterations may go by with no win before the run drops its line of attack.
	freshStartAfter = 2
	// rememberedApproaches bounds the prompt in a long run.
	rememberedApproaches = 6
	// maxDropped bounds the reasons that are given for what one reply had out of scope.
	maxDropped = 5
	// reviewBytes is ample for the hundred words that a reviewer is asked for.
	reviewBytes = 1000
)

func (l *loop) next() *attempt {
	return &attempt{Iteration: Iteration{N: len(l.report.Iterations) + 1, From: l.base.N, Decision: Discarded, Escalated: l.escalated, Afresh: l.base.Afresh}}
}

// iterate spends one iteration of the budget. One that a fault cuts short before its checks leaves no record.
func (l *loop) iterate(ctx context.Context) error {
	var job generate.Job
	if f := l.nextRewrite(); f != nil {
		job = l.rewriteJob(f)
		l.base, l.rewrites = l.best, l.rewrites+1
	} else {
		job = l.job()
	}
	l.generations++
	l.stage("generating")
	proposal, err := l.generator.Generate(ctx, job)
	l.read, l.dropped = append(l.read, proposal.Read...), nil
	a := l.next()
	if a.isRewrite = job.Rewrite != nil; a.isRewrite {
		a.Afresh = append(slices.Clip(a.Afresh), job.Rewrite.Path)
	}
	switch refusal, malformed := errors.AsType[*reply.Error](err); {
	case malformed:
		if !a.isRewrite { // That has a form of its own, and says nothing of which to ask for otherwise.
			l.noteMalformed(proposal)
		}
		l.repeats = 0
		a.Reason, err = refusal.Screen+": "+refusal.Reason, nil
	case err != nil:
		return err
	case proposal.Blocked == "" || len(proposal.Change) > 0:
		err = l.consider(ctx, a, proposal)
	}
	if err == nil && proposal.Blocked != "" && !l.beliesBlocked(a) {
		a = l.next()
		l.needNamed(proposal.Blocked)
		err = ending{Blocked, text.OneLine(proposal.Blocked, 600)}
	}
	if blocked, isOwn := errors.AsType[ending](err); isOwn {
		a.Reason = "blocked: " + blocked.reason
		return cmp.Or(l.record(a), err)
	}
	if err != nil && !a.checked {
		return err
	}
	// Less is not worth the loss of what the old body may have done.
	if a.isRewrite && a.Decision == Kept && !l.meets(a) {
		a.Decision, a.Reason = Discarded, "it is better, but a function that is written afresh must meet the objectives"
	}
	l.advance(a)
	if len(l.dropped) > 0 && a.change != nil {
		a.Reason += "; left out: " + strings.Join(l.dropped, "; ")
	}
	l.diagnosisFailed = l.diagnosisFailed || l.diagnosed && a.Decision != Kept
	if l.diagnosed = err == nil && l.wantsDiagnosis(a); l.diagnosed {
		err = l.review(ctx, a)
	}
	return cmp.Or(l.record(a), err)
}

func (l *loop) noteMalformed(proposal generate.Proposal) {
	if proposal.CutOff {
		l.cutOff = true
	} else {
		l.malformed++
	}
}

// beliesBlocked reports whether a change shows that the "BLOCKED:" which came with it was not meant. A model that sends a
// change fit to be checked has made an attempt. An agent may only have left its experiments, so its change must win.
func (l *loop) beliesBlocked(a *attempt) bool {
	return a.Decision == Kept || a.checked && !l.generator.EditsInPlace()
}

// consider takes a candidate through the steps in order of cost: scope, screens, fixers, checks, models.
func (l *loop) consider(ctx context.Context, a *attempt, proposal generate.Proposal) error {
	candidate, dropped := l.admit(proposal.Change)
	dropped = append(dropped, proposal.Dropped...)
	if dropped = dropped[:min(len(dropped), maxDropped)]; len(dropped) > 0 && maps.Equal(candidate, l.base.change) {
		a.Reason, l.repeats = "scope: "+strings.Join(dropped, "; "), 0
		return nil
	}
	l.dropped = dropped
	if l.repeated(l.give(a, candidate)) {
		return nil
	}
	if hit := l.screen(a, proposal.Edited); hit != nil {
		l.seen[digest(candidate)], l.repeats = a.N, 0
		a.Reason = hit.Screen + ": " + hit.Reason
		return nil
	}
	fixed, err := l.fix(ctx, candidate)
	if err != nil || l.repeated(l.give(a, fixed)) {
		return err
	}
	l.seen[digest(candidate)], l.seen[digest(fixed)], l.repeats = a.N, a.N, 0
	return l.assess(ctx, a)
}

func (l *loop) repeated(a *attempt) bool {
	first, seen := l.seen[digest(a.change)]
	if seen {
		l.repeats, l.copies = l.repeats+1, true
		a.Reason = fmt.Sprintf("repeats the text of iteration %d", first)
		if first == l.base.N {
			a.Reason += ": nothing was changed"
		}
	}
	return seen
}

// advance moves the best and the base as the attempt's decision says.
func (l *loop) advance(a *attempt) {
	l.rewritable = nil
	if a.Decision == Kept {
		l.best, l.base, l.loser, l.sinceWin = a, a, nil, 0
		return
	}
	if l.sinceWin++; a.isRewrite {
		return // It has nothing to teach an attempt that mends the old body.
	}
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
	edits := l.edits(l.base.change, a.change)
	if a.change == nil || len(edits) == 0 {
		return reason
	}
	hunks, place := text.Diff(edits[0].Before.Content, edits[0].After.Content), ""
	if len(hunks) == 0 {
		return reason
	}
	if edits[0].File != l.brief.File {
		place = " of " + edits[0].File
	}
	if added := text.OneLine(strings.Join(hunks[0].New, " "), 100); added != "" {
		return fmt.Sprintf("writing `%s` at line %d%s: %s", added, hunks[0].Start+1, place, reason)
	}
	return fmt.Sprintf("deleting from line %d%s: %s", hunks[0].Start+1, place, reason)
}

// wantsDiagnosis reports whether a visible command failed, and a next attempt will read why.
// A review never takes the place of an attempt, which is the better buy, and none is bought once one has not helped.
func (l *loop) wantsDiagnosis(a *attempt) bool {
	if l.Review == reviewAlways || l.Review == reviewNever || !a.checked || l.diagnosisFailed {
		return false
	}
	failed := l.brief.has(func(c criterion) bool {
		return isCommand(c) && !c.Hidden && (isPursued(c) || a.shifts.concerns(c)) && find(a.Criteria, c.ID).Verdict != objectives.Met
	})
	return failed && !l.done() && l.mustEnd() == nil && l.meter.afford(l.attemptsLeft()+1) == nil && !a.isRewrite && l.nextRewrite() == nil
}

func (l *loop) reviewPrompt(a *attempt) Prompt {
	page := l.subject(a).page()
	if page.FailsCheck() {
		l.show(&page, a, a.Criteria, true)
	}
	return render(Reviewer, "review", page, 300)
}

func (l *loop) review(ctx context.Context, a *attempt) error {
	l.stage("reviewing")
	response, err := l.meter.ask(ctx, l.reviewPrompt(a))
	review := reply.Prose(response.Text)
	if words, _, _ := strings.Cut(review, "```"); len(review) > reviewBytes && !blank(words) {
		review = words // The reviewer rewrote the file, which the generator would only copy.
	}
	a.Review = text.Clip(strings.TrimSpace(review), outputBytes)
	return err
}
