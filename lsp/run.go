package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"

	"goal-lsp/agent"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

type runArguments struct {
	Pursue oneOrMore
	Budget objectives.Budget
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
	s.stopJobs(c.document)
	stopped, err := s.runner.Stop(c.ctx, c.document.file)
	return map[string]bool{"stopped": stopped}, err
}

func (s *server) start(d *document, args runArguments, resume bool) (any, error) {
	now, status, err := s.status(d)
	if err != nil {
		return nil, err
	}
	j := s.newJob(d, running)
	request := runner.Request{
		File: d.file, Text: now.text, Pursue: args.Pursue, Budget: args.Budget, Resume: resume,
		Listener: listener{j}, Deliver: s.deliversItself, To: buffer{s, d},
	}
	if args.Improve != "" {
		request.OneOff = improving(status, args.Improve)
	}
	// The run starts inside the background job, so that Serve cannot miss it.
	started := make(chan error, 1)
	var answer runAnswer
	work := func() {
		defer close(started)
		run, err := s.runner.Start(j.ctx, request)
		if err != nil {
			j.forget()
			started <- err
			return
		}
		answer.Run = run.ID
		started <- nil
		s.stopJobs(d, evaluating, onSave)
		if !now.open {
			_ = s.show(now.uri, false) // It is a courtesy: the run does not need it.
		}
		s.finish(j, run.Wait(), now.verdicts)
	}
	if !s.background(work) {
		j.forget()
		return nil, errors.New("the server is shutting down")
	}
	err = <-started
	return answer, err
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
	l.report(progress.String())
	l.announce("goal/progress", l.document, fields{"progress": progress, "message": progress.String()})
}

func (l listener) Iteration(it agent.Iteration, run agent.Report, best string) error {
	l.publishNow(l.setVerdicts(l.document, l.verdicts(l.document, best, run.Criteria))...)
	if it.N > 0 {
		l.announce("goal/iteration", l.document, fields{"run": run.Run, "iteration": it})
	}
	return nil
}

// finish makes the diagnostics describe the buffer again, and then says how the run ended.
func (s *server) finish(j *job, result runner.Result, before []verdict) {
	d, report := j.document, result.Report
	j.forget()
	verdicts := before
	if result.Applied {
		verdicts = s.verdicts(d, result.Shown, report.Criteria)
	} else if start, err := s.runner.Candidate(report.Run, new(0)); err == nil && start.Text == result.Original {
		results := report.Start
		if report.Best == 0 {
			results = report.Criteria
		}
		verdicts = s.verdicts(d, start.Text, results)
	}
	s.publishNow(s.setVerdicts(d, verdicts)...)

	j.end(fmt.Sprintf("%s: %s", report.Outcome, report.Reason))
	severity, message := conclusion(result)
	offered := !result.Applied && result.Shown != result.Original
	if !s.editor.plugin {
		if offered {
			message += " The code actions can preview or apply it."
		}
		s.say(severity, message)
	}
	s.announce("goal/finished", d, fields{"applied": result.Applied, "offered": offered, "message": plainLine(message), "report": report})
}

func conclusion(result runner.Result) (protocol.MessageType, string) {
	report := result.Report
	met, total := agent.Tally(report.Criteria)
	switch {
	case report.Outcome == agent.Failed:
		return protocol.MessageTypeError, report.Reason
	case result.Undelivered != nil:
		return protocol.MessageTypeWarning, fmt.Sprintf("Met, but not applied: %v.", result.Undelivered)
	case result.Applied:
		return protocol.MessageTypeInfo, fmt.Sprintf("Met and applied: %s.", report.Basis)
	case report.Outcome == agent.Achieved && result.Shown == result.Original:
		return protocol.MessageTypeInfo, fmt.Sprintf("Already met, nothing changed: %s.", report.Basis)
	case report.Outcome == agent.Achieved:
		return protocol.MessageTypeInfo, fmt.Sprintf("Met, and on offer: %s.", report.Basis)
	}
	message := fmt.Sprintf("Not met (%s): %s.", report.Outcome, text.OneLine(report.Reason, 160))
	switch {
	case report.Last > report.Best:
		message += " The last candidate, which is not the best, is on offer."
	case result.Shown != result.Original:
		message += fmt.Sprintf(" The best, with %d of %d met, is on offer.", met, total)
	}
	if report.Outcome == agent.Cancelled {
		return protocol.MessageTypeInfo, message
	}
	return protocol.MessageTypeWarning, message
}

func (s *server) evaluateCommand(c call, _ struct{}) (any, error) {
	d := c.document
	now, status, err := s.status(d)
	switch {
	case err != nil:
		return nil, err
	case len(status.Unapproved) > 0:
		return nil, &runner.UntrustedError{Commands: status.Unapproved}
	case len(status.Objectives) == 0:
		return nil, fmt.Errorf("%s has no objective: set one first", d.file.Path)
	case now.job(running) != nil:
		return nil, fmt.Errorf("a run is evaluating %s already: wait for it, or stop it", d.file.Path)
	}
	s.background(func() {
		s.evaluate(d, now.text, evaluating, func(ctx context.Context) ([]objectives.Result, error) {
			return s.runner.Evaluate(ctx, d.file, now.text)
		})
	})
	return nil, nil
}

// evaluate replaces the verdicts that decide gives anew. A later evaluation of its kind, or a run, overtakes it.
func (s *server) evaluate(d *document, raw string, kind jobKind, decide func(context.Context) ([]objectives.Result, error)) {
	s.stopJobs(d, kind)
	j := s.newJob(d, kind)
	j.report("evaluating")
	results, err := decide(j.ctx)
	stopped := j.ctx.Err() != nil
	j.forget()
	if stopped {
		j.end("stopped")
		return
	}
	fresh := s.verdicts(d, text.Clean(raw), results)
	standing := slices.DeleteFunc(slices.Clone(s.snapshot(d).verdicts), func(old verdict) bool {
		return slices.ContainsFunc(fresh, func(v verdict) bool { return v.ID == old.ID })
	})
	s.publishNow(s.setVerdicts(d, append(standing, fresh...))...)

	met, total := agent.Tally(results)
	summary := fmt.Sprintf("%d of %d met", met, total)
	j.end(summary)
	if err != nil {
		s.say(protocol.MessageTypeError, err.Error())
	} else if kind == evaluating {
		s.say(protocol.MessageTypeInfo, summary)
	}
	s.announce("goal/evaluated", d, fields{"criteria": append([]objectives.Result{}, results...)})
}
