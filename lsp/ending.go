package lsp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"goal-lsp/agent"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/words"
)

// finish makes the diagnostics describe the buffer again, and then says how the run ended.
func (s *server) finish(j *job, result runner.Result, before []verdict) {
	d, report := j.document, result.Report
	j.forget()
	if result.Applied {
		s.publishNow(s.takeDelivery(d, result.Delivery)...)
	} else if start, err := s.runner.Candidate(report.Run, new(0)); err == nil && start.Text == result.Original && len(start.Diffs()) == 0 {
		seen := runner.Evaluation{Results: report.Start, Snapshot: result.Snapshot}
		if report.Best == 0 {
			seen.Results = report.Criteria
		}
		s.publishNow(append(s.setVerdicts(d, s.verdicts(d, start.Text, result.Objectives, seen)), s.shareVerdicts(d, start.Text, result.Objectives, seen)...)...)
	} else {
		s.publishNow(s.setVerdicts(d, before)...)
	}

	described := s.describeRun(report)
	j.end(described.Title)
	severity, message := conclusion(result)
	message = words.Sentence(message, slices.Concat(result.Objectives, result.Delivery.Objectives))
	offered := !result.Applied && result.Shown != result.Original
	if !s.editor.plugin {
		if offered {
			message += " The code actions can preview or apply it."
		}
		s.say(severity, message)
	}
	s.announce("goal/finished", d, fields{
		"applied": result.Applied, "offered": offered, "message": plainLine(message), "report": described, "next": nextSteps(result, offered),
	})
}

func conclusion(result runner.Result) (protocol.MessageType, string) {
	report := result.Report
	switch {
	case report.Outcome == agent.Failed:
		return protocol.MessageTypeError, report.Reason
	case result.Undelivered != nil:
		return protocol.MessageTypeWarning, fmt.Sprintf("Met, but not applied: %s.", explain(result.Undelivered))
	case result.Applied:
		return protocol.MessageTypeInfo, strings.TrimSpace(fmt.Sprintf("Met and applied: %s. %s", report.Basis, result.Delivery.Caveat()))
	case report.Outcome == agent.Achieved && result.Shown == result.Original:
		return protocol.MessageTypeInfo, fmt.Sprintf("Already met, nothing changed: %s.", report.Basis)
	case report.Outcome == agent.Achieved:
		return protocol.MessageTypeInfo, fmt.Sprintf("Met, and ready to review: %s.", report.Basis)
	}
	severity, message := protocol.MessageTypeWarning, "Not met: "+text.OneLine(words.Sentence(report.Reason, nil), 160)+"."
	if report.Outcome == agent.Cancelled {
		severity, message = protocol.MessageTypeInfo, strings.Replace("Stopped: "+report.Reason+".", ": stopped", "", 1)
	}
	switch {
	case report.Last > report.Best:
		message += " The last attempt, which is not the best, is ready to review."
	case result.Shown != result.Original:
		message += fmt.Sprintf(" The best attempt is ready to review: %s.", cmp.Or(words.Tally(report.Criteria), "not checked"))
	}
	return severity, message
}

// nextSteps lists what the user is likely to want once a run has ended, the likeliest first.
func nextSteps(result runner.Result, offered bool) []string {
	report, steps := result.Report, []string{}
	switch report.Problem {
	case "no_model", "bad_key":
		steps = append(steps, "set_up_model")
	case "unreachable", "timeout":
		steps = append(steps, "retry", "set_up_model")
	case "unavailable":
		steps = append(steps, "retry")
	}
	if offered {
		steps = append(steps, "preview", "apply")
	} else if result.Applied {
		steps = append(steps, "show_change")
	}
	switch {
	case report.Problem != "", report.Outcome == agent.Achieved, report.Outcome == agent.Blocked:
	case report.Outcome == agent.Failed:
		steps = append(steps, "retry")
	default:
		steps = append(steps, "resume")
	}
	if len(report.Iterations) > 0 {
		steps = append(steps, "report")
	}
	return steps
}
