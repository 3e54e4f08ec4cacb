package lsp

import (
	"fmt"
	"slices"

	"go.lsp.dev/protocol"

	"goal-lsp/agent"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/words"
	"goal-lsp/objectives"
)

func (s *server) evaluate(c call, _ struct{}) (any, error) {
	d := c.document
	now, status, err := s.status(d)
	switch {
	case err != nil:
		return nil, err
	case len(status.Unapproved) > 0:
		return nil, &runner.UntrustedError{Commands: status.Unapproved}
	case len(status.Objectives) == 0 && len(status.Mistakes) > 0:
		return nil, fmt.Errorf("%s has no objective that can be read: %s", d.file.Path, status.Mistakes[0])
	case len(status.Objectives) == 0:
		return nil, noObjective(d)
	case now.run() != nil:
		return nil, fmt.Errorf("a run is checking %s already: wait for it, or stop it", d.file.Path)
	}
	s.stopJobs(d, evaluating, onSave)
	return nil, s.spawn(d, evaluating, func(j *job) {
		j.report("checking")
		seen, err := s.runner.Evaluate(j.ctx, d.file, now.text)
		j.evaluated(now.text, specs(status), seen, err)
	})
}

// checkOnSave runs the commands of the objectives that ask for it. One that is not approved has a diagnostic that says so.
func (j *job) checkOnSave(raw string) {
	status, err := j.runner.Status(j.document.file, raw)
	watching := slices.DeleteFunc(specs(status), func(o objectives.Objective) bool {
		return !o.OnSave || len(awaitingApproval(o, status)) > 0
	})
	if err != nil || status.Running() || len(watching) == 0 {
		return
	}
	j.report("checking")
	seen, err := j.runner.Check(j.ctx, j.document.file, raw, watching)
	j.evaluated(raw, watching, seen, err)
}

// evaluated replaces the verdicts that the job gave anew, unless it was stopped or overtaken.
func (j *job) evaluated(raw string, objs []objectives.Objective, seen runner.Evaluation, err error) {
	d, stopped := j.document, j.ctx.Err() != nil
	j.forget()
	if stopped {
		j.end("stopped")
		return
	}
	clean := text.Clean(raw)
	j.publishNow(append(j.replaceVerdicts(d, j.verdicts(d, clean, objs, seen)), j.shareVerdicts(d, clean, objs, seen)...)...)

	severity, message := protocol.MessageTypeInfo, words.Tally(needed(objs, seen.Results))
	if err != nil {
		severity, message = protocol.MessageTypeError, err.Error()
	}
	j.end(message)
	if err != nil || j.kind == evaluating {
		j.say(severity, message)
	}
	j.announce("goal/evaluated", d, fields{"criteria": append([]objectives.Result{}, seen.Results...), "message": plainLine(message)})
}

// needed leaves out the unmet criteria of each objective that is met without them.
func needed(objs []objectives.Objective, results []objectives.Result) []objectives.Result {
	return slices.DeleteFunc(slices.Clone(results), func(r objectives.Result) bool {
		return r.Verdict != objectives.Met && slices.ContainsFunc(objs, func(o objectives.Objective) bool {
			return o.MetByAny && agent.Met(o, results) && slices.ContainsFunc(o.Criteria, func(c objectives.Criterion) bool { return c.ID == r.ID })
		})
	})
}
