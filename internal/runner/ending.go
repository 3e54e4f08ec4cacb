package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"goal-lsp/agent"
	"goal-lsp/internal/store"
	"goal-lsp/internal/text"
)

// deliver sends the best text to the user's file, if the request wants that of the report as it then stands.
func (run *Run) deliver(ctx context.Context) {
	defer func() {
		if cause := recover(); cause != nil {
			run.result.Undelivered = panicked(cause)
		}
	}()
	r, req, report := run.runner, run.request, run.record.Report
	if !run.record.Offered || req.Deliver == nil || !req.Deliver(report) {
		return
	}
	best, err := r.candidate(&run.record, report.Best)
	if err == nil && len(best.Diffs()) == 0 {
		return
	}
	if err == nil {
		deadline := run.began.Add(r.budget(req.Budget, run.record.Pursued).Resolved().Time)
		run.result.Delivery, err = r.deliver(ctx, best, req.To, terms{trusted: req.Trust, deadline: deadline, accept: run.accept})
	}
	run.result.Applied, run.result.Undelivered = err == nil, err
	if d := run.result.Delivery; err == nil && d.Rechecked {
		run.record.Report = d.amend(report)
		if !d.Met {
			run.record.Report.Criteria, run.record.Snapshot = d.Results, ""
		}
	} else if refusal, ok := errors.AsType[unfit](err); ok {
		withholdProof(&run.record.Report, refusal.Error())
		run.record.Report.Warnings = append(slices.Clone(report.Warnings), "It was not delivered: "+refusal.Error()+".")
	}
}

// withholdProof takes a report's proof back, and with it the words that claim one.
func withholdProof(report *agent.Report, why string) {
	if report.Proven {
		report.Proven, report.Basis = false, "not proven, so look closely: "+strings.TrimSuffix(why, ".")
	}
}

// accept decides whether a text that was checked again may still go to the file by itself.
func (run *Run) accept(d Delivery) error {
	switch {
	case d.objection != "":
		return unfit(d.where + ", " + d.objection)
	case !run.request.Deliver(d.amend(run.record.Report)):
		return unfit(d.where + ", " + d.shortfall())
	}
	return nil
}

// lookClosely starts each warning that is a flag.
const lookClosely = "Look closely: "

const overtaken = "The project changed during the run, so this result is for the project as it was."

// isOvertaken reports whether the file or the project has moved under a run that has nothing to deliver.
func (run *Run) isOvertaken() bool {
	file := run.request.File
	if onDisk, _ := file.Read(); onDisk != run.onDisk && text.Clean(onDisk) != run.record.Original {
		return true
	}
	_, moved, _ := run.runner.projectMoved(context.Background(), Candidate{File: file, record: run.record})
	return moved
}

// end records the outcome, the offer and the objective's status together.
func (run *Run) end() {
	r, record, result := run.runner, &run.record, &run.result
	changed, isMet := record.Offered, record.Report.Outcome == agent.Achieved
	var sequel store.Sequel
	var err error
	switch {
	case result.Applied:
		record.Delivered = []int{record.Report.Best}
		sequel, err = r.afterDelivery(*record, result.Delivery.Text, isMet)
	case isMet && !changed && run.isOvertaken():
		withholdProof(&record.Report, overtaken)
		record.Report.Warnings = append(record.Report.Warnings, lookClosely+overtaken)
	case isMet && !changed:
		sequel, err = r.afterDelivery(*record, record.Original, true)
	}
	if !isMet {
		pause := paused(*record, fmt.Sprintf("%s: %s", record.Report.Outcome, record.Report.Reason))
		sequel.Status, sequel.Reason = pause.Status, pause.Reason
	}
	if run.request.part != nil { // The batch makes the offer.
		sequel.Close = append(sequel.Close, run.ID)
	}
	if err == nil {
		err = r.store.EndRun(*record, sequel)
	}
	switch {
	case err != nil && result.Applied: // The text has landed, so the run must not read as failed.
		record.Report.Warnings = append(record.Report.Warnings, "The end of this run was not recorded: "+err.Error())
	case err != nil:
		record.Report.Outcome, record.Report.Reason, record.Report.Proven = agent.Failed, err.Error(), false
	}
	result.Report, result.Snapshot = record.Report, record.Snapshot
	result.Objectives = slices.Concat(record.Pursued, record.Guards)
	if result.Changed = changed; !changed {
		run.shown = agent.Iteration{N: record.Report.Shown(), Text: &record.Original}
	}
	result.Candidate = Candidate{
		File: run.request.File, Run: run.ID, Iteration: run.shown.N, Original: record.Original, Text: *run.shown.Text,
		OthersBefore: record.Originals.Only(run.shown.Others.Files()...), Others: run.shown.Others, record: *record,
	}
}
