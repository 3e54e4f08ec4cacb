package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"goal-lsp/agent"
	"goal-lsp/internal/check"
	"goal-lsp/internal/scope"
	"goal-lsp/internal/source"
	"goal-lsp/internal/store"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// plan decides what a run pursues and what it guards.
func (r *Runner) plan(req Request, clean string) (store.Run, error) {
	file := req.File
	plan := store.Run{Root: file.Root, Path: file.Abs(), Original: clean, Report: agent.NewReport(file.Path)}
	plan.Guarded, plan.Originals = map[string]string{}, tree.Change{}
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

	if req.Resume {
		if last, _ := r.store.LastRun(file.Abs()); last != nil { // Without it, the run has the scope that is asked for now.
			plan.Edit, plan.Allow = last.Edit, last.Allow
		}
	}
	plan.Edit, plan.Allow = union(plan.Edit, req.Edit), union(plan.Allow, req.Allow)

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
	if err := settleFile(&plan, req); err != nil || req.Trust {
		return plan, err
	}
	return plan, r.requireTrust(file.Root, slices.Concat(plan.Pursued, plan.Guards))
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// settleFile decides whether the run has a file of its own. One that has none is guarded by the files that it comes to touch.
func settleFile(plan *store.Run, req Request) error {
	if isWhole(req.File) {
		plan.Report.File = ""
		for _, o := range plan.Pursued {
			if part := needsFile(o); part != "" {
				return fmt.Errorf("%s needs a file: name one", part)
			}
		}
	} else if err := requireLines(req.File, plan.Original, plan.Pursued[0].Lines); err != nil {
		return err
	}
	if plan.NoFile = isWhole(req.File) || req.KeepsTests && seeksFromTest(*plan, req.File.Path); plan.NoFile {
		plan.Guards = nil
	}
	return nil
}

// needsFile names the part of an objective that means nothing without a file, or returns "".
func needsFile(o objectives.Objective) string {
	for _, c := range o.Criteria {
		switch {
		case c.Kind.IsCommand() && (check.RunsPerFile(c.Text) || check.RunsPerFolder(c.Text)):
			return fmt.Sprintf("the command %q", c.Text)
		case !c.Kind.IsCommand() && c.Kind != objectives.Judge, check.Conducts(c.Kind):
			return fmt.Sprintf("a criterion of the kind %q", c.Kind)
		}
	}
	if o.Lines.Start > 0 {
		return "a range of lines"
	}
	return ""
}

// seeksFromTest reports whether a run starts in a test file only to find a fault elsewhere.
func seeksFromTest(plan store.Run, file string) bool {
	rules := scope.Rules{File: file, Edit: plan.Edit, Pursued: plan.Pursued}
	isAboutFile := func(o objectives.Objective) bool {
		return o.Lines.Start > 0 || slices.Contains(slices.Concat(o.Allow, plan.Allow), "tests") ||
			slices.ContainsFunc(o.Criteria, func(c objectives.Criterion) bool { return !c.Kind.IsCommand() || check.Conducts(c.Kind) })
	}
	return source.IsTestFile(file) && plan.Original != "" && rules.IsWide() && !slices.ContainsFunc(plan.Pursued, isAboutFile)
}

func pursuedByDefault(stored *store.Personal, team []objectives.Objective) []string {
	if stored != nil && stored.Status != store.Done {
		return []string{objectives.Personal}
	}
	return names(team)
}

func pursuable(file workspace.File, wanted, known []string) error {
	switch {
	case isWhole(file) && len(wanted) == 0:
		return errors.New("there is nothing to work on: give a command (--check CMD) or a preset (--preset tests), or name a file")
	case isWhole(file) && slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(known, name) }):
		return fmt.Errorf("with no file, a run takes only objectives at the root whose criteria are all commands that need none (here: %s): name a file for any other",
			cmp.Or(strings.Join(known, ", "), "none"))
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
	if last == nil && isWhole(req.File) {
		return req, errors.New("the project has no run without a file to resume: name the run's file, or start one first")
	} else if last == nil {
		return req, fmt.Errorf("%s has no run to resume: start one first", req.File.Path)
	}
	if last.NoFile && len(last.Pursued) == 0 {
		return req, fmt.Errorf("run %d was a batch: `goal-lsp fix` goes on from its results", last.Report.Run)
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

// resume starts the task from the best change on offer for the file, with the user's later changes, if there is one.
func (r *Runner) resume(ctx context.Context, task *agent.Task, file workspace.File, k *check.Checker) (warning string, err error) {
	offer, err := r.store.Offer(file.Abs())
	if offer == nil {
		return "", err
	}
	best, err := r.candidate(offer, offer.Report.Best)
	if err == nil && len(best.Others) > 0 {
		_, err = k.Files(ctx, scope.Rules{Everything: true}) // It takes the snapshot that the other files are read from.
	}
	if err != nil {
		return "", err
	}
	users := tree.Change{}
	for name := range best.after() {
		users[name] = k.Original(name)
	}
	merged, conflicts := r.merge(best, users)
	if len(conflicts) > 0 {
		return fmt.Sprintf("The best of run %d conflicts with later changes, so this run started from the file.", offer.Report.Run), nil
	}
	task.Resume, task.ResumeOthers, task.ResumeAfresh = merged[file.Path].Content, tree.Change{}, offer.Report.Afresh
	for _, edit := range tree.Edits(users, merged.Without(file.Path)) {
		task.ResumeOthers[edit.File] = edit.After
	}
	return "", nil
}

// budget is the request's, then the smallest of the pursued objectives', then the user's default.
func (r *Runner) budget(asked objectives.Budget, pursued []objectives.Objective) objectives.Budget {
	var smallest objectives.Budget
	for _, o := range pursued {
		smallest = smallest.Min(o.Budget)
	}
	budget := asked.Or(smallest).Or(r.Settings.Budget)
	if usesAgent := r.agent != nil || r.stronger != nil && r.stronger.agent != nil; usesAgent && budget.Tokens == 0 {
		budget.Tokens = min(budget.Resolved().Iterations, math.MaxInt/agentTokensPerIteration) * agentTokensPerIteration
	}
	return budget
}

func names(objs []objectives.Objective) []string {
	var all []string
	for _, o := range objs {
		all = append(all, o.Name)
	}
	return all
}
