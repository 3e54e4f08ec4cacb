package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/fatih/color"

	"goal-lsp/agent"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/words"
	"goal-lsp/objectives"
)

// Story prints a run from its start to its outcome, with every candidate's diff.
func (s *Screen) Story(story runner.Story) {
	if story.Batch != nil {
		s.batchStory(batchPage{story})
		return
	}
	w := wording(story.Objectives)
	s.hang(s.paint(fmt.Sprintf("run %d", story.Run), color.Bold)+"  ", dotted(visible(words.Subject(story.Report)), when(story.Report)))
	for _, it := range steps(story.Report) {
		s.write("\n")
		s.iteration("", it, w)
		for _, result := range it.Criteria {
			s.result(story.File, result, w)
		}
		if it.Review != "" {
			s.hang("  "+s.faint("review: "), prose(it.Review))
		}
		s.warnings("  ", w.sentences(it.Flags)...)
		s.patch(shownPatch(story.Report, story.Diffs[it.N]), "    ")
	}
	story.Warnings = cautions(story.Report)
	s.Summary(story.Report, story.Objectives)
	if story.Outcome == agent.Failed {
		s.hang("  ", w.sentence(story.Reason))
	}
}

// steps lists a run's iterations with its start as the first.
func steps(r agent.Report) []agent.Iteration {
	return slices.Concat([]agent.Iteration{{Decision: agent.Kept, Criteria: r.Start}}, r.Iterations)
}

// cautions are the run's own warnings, after those about a ratchet that told no candidate from another.
func cautions(r agent.Report) []string {
	candidates := slices.DeleteFunc(slices.Clone(r.Iterations), func(it agent.Iteration) bool { return !it.Generated() })
	all := func(decision agent.Decision) bool {
		return len(candidates) > 0 && !slices.ContainsFunc(candidates, func(it agent.Iteration) bool { return it.Decision != decision })
	}
	checked := slices.ContainsFunc(r.Criteria, func(c objectives.Result) bool { return !c.Kind.IsJudged() && !c.Blind && !c.Guard })
	switch {
	case all(agent.Discarded):
		return slices.Insert(slices.Clone(r.Warnings), 0, "Every attempt was discarded. The objective may be out of this model's reach, or a check may be one that no edit of this file can pass.")
	case all(agent.Kept) && !checked:
		return slices.Insert(slices.Clone(r.Warnings), 0, "Every attempt was kept on a judge's word alone. Read the change, or add a command that can fail.")
	}
	return r.Warnings
}

// A row follows one criterion through a run.
type row struct {
	ID    string
	Guard bool
	// Results has one for each step; that of a candidate which was never checked is empty.
	Results []objectives.Result
}

// rows lists every criterion that the run decided, including any that was added or removed on the way.
func rows(story runner.Story) []row {
	var all []row
	iterations := steps(story.Report)
	for n, it := range iterations {
		results := it.Criteria
		if n == story.Best && len(story.Criteria) > 0 {
			results = story.Criteria // Only these know which commands are blind.
		}
		for _, result := range results {
			at := slices.IndexFunc(all, func(r row) bool { return r.ID == result.ID })
			if at < 0 {
				at = len(all)
				all = append(all, row{ID: result.ID, Guard: result.Guard, Results: make([]objectives.Result, len(iterations))})
			}
			all[at].Results[n] = result
		}
	}
	return all
}

// mark is a verdict in one character.
func mark(r objectives.Result) string {
	switch {
	case !words.WasChecked(r):
		return "–"
	case r.Verdict == objectives.Met && !r.Blind:
		return "✓"
	case r.Verdict == objectives.Unmet:
		return "✗"
	}
	return "?"
}

// figure is a result's measure or score, if it has one.
func figure(r objectives.Result) string {
	switch {
	case r.Value != nil:
		return number(*r.Value)
	case r.Score > 0:
		return fmt.Sprintf("%d/5", r.Score)
	}
	return ""
}

func number(value float64) string {
	if value >= 1000 && value < 1e9 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 4, 64)
}

// fate says what became of a step.
func fate(it agent.Iteration) string {
	if it.N == 0 {
		return "start"
	}
	return string(it.Decision)
}
