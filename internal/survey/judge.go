package survey

import (
	"context"
	"slices"

	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// maxJudgeFaults is how many errors in a row show that the judge is down, and not just unable to take one file.
const maxJudgeFaults = 3

func isOpen(c cell) bool { return c.Verdict == "" }

// judge decides the cells that are left, with one call a file.
func (s *survey) judge(ctx context.Context) {
	var open []*target
	for _, t := range s.targets {
		if s.NoJudge {
			t.closeCells(objectives.Skipped, "not judged (--no-judge)")
		} else if slices.ContainsFunc(t.cells, isOpen) {
			open = append(open, t)
		}
	}
	each(ctx, s, Judging, s.Jobs, open, func(t *target) { s.judgeFile(ctx, t) })
}

func (t *target) closeCells(verdict objectives.Verdict, reason string) {
	for i := range t.cells {
		if c := &t.cells[i]; isOpen(*c) {
			c.set(verdict, reason)
			c.unrun = true
		}
	}
}

func (s *survey) judgeFile(ctx context.Context, t *target) {
	raw, err := workspace.ReadText(s.now, t.path)
	if buffer, isEdited := s.Edited[t.path]; isEdited {
		raw, err = buffer.Content, nil
	}
	clean := text.Clean(raw)
	switch {
	case err != nil:
		s.passOver(t, err, isOpen)
		return
	case s.isSecret(t.path, clean):
		t.withheld = true
		t.closeCells(objectives.Skipped, Withheld)
		return
	case s.judgeFaults.Load() >= maxJudgeFaults:
		t.closeCells(objectives.Unknown, "not judged, since the judge kept failing")
		return
	}
	now, answered := s.ask(ctx, t, clean, true)
	var was map[string]objectives.Result
	if answered && slices.ContainsFunc(t.cells, func(c cell) bool { return isOpen(c) && now[c.criterion.ID].Verdict == objectives.Unmet }) {
		was = s.judgeAtBase(ctx, t)
	}
	for i := range t.cells {
		c := &t.cells[i]
		if !isOpen(*c) {
			continue
		}
		c.Result = Result{Result: now[c.criterion.ID]}
		c.unrun = !answered && c.Verdict == objectives.Unknown
		if was != nil && s.origin(c.objective, t.path) != "" {
			c.Result, _ = s.sinceBase(*c.criterion, was[c.criterion.ID], c.Result.Result, t.path)
		}
	}
}

// judgeAtBase returns nil for a file that had no text there which a model may see.
func (s *survey) judgeAtBase(ctx context.Context, t *target) map[string]objectives.Result {
	if s.base == nil || s.base.origins[t.path] == "" {
		return nil
	}
	origin := s.base.origins[t.path]
	before, ok := s.base.text(origin)
	if !ok || text.Validate(before) != nil || s.isSecret(origin, before) {
		return nil
	}
	was, _ := s.ask(ctx, t, before, false)
	return was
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
	for _, c := range t.cells {
		byID[c.criterion.ID] = objectives.Result{Verdict: objectives.Unknown, Reason: "not judged"}
	}
	for _, r := range results {
		byID[r.ID] = r
	}
	return byID, err == nil
}
