package check

import (
	"context"
	"crypto/rand"
	"errors"
	"path"
	"slices"
	"time"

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

var (
	errOutOfTime = errors.New("the time ran out")
	errUnsteady  = errors.New("the command has stopped passing with no fault planted, so its failures show nothing: " +
		"look for a flaky test, or one that leaves something behind")
)

// An experiment plants faults in a trial's files, one at a time, and sees which of them the tests catch.
type experiment struct {
	trial    *Trial
	deadline time.Time
	// pace holds how long each invocation took when it last built a changed file and passed.
	pace map[string]time.Duration
	// broken holds what each invocation made of a syntax error, by the file's extension.
	broken map[[2]string]objectives.Result
	// unconfirmed holds each invocation that has caught a fault and not passed since.
	unconfirmed map[string]catch

	counts    [caught + 1]int
	survivors []plant.Fault
}

// A catch is a command, and a file in which it caught a fault.
type catch struct {
	command Question
	file    string
}

// experiment starts one that ends after the limit, or early enough before ctx does that its result can be used.
func (t *Trial) experiment(ctx context.Context, limit time.Duration) *experiment {
	if end, ends := ctx.Deadline(); ends {
		limit = min(limit, time.Until(end)*9/10)
	}
	return &experiment{
		trial: t, deadline: time.Now().Add(limit),
		pace: map[string]time.Duration{}, broken: map[[2]string]objectives.Result{}, unconfirmed: map[string]catch{},
	}
}

// tried counts the faults that the tests are known to have run with.
func (x *experiment) tried() int { return x.counts[caught] + x.counts[survived] }

// control runs the command with a comment added to each file. A command that fails then would seem to catch every fault.
// It also shows how long a build and the tests take, which a run on the unchanged files would not.
func (x *experiment) control(ctx context.Context, q Question, files ...string) (objectives.Result, error) {
	texts := map[string]string{}
	for _, file := range files {
		// The comment is new each time, so that no cache has the build.
		texts[file] = plant.Harmless(file, x.trial.text(file), rand.Text())
	}
	return x.run(ctx, q, files[0], texts, q.Criterion.Timeout)
}

// confirm repeats the control of each command that has not passed since its last catch. A test that broke on the way,
// or a fault that left a lock behind, would have seemed to catch every later fault.
func (x *experiment) confirm(ctx context.Context) error {
	for _, last := range x.unconfirmed {
		if r, err := x.control(ctx, last.command, last.file); err != nil {
			return err
		} else if r.Verdict != objectives.Met {
			return errUnsteady
		}
	}
	return nil
}

// plant tries one fault against commands that have passed their control.
func (x *experiment) plant(ctx context.Context, f plant.Fault, commands ...Question) error {
	highest := survived
	for i := 0; i < len(commands) && highest != caught; i++ {
		met, err := x.try(ctx, commands[i], f)
		if err != nil {
			return err
		}
		highest = max(highest, met)
	}
	if x.counts[highest]++; highest == survived {
		x.survivors = append(x.survivors, f)
	}
	return nil
}

// try takes a failure for a catch only if a failed build looks different, since no reader knows every compiler.
func (x *experiment) try(ctx context.Context, q Question, f plant.Fault) (fate, error) {
	r, err := x.runWith(ctx, q, f)
	if err != nil {
		return unclear, err
	}
	if met := fateOf(r); met != caught || r.TimedOut {
		return met, nil
	}
	if plant.MayNotBuild(f.File) {
		broken, err := x.withSyntaxError(ctx, q, f.File)
		if err != nil || fateOf(broken) == caught && failAlike(r, broken) {
			return unclear, err
		}
	}
	x.unconfirmed[q.Invocation()] = catch{q, f.File}
	return caught, nil
}

// withSyntaxError runs the command on a text of the file that cannot build.
func (x *experiment) withSyntaxError(ctx context.Context, q Question, file string) (r objectives.Result, err error) {
	key := [2]string{q.Invocation(), path.Ext(file)}
	if r, known := x.broken[key]; known {
		return r, nil
	}
	r, err = x.run(ctx, q, file, map[string]string{file: x.trial.text(file) + syntaxError}, q.Criterion.Timeout)
	// A pass says only that this one file is not read.
	if err == nil && r.Verdict != objectives.Met {
		x.broken[key] = r
	}
	return r, err
}

// runWith believes a timeout only if the control is still quick afterwards, since the machine may have been busy.
func (x *experiment) runWith(ctx context.Context, q Question, f plant.Fault) (objectives.Result, error) {
	for {
		limit := slowdown*x.pace[q.Invocation()] + moment
		r, err := x.run(ctx, q, f.File, map[string]string{f.File: f.In(x.trial.text(f.File))}, limit)
		if err != nil || !r.TimedOut {
			return r, err
		}
		again, err := x.control(ctx, q, f.File)
		switch {
		case err != nil:
			return r, err
		case again.Verdict != objectives.Met:
			return r, errUnsteady
		case 2*x.pace[q.Invocation()] < limit:
			return r, nil
		}
	}
}

// run executes the command once on other clean texts of some files, of which target is one.
func (x *experiment) run(ctx context.Context, q Question, target string, texts map[string]string, limit time.Duration) (objectives.Result, error) {
	c, left := *q.Criterion, time.Until(x.deadline)
	if left <= 0 {
		return objectives.Result{}, errOutOfTime
	}
	key, change := q.Invocation(), tree.Change{}
	c.Timeout, q.Criterion = min(limit, left), &c
	for file, clean := range texts {
		change[file] = tree.File{Content: text.SavedLike(x.trial.saved(file).Content, clean)}
	}
	planted := x.trial.session.Try(x.trial.change.Then(change), nil)
	planted.plantedIn = target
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
		delete(x.unconfirmed, key)
	}
	return r, nil
}

// filesOf lists the files that the faults lie in, each once.
func filesOf(faults []plant.Fault) (files []string) {
	for _, f := range faults {
		if !slices.Contains(files, f.File) {
			files = append(files, f.File)
		}
	}
	return files
}
