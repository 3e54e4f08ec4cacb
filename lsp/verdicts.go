package lsp

import (
	"slices"

	"goal-lsp/internal/evaluate"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// A verdict is a result, with the clean texts that its lines refer to.
type verdict struct {
	objectives.Result
	text string
	// elsewhere holds the other files in which it has findings.
	elsewhere map[*document]string
}

func (s *server) verdicts(d *document, clean string, results []objectives.Result) []verdict {
	var all []verdict
	for _, r := range results {
		v := verdict{r, clean, map[*document]string{}}
		for _, f := range r.Findings {
			if f.File == "" || f.Line == 0 || len(v.elsewhere) == maxOtherFiles {
				continue
			}
			other := s.documentOf(workspace.File{Root: d.file.Root, Path: f.File})
			if _, known := v.elsewhere[other]; !known {
				now, _ := s.read(other)
				v.elsewhere[other] = text.Clean(now.text)
			}
		}
		all = append(all, v)
	}
	return all
}

// maxOtherFiles keeps a linter that fails all over the project from flooding the editor.
const maxOtherFiles = 20

// setVerdicts replaces the document's verdicts, and returns every document whose diagnostics that may change.
func (s *server) setVerdicts(d *document, verdicts []verdict) []*document {
	affected := []*document{d}
	s.change(d, func(now *state) {
		for _, v := range slices.Concat(now.verdicts, verdicts) {
			for other := range v.elsewhere {
				if !slices.Contains(affected, other) {
					affected = append(affected, other)
				}
			}
		}
		now.verdicts = verdicts
	})
	return affected
}

// current returns the verdict that stands for each criterion that has one. Patterns and schemas are decided on the spot,
// so they follow the typing. During a run the verdicts are those on its best text.
func (s *server) current(d *document, now state, status runner.Status) []verdict {
	if now.job(running) != nil && len(now.verdicts) > 0 {
		return now.verdicts
	}
	var all []verdict
	clean := text.Clean(now.text)
	for _, o := range status.Objectives {
		for _, c := range o.Spec.Criteria {
			if !c.Kind.IsCommand() && !c.Kind.IsJudged() {
				all = append(all, verdict{Result: evaluate.Inspect(d.file, o.Spec, c, clean), text: clean})
			} else if i := slices.IndexFunc(now.verdicts, func(v verdict) bool { return v.ID == c.ID && v.Kind == c.Kind }); i >= 0 {
				all = append(all, now.verdicts[i])
			}
		}
	}
	return all
}

// isStale reports whether the verdict was made for an earlier text. A run's best is another text, not an earlier one.
func (now state) isStale(v verdict, clean string) bool {
	return now.job(running) == nil && v.text != clean
}

// recall gives a document that has no verdicts those of its last run, if that run saw this very text.
func (s *server) recall(d *document, now state) []*document {
	if len(now.verdicts) > 0 || len(now.jobs) > 0 {
		return nil
	}
	results, _ := s.runner.Recall(d.file, now.text) // Without them the file only shows as not evaluated.
	if len(results) == 0 {
		return nil
	}
	return s.setVerdicts(d, s.verdicts(d, text.Clean(now.text), results))
}
