package survey

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"

	"goal-lsp/internal/evaluate"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// An inspector decides a pattern or a schema for a file's clean text.
type inspector = func(name, clean string) objectives.Result

// inspect reads each target, and decides what needs neither a command nor a model.
func (s *survey) inspect(ctx context.Context) {
	inspectors := map[*objectives.Criterion]inspector{}
	for _, t := range s.targets {
		for _, c := range t.cells {
			switch kind := c.criterion.Kind; {
			case inspectors[c.criterion] != nil:
			case kind == objectives.Schema:
				inspectors[c.criterion] = evaluate.Validator(s.goals, *c.objective, *c.criterion)
			case kind == objectives.Match, kind == objectives.Forbid:
				inspectors[c.criterion] = func(_, clean string) objectives.Result { return c.criterion.Search(clean) }
			}
		}
	}
	each(ctx, s, Reading, s.Jobs, s.targets, func(t *target) {
		clean, ok := s.read(t)
		for i := range t.cells {
			if c := &t.cells[i]; ok && inspectors[c.criterion] != nil {
				c.Result = s.inspectOne(t.path, clean, *c.criterion, inspectors[c.criterion])
			}
		}
	})
}

func (s *survey) inspectOne(file, clean string, c objectives.Criterion, inspect inspector) Result {
	r := Result{Result: inspect(file, clean)}
	if r.Verdict == objectives.Unknown {
		s.fault(fmt.Errorf("%s: %s", c.ID, r.Reason))
		r.unrun = true
	}
	if r.Verdict != objectives.Unmet {
		return r
	}
	if before, ok := s.base.before(file); ok {
		r = s.base.compare(c, inspect(s.base.origins[file], before), r.Result, file)
	}
	// A finding quotes the file, and CI logs are often public.
	if c.Kind != objectives.Match && s.isSecret(file, clean) {
		r.Reason, r.Output = "not met; the file looks like it holds a secret, so it is not quoted", ""
		for i := range r.Findings {
			r.Findings[i].Message = r.Reason
		}
	}
	return r
}

func (s *survey) isSecret(file, clean string) bool {
	return workspace.IsSecret(file, clean) || evaluate.HoldsKey(clean, s.Secrets)
}

// read returns the target's clean text, or else settles its open cells: skipped if it is not a text, unknown if it cannot be read.
func (s *survey) read(t *target) (clean string, ok bool) {
	raw, err := workspace.File{Root: s.Root, Path: t.path}.Read()
	if err == nil {
		return text.Clean(raw), true
	}
	verdict, reason := objectives.Unknown, strings.TrimPrefix(err.Error(), t.path+": ")
	if errors.As(err, new(syscall.Errno)) {
		s.fault(err)
	} else {
		verdict, t.skipped = objectives.Skipped, reason
	}
	for i := range t.cells {
		if c := &t.cells[i]; c.Verdict == "" {
			c.set(verdict, reason)
		}
	}
	return "", false
}
