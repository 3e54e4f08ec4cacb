package agent

import (
	"context"
	"errors"
	"reflect"
	"time"

	"goal-lsp/objectives"
)

// Run works on the task until it is met or must stop, and always returns a report.
// The error is the cause of a Failed outcome, which the report's reason also gives.
func Run(ctx context.Context, task Task) (Report, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	l := &loop{Task: task, brief: task.Brief(), began: time.Now(), stop: stop, seen: map[string]int{}}
	l.report = NewReport(l.brief.File)
	l.meter = &meter{model: task.Model}
	l.judge = judge{task.Cache, l.meter}
	l.setBudget()
	defer func() { l.deadline.Stop() }()

	return l.conclude(ctx, l.work(ctx))
}

// A loop is the state of one run. It belongs to one goroutine.
type loop struct {
	Task
	brief    Brief
	meter    *meter
	judge    judge
	report   Report
	began    time.Time
	deadline *time.Timer
	stop     context.CancelCauseFunc

	// baseline holds the checks on the user's text; context is what the judge sees, which must not vary with the evidence.
	baseline []objectives.Result
	context  []Source

	// start is iteration 0, best is what would be delivered, and base is what the next attempt builds on.
	start, best, base *attempt
	// loser is the last discarded attempt, unless it became the base.
	loser      *attempt
	approaches []string
	// seen maps each text to the iteration that first had it.
	seen map[string]int

	generations, sinceWin, repeats, malformed int
}

// An attempt is an iteration in the making.
type attempt struct {
	Iteration
	// checked is false for a candidate that was turned away before its checks.
	checked bool
}

func (a *attempt) text() string { return *a.Text }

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
		if err := l.mustEnd(); err != nil {
			return err
		}
		if err := l.iterate(ctx); err != nil {
			return err
		}
	}
}

// done reports that nothing is left to gain. With `improve` there always is.
func (l *loop) done() bool { return l.brief.met(l.best.Criteria) && !l.brief.has(isImprove) }

func (l *loop) mustEnd() error {
	budget := l.meter.budget
	switch spent := l.meter.afford(1); {
	case l.generations >= budget.Iterations:
		return budgetError{"iterations", budget.Iterations}
	case spent != nil:
		return spent
	case l.repeats >= 2:
		return ending{Stalled, "the model repeated itself twice in a row"}
	case l.sinceWin >= budget.Patience:
		return ending{Stalled, count(l.sinceWin, "iteration") + " in a row brought no progress"}
	}
	return nil
}

func (l *loop) setBudget() {
	budget := l.brief.Budget.Resolved()
	l.meter.budget = budget
	if l.deadline != nil {
		l.deadline.Stop()
	}
	l.deadline = time.AfterFunc(budget.Time-time.Since(l.began), func() { l.stop(budgetError{"time", budget.Time}) })
}

// begin evaluates the starting text and records it as iteration 0.
func (l *loop) begin(ctx context.Context) error {
	start := &attempt{Iteration: Iteration{Decision: Kept, Reason: "the starting text", Text: &l.Text}}
	if l.Resume != "" {
		start.Text = &l.Resume
	}
	holds, err := l.rebase(ctx, start)
	if err != nil {
		return err
	}
	if !holds {
		start.Text, start.Criteria = &l.Text, l.baseline
		l.report.Warnings = append(l.report.Warnings, "The last run's best now checks worse than the file, so this run started from the file.")
	}
	l.start = start
	l.restartFrom(start)
	err = l.reassess(ctx, start)
	l.report.Start = start.Criteria
	return errors.Join(err, l.record(start))
}

// rebase runs the checks on the user's text and on the attempt, and reports whether the attempt is no worse.
func (l *loop) rebase(ctx context.Context, a *attempt) (holds bool, err error) {
	l.stage("checking")
	objs := l.brief.Objectives()
	l.context = l.Checker.Context(objs, nil)
	if l.baseline, err = l.check(ctx, l.Text, nil); err != nil {
		return false, err
	}
	a.Criteria = l.baseline
	if a.text() != l.Text {
		if a.Criteria, err = l.check(ctx, a.text(), l.baseline); err != nil {
			return false, err
		}
	}
	return Regression(objs, l.baseline, a.Criteria) == "", nil
}

// restartFrom makes the attempt the best and forgets all that was learned by other standards.
func (l *loop) restartFrom(a *attempt) {
	l.best, l.base, l.loser, l.approaches = a, a, nil, nil
	l.seen = map[string]int{a.text(): a.N}
	l.sinceWin, l.repeats = 0, 0
}

// rebrief takes up what the user changed during the last iteration, and measures the best text by it.
func (l *loop) rebrief(ctx context.Context) error {
	was := l.brief
	l.brief = l.Brief()
	if l.brief.Budget != was.Budget {
		l.setBudget()
	}
	sameStandards := digest(standards(was)) == digest(standards(l.brief))
	if sameStandards && reflect.DeepEqual(was.Notes, l.brief.Notes) {
		return nil
	}
	best := *l.best
	if !sameStandards {
		holds, err := l.rebase(ctx, &best)
		if err == nil && !holds {
			best = *l.start
			_, err = l.rebase(ctx, &best)
		}
		if err != nil {
			l.brief = was
			return err
		}
	}
	l.restartFrom(&best)
	return l.reassess(ctx, &best)
}

// standards is the part of a brief that the checks depend on.
func standards(b Brief) []objectives.Objective {
	objs := b.Objectives()
	for i := range objs {
		objs[i].Budget = objectives.Budget{}
	}
	return objs
}

func (l *loop) stage(name string) {
	progress := Progress{Iteration: l.generations, Iterations: l.meter.budget.Iterations, Stage: name}
	if l.best != nil {
		progress.Met, progress.Total = Tally(l.best.Criteria)
	}
	l.Listener.Stage(progress)
}

// record adds a finished iteration to the report and tells the listener.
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
		r.Best, r.Criteria = l.best.N, l.best.Criteria
		if l.brief.keepsLast() {
			r.Last = l.base.N
		}
	}
	return r
}

func (l *loop) exhibit(a *attempt) exhibit {
	return exhibit{
		brief: l.brief, context: l.context, start: l.Text, text: a.text(),
		results: a.Criteria, review: a.Review, flags: a.Flags,
	}
}
