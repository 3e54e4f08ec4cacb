package lsp

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"goal-lsp/agent"
	"goal-lsp/internal/runner"
	"goal-lsp/objectives"
)

type runArguments struct {
	Pursue oneOrMore
	Budget objectives.Budget
	// Edit and Allow widen what the run may change.
	Edit, Allow oneOrMore
	// Improve adds an open-ended criterion for this run, so that a file which is already met can be improved anyway.
	Improve string
}

type runAnswer struct {
	Run int64 `json:"run"`
}

func (s *server) run(c call, args runArguments) (any, error) { return s.start(c.document, args, false) }

func (s *server) resume(c call, args runArguments) (any, error) {
	return s.start(c.document, args, true)
}

func (s *server) stop(c call, _ struct{}) (any, error) {
	stopped, err := s.endJobs(c.ctx, c.document)
	if err == nil && !stopped {
		stopped, err = s.runner.Stop(c.ctx, c.document.file)
	}
	return fields{"stopped": stopped}, err
}

func (s *server) start(d *document, args runArguments, resume bool) (any, error) {
	now, status, err := s.status(d)
	if err != nil {
		return nil, err
	}
	if len(status.Objectives)+len(status.Mistakes) == 0 && args.Improve == "" && !resume {
		return nil, noObjective(d)
	}
	to := s.buffersOf(d)
	request := runner.Request{
		File: d.file, Text: now.text, Pursue: args.Pursue, Budget: args.Budget, Resume: resume,
		Edit: editGlobs(args.Edit, status.LastRun), Allow: args.Allow, KeepsTests: true,
		Deliver: func(r agent.Report) bool { return s.deliversItself(r) && staysHome(d, r.Files) }, To: to,
	}
	if args.Improve != "" {
		request.OneOff = improving(status, args.Improve)
	}
	// The run starts inside its job, so that Serve waits for it. The answer waits only until it has started or is refused.
	var answer runAnswer
	refusal, decided := errors.New("internal error: the run did not start"), make(chan struct{})
	decide := sync.OnceFunc(func() { close(decided) })
	err = s.spawn(d, running, func(j *job) {
		defer decide()
		request.Listener = listener{j}
		run, err := s.runner.Start(j.ctx, request)
		if refusal = err; err != nil {
			j.forget()
			return
		}
		answer.Run = run.ID
		decide()
		s.stopJobs(d, evaluating, onSave, planting)
		if !now.open {
			_ = s.show(now.uri, 0) // It is a courtesy: the run does not need it.
		}
		s.finish(j, run.Wait(), to, slices.DeleteFunc(slices.Clone(now.verdicts), verdict.isLive))
	})
	if err != nil {
		return nil, err
	}
	<-decided
	return answer, refusal
}

func noObjective(d *document) error {
	return fmt.Errorf("%s has no objective: set one first", d.file.Path)
}

// improving is the personal objective, if there is one, with an `improve` criterion.
func improving(status runner.Status, how string) *objectives.Objective {
	o := objectives.Objective{Name: objectives.Personal}
	if personal := status.Personal(); personal != nil {
		o = personal.Spec
	}
	added := objectives.Criterion{ID: objectives.Personal + "/improve-anyway", Kind: objectives.Improve, Text: how}
	o.Criteria = append(slices.Clone(o.Criteria), added)
	return &o
}

// deliversItself applies the `apply` setting. The last candidate of a `keep: last` run is only ever offered.
func (s *server) deliversItself(report agent.Report) bool {
	setting := s.runner.Settings.Apply
	return report.Outcome == agent.Achieved && report.Last == 0 && (setting == "met" || setting == "proven" && report.Proven)
}

// A listener tells the editor about a run.
type listener struct{ *job }

func (l listener) Stage(progress agent.Progress) {
	var first bool
	l.change(l.document, func(*state) { first, l.progress = l.progress == nil, &progress })
	if first {
		l.outdate(l.document)
	}
	l.projectChanged(l.document.file.Root)
	l.report(progress.String())
	l.announce("goal/progress", l.document, fields{"progress": progress, "message": progress.String()})
}

func (l listener) Iteration(it agent.Iteration, run agent.Report, best string) error {
	verdicts := l.verdicts(l.document, best, nil, runner.Evaluation{Results: run.Criteria})
	for i := range verdicts {
		verdicts[i].live = true
	}
	l.publishNow(l.setVerdicts(l.document, verdicts)...)
	if it.N > 0 {
		l.announce("goal/iteration", l.document, fields{"run": run.Run, "iteration": l.describeRun(run).Iterations[it.N-1]})
	}
	return nil
}
