package agent

import (
	"context"
	"slices"
	"time"

	"goal-lsp/internal/generate"
	"goal-lsp/internal/rewrite"
	"goal-lsp/internal/scope"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

// Run works on the task until it is met or must stop, and always returns a report.
// The error is the cause of a Failed outcome, which the report's reason also gives.
func Run(ctx context.Context, task Task) (Report, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	l := &loop{Task: task, brief: task.Brief(), files: noOtherFiles{}, began: time.Now(), stop: stop, stopClock: func() {}}
	l.project, l.noFile = task.project(l.brief.File), task.Project != nil && l.brief.File == ""
	l.start = l.changeOf(task.Text, nil)
	l.origin, l.generator = l.start, l.generatorOf(task.Model, task.Coder)
	l.report = NewReport(l.brief.File)
	l.meter = &meter{model: task.Model, listener: task.Listener, shared: task.Allowance}
	l.judge = judge{task.Cache, l.meter}
	l.setBudget(l.brief.Budget)
	defer func() { l.stopClock() }()

	return l.conclude(ctx, l.work(ctx))
}

// A loop is the state of one run. It belongs to one goroutine.
type loop struct {
	Task
	brief     Brief
	project   Project
	generator generate.Generator
	meter     *meter
	judge     judge
	report    Report
	began     time.Time
	stopClock func()
	stop      context.CancelCauseFunc

	// noFile means that the run has no file of its own. start is the user's project, as a candidate that changes nothing.
	noFile bool
	start  tree.Change
	// files and guardedFiles are those of the brief in force.
	files        scope.Files
	guardedFiles map[string]*guardedFile

	// baseline holds the checks on the user's text; context is what the judge sees, which must not vary with the evidence.
	baseline []objectives.Result
	context  []Source
	control  control

	// origin is the start after the fixers. The screens count what a candidate adds to it.
	origin tree.Change

	// best is what would be delivered, base is what the next attempt builds on, and loser is the last to fail its checks or judging.
	best, base, loser *attempt
	approaches        []string
	// seen maps the digest of each candidate to the iteration that first had it.
	seen map[string]int
	// dropped says why parts of the last reply were out of scope, and needs lists the files that a wider scope would let in.
	dropped, needs []string
	// read lists the files that the generator has asked to see.
	read []string
	// rewritable keeps what findRewritable found until the next attempt or brief, since that indexes the project.
	rewritable *[]rewrite.Function

	generations, sinceWin, repeats, malformed, rewrites int
	// copies means that the generator has sent a text that the run had seen.
	copies bool
	// cutOff says that one of the generator's replies reached the output limit.
	cutOff bool
	// escalated means that the second generator has taken over.
	escalated bool
	// diagnosed means that a review was bought for the attempt in hand, and diagnosisFailed that such an attempt has lost.
	diagnosed, diagnosisFailed bool
}

// An attempt is an iteration in the making.
type attempt struct {
	Iteration
	// change is nil when the reply held no candidate.
	change tree.Change
	// checked is false for a candidate that was turned away before its checks.
	checked bool
	// isRewrite means that the generator wrote one function afresh.
	isRewrite bool
	// shifts is how it compares with the best, and how it is worse than the start.
	shifts shifts
	// screenFlags are those of its flags that need no check: they come from its text, and from how that was written.
	screenFlags []string
	// testFlags are those that come from the tests which it adds.
	testFlags []string
	// wins are the `improve` criteria on which it beat the best.
	wins shifts
	// disputed holds the earlier result of each criterion that one of the judge's two opinions found lost.
	disputed []objectives.Result
}

func (a *attempt) text() string { return *a.Text }

// undisputed is what a later candidate must keep. A split opinion does not lower the bar.
func (a *attempt) undisputed() []objectives.Result { return slices.Concat(a.disputed, a.Criteria) }

// An ending stops a run short for a reason of the loop's own.
type ending struct {
	outcome Outcome
	reason  string
}

func (e ending) Error() string { return e.reason }

// work iterates until the best text is met, which is a nil error, or the run has to end.
func (l *loop) work(ctx context.Context) error {
	if err := l.begin(ctx); err != nil || l.done() {
		return err
	}
	if err := l.tryFixers(ctx); err != nil {
		return err
	}
	for {
		if err := l.rebrief(ctx); err != nil || l.done() {
			return err
		}
		l.escalateIfDue()
		if err := l.mustEnd(); err != nil {
			return err
		}
		if err := l.iterate(ctx); err != nil {
			return err
		}
	}
}

// done reports that nothing is left to gain. With `improve` there always is.
func (l *loop) done() bool { return l.meets(l.best) && !l.brief.has(isImprove) }

func (l *loop) meets(a *attempt) bool {
	return (l.noFile || !l.isEmpty(a)) && !slices.ContainsFunc(l.brief.Pursued, func(o objectives.Objective) bool { return !Met(o, a.Criteria) })
}

func (l *loop) mustEnd() error {
	budget := l.meter.budget
	switch spent := l.meter.afford(1); {
	case l.generations >= budget.Iterations:
		return budgetError{"iterations", budget.Iterations}
	case spent != nil:
		return spent
	case l.needsTestsOutOfScope():
		return ending{Blocked, "only more tests can meet it, and this run may not write any: run it on the test file, or give it `edit` and `allow: [tests]`"}
	case l.repeats >= 2:
		return ending{Stalled, "the model repeated itself twice in a row"}
	case l.sinceWin >= budget.Patience:
		return ending{Stalled, count(l.sinceWin, "iteration") + " in a row brought no progress"}
	}
	return nil
}

// attemptsLeft is how many more times the generator would be asked if no attempt won, calls and tokens allowing.
func (l *loop) attemptsLeft() int {
	return min(l.meter.budget.Iterations-l.generations, l.meter.budget.Patience-l.sinceWin)
}

func (l *loop) setBudget(given objectives.Budget) {
	budget := given.Resolved()
	l.meter.budget = budget
	l.stopClock()
	stopped := make(chan struct{})
	l.stopClock = func() { close(stopped) }
	go l.stopAfter(budget.Time, stopped)
}

// stopAfter ends the run once it has had that much time of its own, unless the clock is stopped first.
func (l *loop) stopAfter(limit time.Duration, stopped <-chan struct{}) {
	// A run that is still waiting is looked at no more often than this.
	const recheck = 100 * time.Millisecond
	for least := time.Duration(0); ; least = recheck {
		left := limit - time.Since(l.began)
		if l.Allowance != nil {
			left += l.Allowance.Waited()
		}
		if left <= 0 {
			l.stop(budgetError{"time", limit})
			return
		}
		select {
		case <-time.After(max(left, least)):
		case <-stopped:
			return
		}
	}
}

func (l *loop) warn(sentence string) { l.report.Warnings = append(l.report.Warnings, sentence) }

func (l *loop) stage(name string) {
	progress := Progress{Iteration: l.generations, Iterations: l.meter.budget.Iterations, Stage: name}
	if l.best != nil {
		progress.Met, progress.Total = Tally(l.best.Criteria)
	}
	l.meter.stage = progress
	l.Listener.Stage(progress)
}

// record adds a finished iteration to the report and tells the listener. Its error outranks any other reason to stop.
func (l *loop) record(a *attempt) error {
	if a.Criteria == nil {
		a.Criteria = []objectives.Result{}
	}
	if a.Flags == nil {
		a.Flags = []string{}
	}
	if a.N > 0 {
		l.report.Iterations = append(l.report.Iterations, a.Iteration)
	}
	return l.Listener.Iteration(a.Iteration, l.snapshot(), l.best.text())
}

func (l *loop) snapshot() Report {
	r := l.report
	r.Usage, r.DurationMS = l.meter.usage, time.Since(l.began).Milliseconds()
	if l.best != nil {
		r.Best, r.Criteria, r.Afresh = l.best.N, l.best.Criteria, l.best.Afresh
		shown := l.best
		if l.brief.keepsLast() {
			r.Last = l.base.N
		}
		if r.Last > r.Best {
			shown = l.base
		}
		if r.Files = l.listing(shown.change); l.noFile && len(r.Files) > 0 {
			r.File = r.Files[0].File
		}
	}
	return r
}

func (l *loop) subject(a *attempt) subject {
	return subject{
		brief: l.brief, context: l.context, start: l.Text, text: a.text(), others: l.otherEdits(l.start, a.change),
		noFile: l.noFile, wide: l.Project != nil && l.rules().IsWide(),
		results: a.Criteria, regressed: a.shifts.objections(), review: a.Review, flags: a.Flags,
	}
}
