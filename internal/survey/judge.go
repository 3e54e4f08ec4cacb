package survey

import (
	"context"
	"slices"

	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// maxJudgeFaults is how many errors in a row show that the judge is down, and not just unable to take one file.
const maxJudgeFaults = 3

func isOpen(c cell) bool { return c.Verdict == "" }

// judge settles the cells that are left, with one call a file.
func (s *survey) judge(ctx context.Context) {
	var open []*target
	for _, t := range s.targets {
		if s.NoJudge {
			t.settle(objectives.Skipped, "not judged (--no-judge)")
		} else if slices.ContainsFunc(t.cells, isOpen) {
			open = append(open, t)
		}
	}
	each(ctx, s, Judging, s.Jobs, open, func(t *target) { s.judgeFile(ctx, t) })
}

func (t *target) settle(verdict objectives.Verdict, reason string) {
	for i := range t.cells {
		if c := &t.cells[i]; isOpen(*c) {
			c.set(verdict, reason)
			c.unrun = true
		}
	}
}

func (s *survey) judgeFile(ctx context.Context, t *target) {
	clean, ok := s.read(t)
	switch {
	case !ok:
		return
	case s.isSecret(t.path, clean):
		t.withheld = true
		t.settle(objectives.Skipped, Withheld)
		return
	case s.judgeFaults.Load() >= maxJudgeFaults:
		t.settle(objectives.Unknown, "not judged, since the judge kept failing")
		return
	}
	now, answered := s.ask(ctx, t, clean, true)
	var was map[string]objectives.Result
	if answered && slices.ContainsFunc(t.cells, func(c cell) bool { return isOpen(c) && now[c.criterion.ID].Verdict == objectives.Unmet }) {
		if before, ok := s.base.before(t.path); ok && !s.isSecret(s.base.origins[t.path], before) {
			was, _ = s.ask(ctx, t, before, false)
		}
	}
	for i := range t.cells {
		c := &t.cells[i]
		if !isOpen(*c) {
			continue
		}
		c.Result = Result{Result: now[c.criterion.ID]}
		c.unrun = !answered && c.Verdict == objectives.Unknown
		if was != nil {
			c.Result = s.base.compare(*c.criterion, was[c.criterion.ID], c.Result.Result, t.path)
		}
	}
}

// ask judges a text under the target's present name, so that a file that only moved keeps its verdicts.
// The checks' evidence is shown only beside the text that it is about.
func (s *survey) ask(ctx context.Context, t *target, clean string, withEvidence bool) (byID map[string]objectives.Result, answered bool) {
	var checked []objectives.Result
	for _, c := range t.cells {
		if r := c.Result.Result; !isOpen(c) {
			if r.ID = c.criterion.ID; !withEvidence {
				r = objectives.Result{ID: r.ID, Verdict: objectives.Skipped}
			}
			checked = append(checked, r)
		}
	}
	results, err := s.Judge(ctx, workspace.File{Root: s.Root, Path: t.path}, clean, t.objs, checked)
	if err != nil {
		s.fault(err)
		s.judgeFaults.Add(1)
	} else {
		s.judgeFaults.Store(0)
	}
	byID = map[string]objectives.Result{}
	for _, r := range results {
		byID[r.ID] = r
	}
	return byID, err == nil
}
