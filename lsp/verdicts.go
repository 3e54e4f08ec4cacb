package lsp

import (
	"fmt"
	"slices"

	"goal-lsp/internal/evaluate"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// maxOtherFiles keeps a linter that fails all over the project from flooding the editor.
const maxOtherFiles = 20

// A verdict is a result, with the clean texts that its lines refer to.
type verdict struct {
	objectives.Result
	text string
	// elsewhere holds the other files in which it has findings.
	elsewhere map[*document]string
	// criterion is all that was asked. A verdict says nothing of another criterion that takes over its id.
	criterion string
	// live marks a verdict on the best text of a run that is still going.
	live bool
}

func definition(c objectives.Criterion) string { return fmt.Sprint(c) }

func definitions(objs []objectives.Objective) map[string]string {
	byID := map[string]string{}
	for _, o := range objs {
		for _, c := range o.Criteria {
			byID[c.ID] = definition(c)
		}
	}
	return byID
}

// verdicts makes verdicts of the results that the objectives gave on a text.
func (s *server) verdicts(d *document, clean string, objs []objectives.Objective, results []objectives.Result) []verdict {
	var all []verdict
	asked := definitions(objs)
	for _, r := range results {
		v := verdict{Result: r, text: clean, elsewhere: map[*document]string{}, criterion: asked[r.ID]}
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

// deliveredVerdicts are those on a candidate, with the checks that were run again on its merge in place of its own.
func (s *server) deliveredVerdicts(d *document, candidate string, objs []objectives.Objective, results []objectives.Result, delivery runner.Delivery) []verdict {
	all := s.verdicts(d, candidate, objs, results)
	for _, fresh := range s.verdicts(d, delivery.Text, objs, delivery.Checked) {
		if i := slices.IndexFunc(all, func(v verdict) bool { return v.ID == fresh.ID }); i >= 0 {
			fresh.Guard, fresh.Blind = all[i].Guard, fresh.Blind || all[i].Blind
			all[i] = fresh
		}
	}
	return all
}

// changeVerdicts hands change a copy of the document's verdicts, under the mutex, and keeps what it returns.
// It returns the other documents in which the old or the new have findings.
func (s *server) changeVerdicts(d *document, change func([]verdict) []verdict) (others []*document) {
	s.change(d, func(now *state) {
		old := now.verdicts
		if now.verdicts = change(slices.Clone(old)); now.closed {
			now.verdicts = nil
		}
		now.rulings++
		others = touchedBy(slices.Concat(old, now.verdicts))
	})
	return others
}

// setVerdicts replaces the document's verdicts, and returns every document whose diagnostics that may change.
func (s *server) setVerdicts(d *document, verdicts []verdict) []*document {
	return append(s.changeVerdicts(d, func([]verdict) []verdict { return verdicts }), d)
}

func touchedBy(verdicts []verdict) (others []*document) {
	for _, v := range verdicts {
		for other := range v.elsewhere {
			if !slices.Contains(others, other) {
				others = append(others, other)
			}
		}
	}
	return others
}

// current returns the verdict that stands for each criterion that has one. Patterns and schemas are decided on the spot,
// so they follow the typing. During a run the verdicts are those on its best text.
func (s *server) current(d *document, now state, status runner.Status) []verdict {
	if slices.ContainsFunc(now.verdicts, verdict.isLive) {
		return now.verdicts
	}
	var all []verdict
	clean := text.Clean(now.text)
	for _, o := range status.Objectives {
		for _, c := range o.Spec.Criteria {
			if !c.Kind.IsCommand() && !c.Kind.IsJudged() {
				all = append(all, verdict{Result: evaluate.Inspect(d.file, o.Spec, c, clean), text: clean})
			} else if i := slices.IndexFunc(now.verdicts, func(v verdict) bool { return v.ID == c.ID }); i >= 0 && now.verdicts[i].criterion == definition(c) {
				all = append(all, now.verdicts[i])
			}
		}
	}
	return all
}

func (v verdict) isLive() bool { return v.live }

// isStale reports whether the verdict was made for an earlier text. A run's best is another text, not an earlier one.
func (v verdict) isStale(clean string) bool { return !v.live && v.text != clean }

// reconcile drops the verdicts whose criterion has changed or gone. A document that then has none gets those of its
// last run, if that run saw this very text.
func (s *server) reconcile(d *document, now state, status runner.Status) {
	asked := definitions(specs(status))
	standing := slices.DeleteFunc(slices.Clone(now.verdicts), func(v verdict) bool { return !v.live && v.criterion != asked[v.ID] })
	if len(standing) == 0 && !status.Running() {
		results, _ := s.runner.Recall(d.file, now.text) // Without them the file only shows as not evaluated.
		standing = s.verdicts(d, text.Clean(now.text), specs(status), results)
	}
	s.outdate(s.changeVerdicts(d, func(latest []verdict) []verdict {
		if d.rulings != now.rulings {
			return latest // They are newer than the status.
		}
		return standing
	})...)
}
