package survey

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"syscall"
	"unicode/utf8"

	"goal-lsp/internal/check"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

func isInspected(c cell) bool { return check.Inspects(c.criterion.Kind) }

// inspect reads each target, and decides what needs neither a command nor a model.
func (s *survey) inspect(ctx context.Context) {
	each(ctx, s, Reading, s.Jobs, s.targets, func(t *target) {
		if !slices.ContainsFunc(t.cells, isInspected) {
			return
		}
		clean, err := workspace.Searchable(s.now, t.path)
		if buffer, isEdited := s.Edited[t.path]; isEdited {
			clean, err = text.Clean(buffer.Content), nil
		}
		if err != nil {
			s.passOver(t, err, isInspected)
			return
		}
		for i := range t.cells {
			if c := &t.cells[i]; isInspected(*c) {
				q := c.question(t.path)
				q.Text = clean
				c.Result = s.inspectOne(q)
			}
		}
	})
}

func (s *survey) inspectOne(q check.Question) Result {
	c, r := *q.Criterion, Result{Result: s.Engine.Inspect(q)}
	if r.Verdict == objectives.Unknown && utf8.ValidString(q.Text) {
		s.fault(fmt.Errorf("%s: %s", c.ID, r.Reason))
		r.unrun = true
	}
	if r.Verdict != objectives.Unmet {
		return r
	}
	if origin := s.origin(q.Objective, q.File); origin != "" {
		if before, ok := s.base.text(origin); ok {
			was := s.Engine.Inspect(check.Question{Objective: q.Objective, Criterion: q.Criterion, File: origin, Text: before})
			r, _ = s.sinceBase(c, was, r.Result, q.File)
			r.Result = check.Divide(r.Result)(q.File)
		}
	}
	// A finding quotes the file, and CI logs are often public.
	if c.Kind != objectives.Match && s.isSecret(q.File, q.Text) {
		r.Reason, r.Output = "not met; the file looks like it holds a secret, so it is not quoted", ""
		for i := range r.Findings {
			r.Findings[i].Message = r.Reason
		}
	}
	return r
}

func (s *survey) isSecret(file, clean string) bool {
	return workspace.IsSecret(file, clean) || check.HoldsKey(clean, s.Engine.Secrets)
}

// passOver marks the cells that need a text which the target does not have: unknown if it cannot be read, and otherwise skipped.
func (s *survey) passOver(t *target, why error, needsText func(cell) bool) {
	verdict := objectives.Unknown
	if errors.As(why, new(syscall.Errno)) {
		s.fault(fmt.Errorf("%s: %w", t.path, why))
	} else {
		verdict, t.skipped = objectives.Skipped, why.Error()
	}
	for i := range t.cells {
		if c := &t.cells[i]; isOpen(*c) && needsText(*c) {
			c.set(verdict, why.Error())
		}
	}
}
