package check

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/plant"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

// A fault that makes the tests take slowdown times as long, and a moment more, is caught.
const (
	slowdown = 3
	moment   = time.Second
)

var errOutOfTime = errors.New("the time ran out")

// An experiment plants faults in a trial's files, one at a time, and sees which of them the tests catch.
type experiment struct {
	trial    *Trial
	deadline time.Time
	// pace holds how long each invocation took when it last built a changed file and passed.
	pace map[string]time.Duration

	caught, unbuilt int
	survivors       []plant.Fault
}

// experiment starts one that ends after the limit, or early enough before ctx does that its result can be used.
func (t *Trial) experiment(ctx context.Context, limit time.Duration) *experiment {
	if end, ends := ctx.Deadline(); ends {
		limit = min(limit, time.Until(end)*9/10)
	}
	return &experiment{trial: t, deadline: time.Now().Add(limit), pace: map[string]time.Duration{}}
}

// tried counts the faults that built.
func (x *experiment) tried() int { return x.caught + len(x.survivors) }

// control runs the command with a comment added to the file. A command that fails then would seem to catch every fault.
// It also shows how long a build and the tests take, which a run on the unchanged file would not.
func (x *experiment) control(ctx context.Context, q Question, file string) (objectives.Result, error) {
	// The comment is new each time, so that no cache has the build.
	return x.run(ctx, q, file, plant.Harmless(file, x.trial.text(file), rand.Text()), q.Criterion.Timeout)
}

// plant tries one fault against commands that have passed their control.
func (x *experiment) plant(ctx context.Context, f plant.Fault, commands ...Question) error {
	builds := true
	for _, q := range commands {
		r, err := x.runWith(ctx, q, f)
		switch {
		case err != nil:
			return err
		case r.Verdict == objectives.Met:
		case isRefused(r):
			builds = false
		default:
			x.caught++
			return nil
		}
	}
	if builds {
		x.survivors = append(x.survivors, f)
	} else {
		x.unbuilt++
	}
	return nil
}

// isRefused reports whether a compiler or a linter stopped the command, so that no test is known to have noticed anything.
func isRefused(r objectives.Result) bool {
	seen := r.Evidence
	onlyReported := len(seen.Findings) > 0 && !slices.ContainsFunc(seen.Findings, func(f evidence.Finding) bool { return f.Kind != evidence.Reported })
	return r.Verdict == objectives.Unknown || !r.TimedOut && !r.TestsFailed && (seen.Unbuilt || onlyReported)
}

// runWith believes a timeout only if the control is still quick afterwards, since the machine may have been busy.
func (x *experiment) runWith(ctx context.Context, q Question, f plant.Fault) (objectives.Result, error) {
	for {
		limit := slowdown*x.pace[q.Invocation()] + moment
		r, err := x.run(ctx, q, f.File, f.In(x.trial.text(f.File)), limit)
		if err != nil || !r.TimedOut {
			return r, err
		}
		again, err := x.control(ctx, q, f.File)
		switch {
		case err != nil:
			return r, err
		case again.Verdict != objectives.Met:
			r.Verdict = objectives.Unknown
			return r, nil
		case 2*x.pace[q.Invocation()] < limit:
			return r, nil
		}
	}
}

// run executes the command once on another text of the file.
func (x *experiment) run(ctx context.Context, q Question, file, clean string, limit time.Duration) (objectives.Result, error) {
	c, left := *q.Criterion, time.Until(x.deadline)
	if left <= 0 {
		return objectives.Result{}, errOutOfTime
	}
	key := q.Invocation()
	c.Timeout, q.Criterion = min(limit, left), &c
	planted := x.trial.session.Try(x.trial.change.Then(tree.Change{file: {Content: text.SavedLike(x.trial.saved(file).Content, clean)}}), nil)
	planted.failsFast = true
	e, err := planted.execute(ctx, q)
	if err != nil {
		return objectives.Result{}, err
	}
	r := e.result(c)
	if r.TimedOut && left <= limit {
		return r, errOutOfTime
	}
	if r.Verdict == objectives.Met {
		x.pace[key] = e.Took
	}
	return r, nil
}
