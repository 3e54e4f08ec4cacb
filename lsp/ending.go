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
func (s *server) finish(j *job, result runner.Result, to *buffers, before []verdict) {
	d, report := j.document, result.Report
	j.forget()
	s.projectChanged(d.file.Root)
	if result.Applied {
		s.publishNow(s.takeDelivery(d, result.Delivery)...)
	} else if start, err := s.runner.Candidate(report.Run, new(0)); err == nil && len(start.Diffs()) == 0 {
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
	severity, message := conclusion(result, to)
	message = words.Sentence(message, slices.Concat(result.Objectives, result.Delivery.Objectives))
	offered := !result.Applied && result.Changed
	if !s.editor.plugin {
		if offered {
			message += " The code actions can preview or apply it."
		}
		if slices.Contains(result.Next(), runner.StepWiden) {
			message += fmt.Sprintf(" To go on, choose the code action “%s”.", widenTitle(report.Needs))
		}
		s.say(severity, message)
	}
	s.announce("goal/finished", d, fields{
		"applied": result.Applied, "offered": offered, "files": to.written,
		"message": plainLine(message), "report": described, "next": result.Next(),
	})
	if result.Applied {
		s.adviseOn(d, result.Candidate, result.Objectives)
	}
}

func conclusion(result runner.Result, to *buffers) (protocol.MessageType, string) {
	report, changed := result.Report, ""
	if files := reach(to.home, result.Candidate.Diffs()); files != "" {
		changed = files + " changed; "
	}
	switch {
	case report.Outcome == agent.Failed:
		return protocol.MessageTypeError, withBothEnds(report.Reason)
	case result.Undelivered != nil:
		return protocol.MessageTypeWarning, fmt.Sprintf("Met, but not applied: %s.", explainUndelivered(result.Undelivered, report.Run))
	case result.Applied:
		return protocol.MessageTypeInfo, strings.TrimSpace(fmt.Sprintf("Met and applied: %s%s. %s", changed, report.Basis, to.caveat(result.Delivery)))
	case report.Outcome == agent.Achieved && !result.Changed:
		return protocol.MessageTypeInfo, fmt.Sprintf("Already met, nothing changed: %s.", report.Basis)
	case report.Outcome == agent.Achieved:
		return protocol.MessageTypeInfo, fmt.Sprintf("Met, and ready to review: %s%s.", changed, report.Basis)
	}
	severity, message := protocol.MessageTypeWarning, "Not met: "+text.OneLine(words.Sentence(report.Reason, nil), 160)+"."
	if report.Outcome == agent.Cancelled {
		severity, message = protocol.MessageTypeInfo, strings.Replace("Stopped: "+report.Reason+".", ": stopped", "", 1)
	}
	switch {
	case report.Last > report.Best:
		message += " The last attempt, which is not the best, is ready to review."
	case result.Changed:
		message += fmt.Sprintf(" The best attempt is ready to review: %s%s.", changed, cmp.Or(words.Tally(report.Criteria), "not checked"))
	}
	return severity, message
}

// withBothEnds fits a failure into a message by cutting its middle, where it quotes others. Its end says what to do.
func withBothEnds(failure string) string {
	const ending = 120
	runes := []rune(failure)
	if len(runes) <= messageRunes {
		return failure
	}
	return text.OneLine(failure, messageRunes-ending) + string(runes[len(runes)-ending:])
}
