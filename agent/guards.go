package agent

import (
	"context"
	"slices"

	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/verdict"
	"goal-lsp/objectives"
)

// A guardedFile is another file than the run's that some candidate has touched. Its own objectives guard it.
type guardedFile struct {
	objectives []objectives.Objective
	// start holds their checks on the user's project. It is nil until a candidate gets as far as being checked.
	start []objectives.Result
}

// guarded looks up a file's objectives, once for each brief. If they cannot be used, no change to the file can be trusted.
func (l *loop) guarded(file string) (*guardedFile, error) {
	if l.guardedFiles[file] == nil {
		objs, err := l.project.Guards(file)
		if err != nil {
			return nil, ending{Blocked, text.OneLine("the change touches "+file+", and "+err.Error(), 600)}
		}
		l.guardedFiles[file] = &guardedFile{objectives: objs}
	}
	return l.guardedFiles[file], nil
}

// fix runs over each file of a change the fixers of its own objectives.
func (l *loop) fix(ctx context.Context, change tree.Change) (tree.Change, error) {
	fixed := change.Then(nil)
	for _, file := range change.Files() {
		objs := l.brief.Objectives()
		if file != l.brief.File {
			g, err := l.guarded(file)
			if err != nil {
				return nil, err
			}
			if objs = g.objectives; l.noFile {
				objs = slices.Concat(objs, slices.DeleteFunc(slices.Clone(l.brief.Pursued), func(o objectives.Objective) bool { return o.Path != "" }))
			}
		}
		if change[file].Deleted {
			continue
		}
		content, err := l.project.Fix(ctx, file, objs, fixed)
		if err != nil {
			return nil, err
		}
		if fixed[file] = (tree.File{Content: content}); file != l.brief.File && fixed[file] == l.with(nil).file(file) {
			delete(fixed, file)
		}
	}
	return fixed, nil
}

// guardOthers compares the attempt with the user's project by the objectives of each other file that it touches.
// It returns what got worse, and flags what cannot be told. The judge is asked only if no check objects.
func (l *loop) guardOthers(ctx context.Context, a *attempt) (lost shifts, err error) {
	guards, err := verdict.Guards(l.otherEdits(l.start, a.change), func(file string) ([]objectives.Objective, error) {
		g, err := l.guarded(file)
		if err != nil {
			return nil, err
		}
		return g.objectives, nil
	})
	if err != nil {
		return nil, err
	}
	for _, compare := range []func(context.Context, *attempt, verdict.Guard) (shifts, error){l.checkGuards, l.judgeGuards} {
		for _, g := range guards {
			found, err := compare(ctx, a, g)
			if err != nil {
				return nil, err
			}
			for _, s := range found {
				if s.ID += " on " + g.Later; s.Answer == verdict.Worse {
					lost = append(lost, s)
				} else if s.Answer.IsUnclear() {
					a.Flags = append(a.Flags, shifts{s}.String()+".")
				}
			}
		}
		if len(lost) > 0 {
			break
		}
	}
	return lost, nil
}

func (l *loop) briefOf(g verdict.Guard) Brief {
	return Brief{File: g.Later, Guards: g.Objectives, Notes: l.brief.Notes}
}

func (l *loop) checkGuards(ctx context.Context, a *attempt, g verdict.Guard) (found shifts, err error) {
	known, criteria := l.guardedFiles[g.File], l.briefOf(g).where(func(c criterion) bool { return !isJudged(c) })
	if len(criteria) == 0 {
		return nil, nil
	}
	if known.start == nil {
		if known.start, err = l.project.Check(ctx, g.File, known.objectives, l.start, nil); err != nil {
			return nil, err
		}
	}
	results, doubts, err := g.Check(a.change, l.newTests(a.change), func(change tree.Change) ([]objectives.Result, error) {
		return l.project.Check(ctx, g.Later, g.Objectives, change, known.start)
	})
	if err != nil {
		return nil, err
	}
	between := l.between(l.start, a.change)
	change := func(c criterion) verdict.Change { return between(c).For(g.Later) }
	for _, c := range criteria {
		doubts = append(doubts, verdict.Doubts(c.Criterion, find(known.start, c.ID), find(results, c.ID), change(c))...)
	}
	for _, doubt := range doubts {
		if !slices.Contains(a.Flags, doubt) {
			a.Flags = append(a.Flags, doubt)
		}
	}
	return weigh(criteria, known.start, results, change), nil
}

// judgeGuards returns the judged criteria that the file met, and that both of the judge's opinions find lost.
// A new file has to meet them.
func (l *loop) judgeGuards(ctx context.Context, a *attempt, g verdict.Guard) (shifts, error) {
	brief := l.briefOf(g)
	criteria, users, now := brief.where(isJudge), l.with(nil).file(g.File).Content, a.change[g.Later].Content
	if len(criteria) == 0 || blank(now) {
		return nil, nil
	}
	l.stage("judging")
	before := each(criteria, objectives.Met, "")
	if !blank(users) {
		var err error
		if before, err = l.judge.verdicts(ctx, firstOpinion, criteria, subject{brief: brief, start: users, text: users}); err != nil {
			return nil, err
		}
	}
	return l.lostByBothOpinions(ctx, criteria, before, subject{brief: brief, start: users, text: now})
}
