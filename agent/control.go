package agent

import (
	"context"
	"fmt"
	"slices"
	"time"

	"goal-lsp/internal/text"
	"goal-lsp/internal/verdict"
	"goal-lsp/objectives"
)

// slowStart is how long the start's checks may take before a result no longer waits for their repeat.
const slowStart = 30 * time.Second

// The control is a repeat of the start's checks. It tells a failure that a change must mend from one that goes away
// by itself: a cold build, a cold measure or luck.
type control struct {
	// repeats holds, by criterion, what the start's checks showed the two times.
	repeats map[string]verdict.Repetition
	// tried means that the checks have been repeated, or were while the model answered.
	tried bool
	// retimed holds, for each criterion that timed out at the start, the verdict of the last candidate after which the
	// start was checked again. Only one that passed can be taken to have left the build warm.
	retimed map[string]objectives.Verdict
	// passed holds the criteria that passed in a repeat.
	passed map[string]bool
	// startIsFixed means that other texts are being measured against the start, whose values must then stay.
	startIsFixed bool
	// waived means that the start was slow and named its failing tests, so that it needs no repeat.
	waived bool
}

func (l *loop) newControl(took time.Duration) control {
	unnamed := func(r objectives.Result) bool {
		return r.Kind.IsCommand() && r.Verdict != objectives.Met && (!r.TestsFailed || r.TimedOut)
	}
	return control{
		repeats: map[string]verdict.Repetition{}, retimed: map[string]objectives.Verdict{}, passed: map[string]bool{},
		waived: took > slowStart && !slices.ContainsFunc(l.baseline, unnamed),
	}
}

// needsControlFirst reports whether the start cannot be built on without its repeat: it timed out, or it missed a
// measure, which a model at work on the same machine would disturb.
func (l *loop) needsControlFirst() bool {
	return l.brief.has(func(c criterion) bool {
		r := find(l.baseline, c.ID)
		return r.TimedOut || r.Value != nil && r.Verdict != objectives.Met && isPursued(c)
	})
}

// runControl repeats the start's checks, and waits for them.
func (l *loop) runControl(ctx context.Context) error {
	l.stage("checking")
	repeated, err := l.check(ctx, l.brief, l.start, nil)
	if err == nil {
		l.takeControl(repeated)
	}
	return err
}

// askBesideControl makes a model call, and meanwhile repeats the start's checks if that is still to be done.
func (l *loop) askBesideControl(ctx context.Context, model Model, prompt Prompt) (Reply, error) {
	if !l.Concurrent || l.control.tried || !l.brief.has(isCommand) {
		return l.meter.askOf(ctx, model, prompt)
	}
	// A missing model ends the run, so no check is started for it.
	if _, err := model.Name(ctx, prompt.Role); err != nil {
		return Reply{}, err
	}
	checking, cancel := context.WithCancel(ctx)
	var (
		repeated []objectives.Result
		failure  error
		ended    = make(chan any, 1)
	)
	go func() {
		defer func() { ended <- recover() }()
		repeated, failure = l.check(checking, l.brief, l.start, nil)
	}()
	// The checks must have let go of the Checker before the run goes on, or unwinds from a panic.
	wait := func() {
		if cause := <-ended; cause != nil {
			panic(cause)
		}
		ended <- nil
	}
	defer func() { cancel(); wait() }()

	response, err := l.meter.askOf(ctx, model, prompt)
	if err != nil || l.control.waived {
		cancel()
	}
	wait()
	l.control.tried = true
	switch {
	case failure == nil:
		l.takeControl(repeated)
	case checking.Err() == nil || ctx.Err() != nil && err == nil:
		return response, failure
	}
	return response, err
}

// takeControl sets the repeat beside the start. Where the repeat is the truer of the two, it becomes the start.
func (l *loop) takeControl(repeated []objectives.Result) {
	l.control.tried, l.baseline = true, slices.Clone(l.baseline)
	for _, c := range l.brief.where(isCommand) {
		i, second := indexOf(l.baseline, c.ID), find(repeated, c.ID)
		if i < 0 || second.Verdict == "" {
			continue
		}
		if second.Verdict == objectives.Met {
			l.control.passed[c.ID] = true
		}
		first := l.baseline[i]
		repeat := verdict.Repeat(c.Criterion, first, second)
		if first.TimedOut || !l.control.startIsFixed && isPursued(c) {
			l.baseline[i] = repeat.Result
		}
		if first.TimedOut && !second.TimedOut {
			l.warn(c.ID + " timed out at first and then finished, as a cold build does; the second result counts.")
		}
		if repeat.Unsteady && !l.control.repeats[c.ID].Unsteady {
			l.warn(flakiness(c, repeat))
		}
		if !second.TimedOut && !first.TimedOut {
			l.control.repeats[c.ID] = repeat
		}
	}
}

