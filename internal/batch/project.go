package batch

import (
	"context"
	"slices"
	"sync/atomic"

	"goal-lsp/internal/check"
	"goal-lsp/internal/scope"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

// IsShared reports whether a criterion is a command that does not name its file, and so need not run for each.
func IsShared(c objectives.Criterion) bool { return c.Kind.IsCommand() && !check.IsPerFile(c) }

// Keep returns the objectives with only the criteria that are wanted, less those that are left with none.
func Keep(objs []objectives.Objective, wanted func(objectives.Criterion) bool) []objectives.Objective {
	var kept []objectives.Objective
	for _, o := range objs {
		o.Criteria = slices.DeleteFunc(slices.Clone(o.Criteria), func(c objectives.Criterion) bool { return !wanted(c) })
		if len(o.Criteria) > 0 {
			kept = append(kept, o)
		}
	}
	return kept
}

// A Project is the agent.Project of one run of a batch.
type Project struct {
	*check.Checker
	// Fixers are all of the file's objectives, since the run may have been spared some of them.
	Fixers []objectives.Objective
	// Under holds the clean files of other runs' results. Every check sees them.
	Under tree.Change
	// Rounds, unless it is nil, decides the run's shared commands, for the findings in its own file alone.
	Rounds *Rounds
	Share  *Share
	Starts *Starts
	// Lean means that the rest of the project is not searched for a prompt until a candidate has been checked in vain.
	Lean bool

	started, tried atomic.Bool
}

// Shared reports whether any check saw the work of other runs beside this one's.
func (p *Project) Shared() bool { return len(p.Under) > 0 || p.started.Load() }

// Check implements agent.Project.
func (p *Project) Check(ctx context.Context, file string, objs []objectives.Objective, change tree.Change, start []objectives.Result) ([]objectives.Result, error) {
	if start != nil {
		p.tried.Store(true)
	}
	if p.Rounds == nil {
		return p.Checker.Check(ctx, file, objs, p.Under.Then(change), start)
	}
	results, err := p.Checker.Check(ctx, file, Keep(objs, func(c objectives.Criterion) bool { return !IsShared(c) }), change, start)
	questions := check.Questions(Keep(objs, IsShared), file)
	if err != nil || len(questions) == 0 {
		return results, err
	}
	var answers []*answer
	if start == nil {
		answers, err = p.atStart(ctx, questions)
	} else {
		defer p.Share.wait()()
		answers, err = p.Rounds.ask(ctx, questions, change.SavedLike(func(string) tree.File { return tree.File{Content: p.Saved} }))
	}
	for _, a := range answers {
		results = append(results, a.on(file))
	}
	return results, err
}

// atStart answers the start's check, and after that its control.
func (p *Project) atStart(ctx context.Context, questions []check.Question) (answers []*answer, err error) {
	get := p.Starts.first
	if p.started.Swap(true) {
		get = p.Starts.repeat
	}
	for _, q := range questions {
		a, err := get(ctx, q)
		if err != nil {
			return nil, err
		}
		answers = append(answers, a)
	}
	return answers, nil
}

// Fix implements agent.Project.
func (p *Project) Fix(ctx context.Context, file string, objs []objectives.Objective, change tree.Change) (string, error) {
	if file == p.File && p.Fixers != nil {
		objs = p.Fixers
	}
	return p.Checker.Fix(ctx, file, objs, p.Under.Then(change))
}

// Blind implements agent.Project.
func (p *Project) Blind(ctx context.Context, o objectives.Objective, c objectives.Criterion, change tree.Change, broken string) (bool, error) {
	return p.Checker.Blind(ctx, o, c, p.Under.Then(change), broken)
}

// Files implements agent.Project.
func (p *Project) Files(ctx context.Context, rules scope.Rules) (scope.Files, error) {
	files, err := p.Checker.Files(ctx, rules)
	if err != nil || !p.Lean {
		return files, err
	}
	return leanFiles{files, &p.tried}, nil
}

// leanFiles lists no file until a candidate has been tried. Most first tries need no search.
type leanFiles struct {
	all   scope.Files
	tried *atomic.Bool
}

func (f leanFiles) Files() []string {
	if !f.tried.Load() {
		return nil
	}
	return f.all.Files()
}

// Near implements [scope.Neighbourhood].
func (f leanFiles) Near() []string {
	if all, ok := f.all.(scope.Neighbourhood); ok && f.tried.Load() {
		return all.Near()
	}
	return nil
}

func (f leanFiles) Read(file string) (string, bool) { return f.all.Read(file) }

func (f leanFiles) Admit(file string, becomes tree.File) scope.Answer {
	return f.all.Admit(file, becomes)
}
