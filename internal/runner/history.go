package runner

import (
	"fmt"
	"slices"
	"strings"

	"goal-lsp/agent"
	"goal-lsp/internal/store"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// History returns the file's runs, newest first.
func (r *Runner) History(file workspace.File) ([]agent.Report, error) {
	return r.reports(func() ([]store.Run, error) { return r.store.RunsOf(file.Abs()) })
}

// RootHistory returns the runs of every file under the root, newest first. A batch stands for its own runs.
func (r *Runner) RootHistory(root string) ([]agent.Report, error) {
	return r.reports(func() ([]store.Run, error) { return r.store.RunsIn(root) })
}

func (r *Runner) reports(list func() ([]store.Run, error)) ([]agent.Report, error) {
	if err := r.recoverInterrupted(); err != nil {
		return nil, err
	}
	records, err := list()
	if err != nil {
		return nil, err
	}
	reports := []agent.Report{}
	for _, record := range records {
		if record.Report.Iterations, err = r.store.Iterations(record.Report.Run); err != nil {
			return nil, err
		}
		reports = append(reports, record.Report)
	}
	return reports, nil
}

// iterationOf returns what a candidate's run found about it.
func (r *Runner) iterationOf(c Candidate) (agent.Iteration, error) {
	switch report := c.record.Report; c.Iteration {
	case report.Best:
		return agent.Iteration{Criteria: report.Criteria}, nil
	case 0:
		return agent.Iteration{Criteria: report.Start}, nil
	}
	iterations, err := r.store.Iterations(c.Run)
	if err != nil || c.Iteration > len(iterations) {
		return agent.Iteration{}, err
	}
	return iterations[c.Iteration-1], nil
}

// Particulars returns what a run's report refers to: its objectives, and the iterations that have a text.
func (r *Runner) Particulars(run int64) (objs []objectives.Objective, withText []int, err error) {
	record, err := r.store.Run(run)
	if record == nil {
		return nil, nil, err
	}
	withText, err = r.store.WithText(run)
	return slices.Concat(record.Pursued, record.Guards), withText, err
}

// Recall returns the last run's verdicts on the text, if that was its start or its best, for the objectives that have not changed since.
func (r *Runner) Recall(file workspace.File, raw string) (Evaluation, error) {
	last, err := r.store.LastRun(file.Abs())
	if last == nil {
		return Evaluation{}, err
	}
	clean := text.Clean(raw)
	var results []objectives.Result
	// The run's snapshot has the other files as they were, so it says nothing of an iteration that changes them.
	if best, _ := r.candidate(last, last.Report.Best); best.Text == clean && len(best.Others) == 0 {
		results = last.Report.Criteria
	} else if start, _ := r.candidate(last, 0); start.Text == clean && len(start.Others) == 0 {
		results = last.Report.Start
	}
	today, _ := r.Team(file)
	stored, err := r.personal(file, clean)
	if stored != nil {
		today = append(today, stored.Objective)
	}
	for _, then := range slices.Concat(last.Pursued, last.Guards) {
		if !slices.ContainsFunc(today, func(now objectives.Objective) bool { return now.Name == then.Name && sameCriteria(now, then) }) {
			results = slices.DeleteFunc(results, func(r objectives.Result) bool { return strings.HasPrefix(r.ID, then.Name+"/") })
		}
	}
	return Evaluation{results, last.Snapshot}, err
}

func (r *Runner) record(run int64) (*store.Run, error) {
	if err := r.recoverInterrupted(); err != nil {
		return nil, err
	}
	record, err := r.store.Run(run)
	if record == nil && err == nil {
		err = fmt.Errorf("there is no run %d: `goal-lsp history` lists the runs", run)
	}
	return record, err
}

// recoverInterrupted gives an outcome to each run whose process died. A live run holds its file's lock until it has one.
func (r *Runner) recoverInterrupted() error {
	running, err := r.store.Running()
	if err != nil {
		return err
	}
	for _, seen := range running {
		_, err := r.lockFor(seen.Path).ifFree(func() error {
			// It may have ended well between the query and the lock.
			record, err := r.store.Run(seen.Report.Run)
			if record == nil || record.Report.Outcome != agent.Running {
				return err
			}
			record.Report.Outcome, record.Report.Reason = agent.Interrupted, "its process died; resume to go on from its best"
			if record.Report.IsBatch {
				record.Report.Reason = "its process died; the next fix reuses what it found"
			}
			return r.store.EndRun(*record, paused(*record, "interrupted: its process died"))
		})
		if err != nil {
			return err
		}
	}
	return r.finishWrites()
}