func flakiness(c criterion, repeat verdict.Repetition) string {
	where := ""
	if repeat.Example != "" && !c.Hidden {
		where = " (" + text.OneLine(repeat.Example, 200) + ")"
	}
	return fmt.Sprintf("%s is flaky: it gave two results on the unchanged file%s, and what differs proves nothing.", c.ID, where)
}

// flagMaskedMeasures flags a measure that holds only against a cold start: beside the repeat's value it has got worse.
func (l *loop) flagMaskedMeasures() {
	for _, c := range l.brief.where(isCommand) {
		first, warm, now := find(l.baseline, c.ID), l.control.repeats[c.ID].Result, find(l.best.Criteria, c.ID)
		if !l.changed(l.best) || first.Value == nil || warm.Value == nil || now.Value == nil || *first.Value == *warm.Value {
			continue
		}
		if bound := c.Limit.Of(*warm.Value); c.Limit.Percent && *now.Value != bound && (*now.Value > bound) != c.AtLeast {
			warm.Verdict, now.Verdict = objectives.Unmet, objectives.Unmet
		}
		if now.Verdict != objectives.Met && verdict.Compare(c.Criterion, warm, now, verdict.Change{}).Answer == verdict.Worse {
			l.best.Flags = append(slices.Clip(l.best.Flags), c.ID+" is worse with the change than when it was measured again without it.")
		}
	}
}

// flagMaskedGuards flags a guard that fails with the change, and that passed without it in a repeat. Its first failure,
// which was cold or unlucky, must not pass for an old one.
func (l *loop) flagMaskedGuards() {
	fails := func(results []objectives.Result, c criterion) bool {
		return find(results, c.ID).Verdict != objectives.Met
	}
	for _, c := range l.brief.where(criterion.isAside) {
		if l.changed(l.best) && l.control.passed[c.ID] && fails(l.baseline, c) && fails(l.best.Criteria, c) {
			l.best.Flags = append(slices.Clip(l.best.Flags), c.ID+" fails with the change, and passed once without it.")
		}
	}
}

// retimeStart checks the start once more when a candidate first finishes, and first passes, where the start timed out,
// since the build may only now be warm. If the start finishes too, that result replaces the timeout.
func (l *loop) retimeStart(ctx context.Context, candidate []objectives.Result) error {
	timedOut := l.brief.where(func(c criterion) bool {
		now, last := find(candidate, c.ID), l.control.retimed[c.ID]
		getsFurther := last == "" || last != objectives.Met && now.Verdict == objectives.Met
		return find(l.baseline, c.ID).TimedOut && !now.TimedOut && getsFurther
	})
	if len(timedOut) == 0 {
		return nil
	}
	if err := l.runControl(ctx); err != nil {
		return err
	}
	for _, c := range timedOut {
		l.control.retimed[c.ID] = find(candidate, c.ID).Verdict
	}
	if l.changed(l.best) || !slices.ContainsFunc(timedOut, func(c criterion) bool { return !find(l.baseline, c.ID).TimedOut }) {
		return nil
	}
	l.best.Criteria = l.brief.arrange(l.best.Criteria, l.baseline)
	return l.reassess(ctx, l.best)
}

// failsWithoutChange reports whether a check was seen to fail on the user's text: a command, twice and alike.
func (l *loop) failsWithoutChange(ctx context.Context, c criterion) (bool, error) {
	was := find(l.baseline, c.ID)
	_, repeated := l.control.repeats[c.ID]
	switch {
	case was.Verdict == objectives.Met || was.Verdict == "" || was.Verdict == objectives.Skipped || was.Reason == emptyReason:
		return false, nil
	case was.Verdict == objectives.Unknown && verdict.Planted(was) != "":
		return false, nil
	case !isCommand(c), l.control.waived && !repeated:
		return true, nil
	case was.TimedOut:
		return l.control.retimed[c.ID] == objectives.Met, nil
	case !repeated && !l.report.cutShort():
		if err := l.runControl(ctx); err != nil {
			return false, err
		}
	}
	return l.control.repeats[c.ID].Failed, nil
}
