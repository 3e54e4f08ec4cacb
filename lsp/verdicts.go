package lsp

import (
	"fmt"
	"slices"

	"goal-lsp/agent"
	"goal-lsp/internal/check"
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
	// snapshot identifies the project around the file as a command saw it, and moved means that it is no longer so.
	snapshot string
	moved    bool
	// spare marks a criterion whose objective is met without it. Purpose is what a pattern's objective says that it is for.
	spare   bool
	purpose string
	// wide marks a judge's verdict on a change to other files too, which holds only while they stay as they are.
	wide bool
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
func (s *server) verdicts(d *document, clean string, objs []objectives.Objective, seen runner.Evaluation) []verdict {
	var all []verdict
	asked := definitions(objs)
	for _, r := range seen.Results {
		v := verdict{Result: r, text: clean, snapshot: seen.Snapshot, elsewhere: map[*document]string{}, criterion: asked[r.ID]}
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

// takeDelivery makes a delivery's results the document's verdicts, and returns every document whose diagnostics that may change.
func (s *server) takeDelivery(d *document, delivery runner.Delivery) []*document {
	all := s.verdicts(d, delivery.Text, delivery.Objectives, delivery.Evaluation)
	for i, v := range all {
		if v.Kind.IsJudged() {
			all[i].text, all[i].wide = delivery.Judged, len(delivery.Others) > 0
		}
	}
	return append(s.setVerdicts(d, all), s.shareVerdicts(d, delivery.Text, delivery.Objectives, delivery.Evaluation)...)
}

// changeVerdicts hands change a copy of the document's verdicts, under the mutex, and keeps what it returns.
// It returns the other documents in which the old or the new have findings.
func (s *server) changeVerdicts(d *document, change func([]verdict) []verdict) (others []*document) {
	s.change(d, func(now *state) {
		old := now.verdicts
		if now.verdicts = change(slices.Clone(old)); now.closed {
			now.verdicts = nil
		}
		now.revision++
		others = touchedBy(slices.Concat(old, now.verdicts))
	})
	return others
}

// setVerdicts replaces the document's verdicts, and returns every document whose diagnostics that may change.
func (s *server) setVerdicts(d *document, verdicts []verdict) []*document {
	return append(s.changeVerdicts(d, func([]verdict) []verdict { return verdicts }), d)
}

// replaceVerdicts is setVerdicts for some criteria, and keeps the verdicts on the others.
func (s *server) replaceVerdicts(d *document, fresh []verdict) []*document {
	return append(s.changeVerdicts(d, func(old []verdict) []verdict {
		return append(slices.DeleteFunc(old, func(was verdict) bool {
			return slices.ContainsFunc(fresh, func(v verdict) bool { return v.ID == was.ID })
		}), fresh...)
	}), d)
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
	clean, engine := text.Clean(now.text), s.runner.Engine(d.file.Root)
	for _, o := range status.Objectives {
		first := len(all)
		for _, c := range o.Spec.Criteria {
			if check.Inspects(c.Kind) {
				q := check.Question{Objective: &o.Spec, Criterion: &c, File: d.file.Path, Text: clean}
				all = append(all, verdict{Result: engine.Inspect(q), text: clean, purpose: purposeOf(o.Spec)})
			} else if i := slices.IndexFunc(now.verdicts, func(v verdict) bool { return v.ID == c.ID }); i >= 0 && now.verdicts[i].criterion == definition(c) {
				all = append(all, now.verdicts[i])
			}
		}
		if own := all[first:]; o.Spec.MetByAny && agent.Met(o.Spec, resultsOf(own)) {
			for i := range own {
				own[i].spare = own[i].Verdict != objectives.Met
			}
		}
	}
	return all
}

// purposeOf leaves out a personal objective's description, which may be a preset's instructions to the model.
func purposeOf(o objectives.Objective) string {
	if o.Name == objectives.Personal {
		return ""
	}
	return text.OneLine(o.Description, 200)
}

func resultsOf(verdicts []verdict) (all []objectives.Result) {
	for _, v := range verdicts {
		all = append(all, v.Result)
	}
	return all
}

func (v verdict) isLive() bool { return v.live }

// isStale reports whether the verdict was made for an earlier text or project. A run's best is another text, not an earlier one.
func (v verdict) isStale(clean string) bool { return !v.live && (v.text != clean || v.moved) }

// stillAsked returns the verdicts less those whose criterion has changed or gone.
func stillAsked(verdicts []verdict, status runner.Status) []verdict {
	asked := definitions(specs(status))
	return slices.DeleteFunc(slices.Clone(verdicts), func(v verdict) bool { return !v.live && v.criterion != asked[v.ID] })
}

// reconcile drops the verdicts whose criterion has changed or gone. A document that then has none on its text gets those of its
// last run, if that run saw this very text. A check of the whole project gives it those that it still lacks.
func (s *server) reconcile(d *document, now state, status runner.Status) {
	kept := stillAsked(now.verdicts, status)
	clean := text.Clean(now.text)
	if !slices.ContainsFunc(kept, func(v verdict) bool { return v.live || v.text == clean }) && !status.Running() {
		recalled, _ := s.runner.Recall(d.file, now.text) // Without them the file only shows as not evaluated.
		if len(recalled.Results) > 0 {
			kept = s.verdicts(d, clean, specs(status), recalled)
		}
	}
	for _, v := range s.checkedVerdicts(d, specs(status)) {
		if !slices.ContainsFunc(kept, func(own verdict) bool { return own.live || own.ID == v.ID }) {
			kept = append(kept, v)
		}
	}
	s.outdate(s.changeVerdicts(d, func(latest []verdict) []verdict {
		if d.revision != now.revision {
			return latest // They are newer than the status.
		}
		return kept
	})...)
}
