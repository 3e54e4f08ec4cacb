package report

import (
	"slices"
	"strings"
	"testing"

	"goal-lsp/agent"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

func written(t *testing.T, format string, story runner.Story) string {
	t.Helper()
	var out strings.Builder
	if err := WriteStory(&out, format, story); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTextInAStoryStaysText(t *testing.T) {
	const said = "\"><script>x</script> ![i](http://localhost/i) | @all \x1b[2J\u202e\n```\n# head"
	results := []objectives.Result{{ID: said, Kind: objectives.Measure, Verdict: objectives.Unmet, Reason: said, Value: new(1.0),
		Findings: []objectives.Finding{{Line: 1, File: said, Message: said}}}}
	diff := text.Unified("a", "", said+"\n")
	story := runner.Story{
		Report: agent.Report{
			File: said, Outcome: agent.Failed, Reason: said, Basis: said, Warnings: []string{said}, Start: results, Criteria: results,
			Iterations: []agent.Iteration{{N: 1, Decision: agent.Kept, Reason: said, Review: said, Flags: []string{said}, Criteria: results}},
		},
		Objectives: []objectives.Objective{{Criteria: []objectives.Criterion{{ID: said, Text: said}}}},
		Diffs:      map[int]string{1: diff}, Result: diff,
	}
	for format := range StoryExtensions {
		if out := written(t, format, story); strings.ContainsAny(out, "\x1b\u202e") {
			t.Errorf("%s has a control character:\n%q", format, out)
		}
	}
	if page := written(t, "html", story); strings.Contains(page, "<script") || !strings.Contains(page, "&lt;script&gt;x") {
		t.Errorf("the page does not escape:\n%s", page)
	}
	for i, part := range strings.Split(written(t, "markdown", story), "````") {
		for _, live := range []string{"<script>", "![i](", "http://", " @all", "\n# head", "```"} {
			if outsideFence := i%2 == 0; outsideFence && strings.Contains(part, live) {
				t.Errorf("Markdown has %q outside a fence:\n%s", live, part)
			}
		}
	}
}

func TestCautions(t *testing.T) {
	kept, discarded := agent.Iteration{N: 1, Decision: agent.Kept}, agent.Iteration{N: 2, Decision: agent.Discarded}
	judged, command := objectives.Result{Kind: objectives.Judge}, objectives.Result{Kind: objectives.Run}
	for _, c := range []struct {
		name       string
		iterations []agent.Iteration
		criteria   []objectives.Result
		want       string
	}{
		{"no candidate", nil, []objectives.Result{judged}, ""},
		{"some of each", []agent.Iteration{kept, discarded}, []objectives.Result{judged}, ""},
		{"all discarded", []agent.Iteration{{N: 1, Decision: agent.Kept, Fixer: true}, discarded}, nil, "was discarded"},
		{"all kept by a judge", []agent.Iteration{kept}, []objectives.Result{judged}, "judge's word alone"},
		{"all kept beside a blind command", []agent.Iteration{kept}, []objectives.Result{judged, {Kind: objectives.Run, Blind: true}}, "judge's word alone"},
		{"all kept beside a command", []agent.Iteration{kept}, []objectives.Result{judged, command}, ""},
	} {
		got := strings.Join(cautions(agent.Report{Iterations: c.iterations, Criteria: c.criteria}), "\n")
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestPlotOfAMeasure(t *testing.T) {
	measured := func(value float64) []objectives.Result { return []objectives.Result{{ID: "p/fast", Value: &value}} }
	all := plots(runner.Story{Report: agent.Report{Start: measured(100), Iterations: []agent.Iteration{
		{N: 1, Decision: agent.Discarded, Criteria: measured(200)},
		{N: 2, Decision: agent.Discarded},
		{N: 3, Decision: agent.Kept, Criteria: measured(0)},
	}}})
	want := []point{
		{N: 0, X: 114, Y: 69, Fate: "start", Says: "100"},
		{N: 1, X: 201, Y: plotTop, Fate: "discarded", Says: "200"},
		{N: 2, X: 289, Fate: "discarded", Says: "no value", Unchecked: true},
		{N: 3, X: 376, Y: plotBottom, Fate: "kept", Says: "0"},
	}
	if len(all) != 2 || !slices.Equal(all[1].Points, want) || all[1].Best != "M114 69H376V124H420" {
		t.Errorf("got %+v", all)
	}
}
