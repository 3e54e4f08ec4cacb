package agent

import (
	"fmt"
	"slices"
	"strings"

	"goal-lsp/internal/generate"
	"goal-lsp/internal/locate"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

const (
	outputBytes = 2000
	diffBytes   = 8000
	// A selection in a long file is shown with the file's head and these many lines on each side.
	headLines, marginLines = 30, 40
)

// A subject is one text with all that a model may be told about it.
type subject struct {
	brief   Brief
	context []Source
	// start is the text that the selection's lines and the diff refer to.
	start, text string
	// others are the other files that differ from the start.
	others []tree.Edit
	// noFile means that the run has no file of its own, and wide that it may change others.
	noFile, wide bool
	results      []objectives.Result
	regressed    shifts
	review       string
	flags        []string
}

// A page is what the prompt templates see.
type page struct {
	File          string
	Descriptions  []string
	Goals, Guards []criterion
	Guidance      []string
	Notes         []string
	Context       []Source
	// NoFile means that the run has no file of its own, and Wide that it may change others.
	NoFile, Wide bool
	// Changed shows the judge each other file that differs from the start: whole or, if it is large, as a patch.
	Changed []Source

	Text, Diff string
	Empty      bool
	Selection  *selection
	Passing    []string
	Failing    []failure
	Review     string
	Flags      []string

	// The generator's and the reviewer's. Excerpted means that Text is only a part of the file.
	Views          []view
	Named, Deleted []string
	Excerpted      bool

	// The generator's.
	Hints      []string
	Dropped    []string
	Lost       *page
	Approaches []string
	EditFormat string
	InPlace    bool
	// Function names the one to be written afresh.
	Function string

	// The judge's.
	Asked         []criterion
	Graded, Again bool
	A, B          string
	// AToB is how the other files of the two versions differ.
	AToB string
}

// A view is a part of the project that bears on the failures.
type view struct {
	locate.View
	Editable bool
}

// Label names the view above its text.
func (v view) Label() string { return generate.Label(v.View) }

// FailsCheck reports whether more than a model's opinion is against the text.
func (p page) FailsCheck() bool {
	return slices.ContainsFunc(p.Failing, func(f failure) bool { return !f.Judged })
}

// A selection gives its first and last lines as well as their numbers, which models cannot count.
type selection struct {
	objectives.Lines
	First, Last string
}

// A failure is why one criterion is not met.
type failure struct {
	ID, Reason, Output string
	Judged             bool
}

func (e subject) page() page {
	p := page{
		File: e.brief.File, Notes: e.brief.Notes, Context: e.context,
		Text: e.excerpt(e.text), Empty: blank(e.text) && !e.noFile, NoFile: e.noFile, Wide: e.wide,
		Selection: e.selection(), Review: e.review, Flags: e.flags,
	}
	if !blank(e.start) {
		p.Diff = text.Unified(e.brief.File, e.start, e.text)
	}
	for _, edit := range e.others {
		p.Diff += edit.Patch()
		p.Context = slices.DeleteFunc(slices.Clone(p.Context), func(s Source) bool { return s.Path == edit.File })
		switch {
		case edit.After.Deleted:
			p.Deleted = append(p.Deleted, edit.File)
		case len(edit.After.Content) > wholeFileBytes:
			p.Changed = append(p.Changed, Source{edit.File + ".diff", edit.Patch()})
		default:
			p.Changed = append(p.Changed, Source{edit.File, edit.After.Content})
		}
	}
	p.Diff = text.Clip(p.Diff, diffBytes)
	for _, o := range e.brief.Objectives() {
		p.Descriptions, p.Guidance = append(p.Descriptions, o.Description), append(p.Guidance, o.Guidance)
	}
	p.Descriptions, p.Guidance = slices.DeleteFunc(p.Descriptions, blank), slices.DeleteFunc(p.Guidance, blank)
	for _, c := range e.brief.criteria() {
		if c.guard {
			p.Guards = append(p.Guards, c)
		} else {
			p.Goals = append(p.Goals, c)
		}
		switch r := find(e.results, c.ID); {
		case r.Verdict == objectives.Met && !c.Kind.IsJudged():
			p.Passing = append(p.Passing, c.ID)
		case c.guard && !e.regressed.concerns(c): // A guard need not be mended.
		case r.Verdict == objectives.Unmet, r.Verdict == objectives.Unknown && !c.Kind.IsJudged():
			p.Failing = append(p.Failing, c.failure(r))
		}
	}
	return p
}

func (c criterion) failure(r objectives.Result) failure {
	shown := failure{ID: c.ID, Reason: r.Reason, Output: r.Output, Judged: c.Kind.IsJudged()}
	switch {
	case c.Hidden:
		return failure{ID: c.ID, Reason: "the hidden check fails"}
	case r.Score > 0:
		shown.Reason = fmt.Sprintf("scored %d, needs %d of 5. %s", r.Score, c.MinScore, r.Reason)
	case c.Kind == objectives.Forbid:
		for _, f := range r.Findings {
			shown.Output += fmt.Sprintf("line %d: %s\n", f.Line, f.Message)
		}
	}
	seen := r.Evidence
	if !isCommand(c) || seen != nil && seen.Divisible {
		seen = nil // Its findings are not those of this output.
	}
	shown.Output = strings.TrimSpace(locate.Digest(shown.Output, seen, outputBytes))
	if status, quote, _ := strings.Cut(shown.Reason, ": "); quote != "" && strings.Contains(shown.Output, quote) {
		shown.Reason = status
	}
	return shown
}

func (e subject) selection() *selection {
	selected := e.selectionIn(e.text)
	if selected.Start == 0 {
		return nil
	}
	s, lines := &selection{Lines: selected}, text.Lines(e.text)
	lines = slices.DeleteFunc(lines[min(selected.Start-1, len(lines)):min(selected.End, len(lines))], blank)
	if len(lines) > 0 {
		s.First, s.Last = text.OneLine(lines[0], 80), text.OneLine(lines[len(lines)-1], 80)
	}
	return s
}

// selectionIn follows the selected lines of the start into a later text.
func (e subject) selectionIn(later string) objectives.Lines {
	return FollowLines(e.brief.selection(), e.start, later)
}

// FollowLines returns where a range of lines of one text is in a later one. It grows with what was put in its place.
func FollowLines(lines objectives.Lines, earlier, later string) objectives.Lines {
	if lines.Start == 0 {
		return lines
	}
	followed := lines
	for _, h := range text.Diff(earlier, later) {
		growth := len(h.New) - (h.End - h.Start)
		if h.End < lines.Start {
			followed.Start += growth
		}
		if h.Start < lines.End {
			followed.End += growth
		}
	}
	followed.End = max(1, followed.End)
	followed.Start = max(1, min(followed.Start, followed.End))
	return followed
}

// excerpt spares a model the far parts of a long file when only a selection may change.
func (e subject) excerpt(whole string) string {
	lines, selection := text.Lines(whole), e.selectionIn(whole)
	if selection.Start == 0 || len(lines) <= wholeFileLines {
		return whole
	}
	from := min(len(lines), max(headLines, selection.Start-1-marginLines))
	to := min(len(lines), max(from, selection.End+marginLines))
	gap := func(from, to int) []string {
		if from == to {
			return nil
		}
		return []string{fmt.Sprintf("[lines %d-%d are not shown]\n", from+1, to)}
	}
	return strings.Join(slices.Concat(lines[:headLines], gap(headLines, from), lines[from:to], gap(to, len(lines))), "")
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }
