package lsp

import (
	"cmp"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"goal-lsp/internal/check"
	"goal-lsp/internal/plant"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/internal/words"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// strengthCode is the code of a survivor that no criterion asked for.
const strengthCode = "strength"

// advice is the faults that were planted in a delivered text, and that its tests did not catch.
type advice struct {
	text      string
	survivors []objectives.Finding
	// command is one that passed with them. It may be empty.
	command string
}

// adviseOn plants faults in a change that has landed, in the background, and marks the survivors.
func (s *server) adviseOn(d *document, c runner.Candidate, objs []objectives.Objective) {
	diffs := c.Diffs()
	if slices.ContainsFunc(diffs, func(diff runner.FileDiff) bool { return workspace.File{Path: diff.File}.IsTest() }) {
		s.dropAdvice(d.file.Root)
	}
	if !s.runner.Settings.Strength || !c.HasStrength() {
		return
	}
	s.stopJobs(d, planting)
	_ = s.spawn(d, planting, func(j *job) { // A server that is shutting down owes no advice.
		j.report("planting faults")
		strength, err := s.runner.Strength(j.ctx, c, false)
		j.forget()
		if err != nil {
			slog.Debug("no faults were planted", "cause", err)
			j.end("stopped")
			return
		}
		marked := []*document{d}
		for _, diff := range diffs {
			own := slices.DeleteFunc(slices.Clone(strength.Survivors), func(f objectives.Finding) bool { return f.File != diff.File })
			other := s.documentOf(workspace.File{Root: d.file.Root, Path: diff.File})
			s.change(other, func(now *state) { now.advice = advice{diff.After.Content, own, reusableCommand(objs, objectives.Run)} })
			marked = append(marked, other)
		}
		s.publishNow(marked...)
		j.end(words.Strength(strength))
		s.announce("goal/strength", d, fields{"run": c.Run, "strength": strength, "message": words.Strength(strength)})
	})
}

// dropAdvice forgets the survivors under a root, which changed tests may now catch.
func (s *server) dropAdvice(root string) {
	for _, d := range s.allDocuments() {
		if d.file.Root == root && len(s.snapshot(d).advice.survivors) > 0 {
			s.change(d, func(now *state) { now.advice = advice{} })
			s.outdate(d)
		}
	}
}

// addAdvice marks the survivors whose lines are still as they were delivered.
func (s *sheet) addAdvice(a advice) {
	if len(a.survivors) == 0 {
		return
	}
	delivered, lineNow := text.Lines(a.text), text.LineMap(a.text, s.clean)
	for _, f := range a.survivors {
		if line := lineNow(f.Line); line <= len(s.lines) && strings.TrimSpace(s.lines[line-1]) == strings.TrimSpace(delivered[f.Line-1]) {
			s.add(line, protocol.DiagnosticSeverityInformation, strengthCode, f.Message)
		}
	}
}

// reusableCommand returns the first command of that kind which means the same in a personal objective of any file, or "".
func reusableCommand(objs []objectives.Objective, kind objectives.Kind) string {
	for _, q := range check.Questions(objs, "") {
		if c := q.Criterion; c.Kind == kind && !c.Hidden && q.Objective.Dir() == "." && !strings.Contains(c.Text, "GOAL_") {
			return c.Text
		}
	}
	return ""
}

// addFromSurvivor offers to write a test for the planted faults on a line. It goes in the file's paired test or, with none, wherever tests go.
func (m *menu) addFromSurvivor() {
	i := slices.IndexFunc(m.params.Context.Diagnostics, func(diagnostic protocol.Diagnostic) bool {
		from, _ := diagnostic.Source.Get()
		return from == source && strings.HasPrefix(fmt.Sprint(diagnostic.Message), plant.StillPass)
	})
	if i < 0 {
		return
	}
	file, argument := m.document.file, fields{"run": true, "description": "Add a test. Keep the existing ones, and leave " + m.document.file.Path + " as it is."}
	known := cmp.Or(reusableCommand(specs(m.status), objectives.Catches), m.now.advice.command)
	if test, paired := file.Paired(); paired {
		argument["uri"], known = test.Abs(), cmp.Or(known, test.TestCommand())
	} else {
		argument["edit"], argument["allow"], known = "**", "tests", cmp.Or(known, testCommand(m.document))
	}
	if known == "" {
		return
	}
	place := fmt.Sprintf("%s:%d", file.Path, m.params.Context.Diagnostics[i].Range.Start.Line+1)
	argument["criteria"] = []fields{{"id": "strong", "run": known, "catches": "100%", "in": place}}
	m.fix("Write a test that catches this"+withCommand(known), "goal.set", argument)
}
