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

// plan decides what a run pursues and what it guards.
func (r *Runner) plan(req Request, clean string) (store.Run, error) {
	file := req.File
	plan := store.Run{Root: file.Root, Path: file.Abs(), Original: clean, Report: agent.NewReport(file.Path)}
	team, mistakes := r.Team(file)
	if len(mistakes) > 0 {
		return plan, mistakes
	}
	stored, err := r.personal(file, clean)
	if err != nil {
		return plan, err
	}
	r.reopenIfUndone(file, stored, clean)
	if req.Resume && req.OneOff == nil && len(req.Pursue) == 0 {
		if req, err = r.asLastTime(req, clean, stored); err != nil {
			return plan, err
		}
	}

	all := team
	switch {
	case req.OneOff != nil:
		all, plan.OneOff = slices.Insert(all, 0, *req.OneOff), true
		req.Pursue = append(slices.Clone(req.Pursue), objectives.Personal)
	case stored != nil:
		all = slices.Insert(all, 0, stored.Objective)
	}
	if len(req.Pursue) == 0 {
		req.Pursue = pursuedByDefault(stored, team)
	}
	if err := pursuable(file, req.Pursue, names(all)); err != nil {
		return plan, err
	}
	for _, o := range all {
		if slices.Contains(req.Pursue, o.Name) {
			plan.Pursued = append(plan.Pursued, o)
		} else {
			plan.Guards = append(plan.Guards, o)
		}
	}
	if err := requireLines(file, clean, plan.Pursued[0].Lines); err != nil {
		return plan, err
	}
	if req.Trust {
		return plan, nil
	}
	return plan, r.requireTrust(file.Root, team)
}

func pursuedByDefault(stored *store.Personal, team []objectives.Objective) []string {
	if stored != nil && stored.Status != store.Done {
		return []string{objectives.Personal}
	}
	return names(team)
}

func pursuable(file workspace.File, wanted, known []string) error {
	switch {
	case len(known) == 0:
		return fmt.Errorf("%s has no objective: give one (--objective TEXT, --check CMD), or add one under .goals/", file.Path)
	case len(wanted) == 0:
		return fmt.Errorf("the objective of %s is done: set it again to run it again, or set another", file.Path)
	}
	for _, name := range wanted {
		if !slices.Contains(known, name) {
			return fmt.Errorf("no objective named %q applies to %s: choose from %s", name, file.Path, strings.Join(known, ", "))
		}
	}
	return nil
}

// asLastTime fills in a request with what the file's last run pursued. A stored objective is taken as it is now.
func (r *Runner) asLastTime(req Request, clean string, stored *store.Personal) (Request, error) {
	last, err := r.store.LastRun(req.File.Abs())
	if err != nil {
		return req, err
	}
	if last == nil {
		return req, fmt.Errorf("%s has no run to resume: start one first", req.File.Path)
	}
	// An objective that was set or changed since then is what the user means now.
	if stored != nil && stored.Status == store.Active && !last.PursuesStored() && stored.UpdatedAt.After(last.Report.StartedAt) {
		return req, nil
	}
	for _, o := range last.Pursued {
		switch {
		case o.Name == objectives.Personal && last.OneOff:
			o.Lines = followLines(o.Lines, last.Original, clean)
			req.OneOff = &o
		case o.Name != objectives.Personal || stored != nil:
			req.Pursue = append(req.Pursue, o.Name)
		}
	}
	return req, nil
}

// resumable returns the best text on offer for the file, with the user's later changes, or "" when there is none.
func (r *Runner) resumable(file workspace.File, clean string) (best, warning string, err error) {
	offer, err := r.store.Offer(file.Abs())
	if offer == nil {
		return "", "", err
	}
	if best, err = r.candidate(offer, offer.Report.Best); err != nil {
		return "", "", err
	}
	if merged, ok := text.Merge(offer.Original, clean, best); ok {
		return merged, "", nil
	}
	return "", fmt.Sprintf("The best of run %d conflicts with later changes, so this run started from the file.", offer.Report.Run), nil
}

// budget is the request's, then the smallest of the pursued objectives', then the user's default.
func (r *Runner) budget(asked objectives.Budget, pursued []objectives.Objective) objectives.Budget {
	var smallest objectives.Budget
	for _, o := range pursued {
		smallest = smallest.Min(o.Budget)
	}
	return asked.Or(smallest).Or(r.Settings.Budget)
}

func names(objs []objectives.Objective) []string {
	var all []string
	for _, o := range objs {
		all = append(all, o.Name)
	}
	return all
}
