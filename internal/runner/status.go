package runner

import (
	"fmt"
	"strings"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/store"
	"goal-lsp/internal/text"
	"goal-lsp/internal/words"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// Status is where a file stands.
type Status struct {
	File       string            `json:"file"`
	Objectives []ObjectiveStatus `json:"objectives"`
	Notes      []string          `json:"notes"`
	// LastRun is the newest run, live or not, without its iterations.
	LastRun *agent.Report `json:"last_run"`
	Offer   *Offer        `json:"offer"`
	// Unapproved lists the commands that keep the team objectives from running.
	Unapproved []Command `json:"unapproved"`
	Mistakes   []string  `json:"mistakes"`
	// Broken is Mistakes, with their places.
	Broken objectives.Mistakes `json:"-"`
}

// ObjectiveStatus is where one objective stands. A team objective is always active, and has no counters.
type ObjectiveStatus struct {
	Name string `json:"name"`
	// Title and State are what a user reads for the name and the status.
	Title          string       `json:"title"`
	State          string       `json:"state"`
	Statement      string       `json:"objective"`
	Status         store.Status `json:"status"`
	Reason         string       `json:"reason"`
	IterationsUsed int          `json:"iterations_used"`
	ActiveMS       int64        `json:"active_ms"`
	UpdatedAt      time.Time    `json:"updated_at,omitzero"`
	// Undone means that the objective was done, and that the text no longer has the change which met it.
	Undone bool `json:"-"`
	// Pursued tells what a plain run would pursue from what it would guard.
	Pursued bool `json:"pursued"`
	// Why says why the objective applies to the file.
	Why      string             `json:"why"`
	Criteria []CriterionSummary `json:"criteria"`
	// Spec has the keys of an objective file.
	Spec objectives.Objective `json:"spec"`
}

// A CriterionSummary names one criterion.
type CriterionSummary struct {
	ID   string          `json:"id"`
	Kind objectives.Kind `json:"kind"`
	Text string          `json:"text"`
	// Label says in plain words what it asks for.
	Label string `json:"label"`
}

// An Offer is a run's text that was neither delivered nor discarded.
type Offer struct {
	Run       int64         `json:"run"`
	Iteration int           `json:"iteration"`
	Outcome   agent.Outcome `json:"outcome"`
	// Last marks the final candidate of a `keep: last` run, where that is not its best.
	Last bool `json:"last"`
}

// The statuses of a personal objective.
const (
	Active = store.Active
	Paused = store.Paused
	Done   = store.Done
)

// Running reports whether some process has a run going on the file.
func (s Status) Running() bool { return s.LastRun != nil && s.LastRun.Outcome == agent.Running }

// Personal returns the file's personal objective, or nil.
func (s Status) Personal() *ObjectiveStatus {
	if len(s.Objectives) > 0 && s.Objectives[0].Name == objectives.Personal {
		return &s.Objectives[0]
	}
	return nil
}

// Status describes the file. When the database cannot be read, the team objectives are still there beside the error.
func (r *Runner) Status(file workspace.File, raw string) (Status, error) {
	team, mistakes := r.Team(file)
	return r.status(file, raw, team, mistakes)
}

// LedgerStatus is the part of [Runner.Status] that does not depend on team objectives, and so reads none.
func (r *Runner) LedgerStatus(file workspace.File, raw string) (Status, error) {
	return r.status(file, raw, nil, nil)
}

// LedgerRevision changes whenever any process writes to the ledger, or it can no longer be read.
func (r *Runner) LedgerRevision() string { return fmt.Sprint(r.store.Revision()) }

func (r *Runner) status(file workspace.File, raw string, team []objectives.Objective, mistakes objectives.Mistakes) (Status, error) {
	s := Status{File: file.Path, Objectives: []ObjectiveStatus{}, Notes: []string{}, Unapproved: []Command{}, Mistakes: []string{}, Broken: mistakes}
	for _, mistake := range mistakes {
		s.Mistakes = append(s.Mistakes, mistake.Error())
	}
	var stored *store.Personal
	err := r.recoverInterrupted()
	if err == nil {
		stored, err = r.personal(file, text.Clean(raw))
	}
	if err == nil {
		err = r.store.Together(func(ledger *store.Store) error { return s.addLedger(ledger, file, stored) })
	}
	if r.reopenIfUndone(file, stored, text.Clean(raw)); stored != nil {
		s.Objectives = append(s.Objectives, personalStatus(stored))
	}
	for _, o := range team {
		status := describe(o)
		status.Pursued, status.Why = stored == nil || stored.Status == Done, o.Path+" covers every file"
		if status.State = "team"; !status.Pursued {
			status.State = "team, must not get worse"
		}
		if len(o.Files) > 0 {
			status.Why = fmt.Sprintf("%s matches %s", o.Path, strings.Join(o.Files, ", "))
		}
		s.Objectives = append(s.Objectives, status)
	}
	if err != nil {
		return s, err
	}
	s.Unapproved, err = r.Unapproved(file.Root, team)
	return s, err
}

// addLedger reads the objective's status again beside the last run, so that the two belong to one moment.
func (s *Status) addLedger(ledger *store.Store, file workspace.File, stored *store.Personal) error {
	latest, err := ledger.Personal(file.Abs())
	if latest != nil && stored != nil {
		latest.Objective = stored.Objective
		*stored = *latest
	}
	if err != nil {
		return err
	}
	if s.Notes, err = ledger.Notes(file.Abs()); err != nil {
		return err
	}
	last, offer, err := ledger.Latest(file.Abs())
	if last != nil {
		s.LastRun = &last.Report
	}
	if offer != nil {
		s.Offer = &Offer{offer.Report.Run, offer.Report.Shown(), offer.Report.Outcome, offer.Report.Last > offer.Report.Best}
	}
	return err
}

func describe(o objectives.Objective) ObjectiveStatus {
	s := ObjectiveStatus{Name: o.Name, Title: words.Title(o), Statement: o.Statement, Status: Active, Spec: o, Criteria: []CriterionSummary{}}
	for _, c := range o.Criteria {
		s.Criteria = append(s.Criteria, CriterionSummary{c.ID, c.Kind, c.Text, words.Label(c)})
	}
	return s
}

func personalStatus(p *store.Personal) ObjectiveStatus {
	s := describe(p.Objective)
	s.Status, s.Reason, s.IterationsUsed, s.ActiveMS, s.UpdatedAt = p.Status, p.Reason, p.IterationsUsed, p.ActiveMS, p.UpdatedAt
	if s.State = string(p.Status); p.Status == Active {
		s.State = "ready to run"
	}
	s.Pursued, s.Undone, s.Why = p.Status != Done, p.Reason == undone, "you set it on this file"
	return s
}

// PersonalFiles lists the files under the root that have a personal objective.
func (r *Runner) PersonalFiles(root string) ([]workspace.File, error) {
	paths, err := r.store.PersonalUnder(root)
	var files []workspace.File
	for _, path := range paths {
		files = append(files, workspace.File{Root: root, Path: path})
	}
	return files, err
}
