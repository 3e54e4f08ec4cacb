package runner

import (
	"context"
	"slices"
	"strings"
	"time"

	"goal-lsp/internal/check"
	"goal-lsp/internal/survey"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// This file puts commands and judged criteria on a board.

// A checked is what one objective's commands and judged criteria said of one snapshot. It does not change.
type checked struct {
	texts *workspace.Saved
	// results holds each file's, with only the findings that lie in it.
	results    map[string][]objectives.Result
	shortfalls []Shortfall
	// undecided counts the files with a criterion that got no verdict, and blind says that some pass proves nothing.
	undecided int
	blind     bool
}

// Checked says how a check of a whole root went.
type Checked struct {
	// Files counts those that it looked at.
	Files int
	// Faults say what could not work.
	Faults, Warnings []string
}

// Admit refuses what [Board.Check] or, with fixing, [Runner.Fix] would refuse for those objectives. With no name it takes all.
func (b *Board) Admit(ctx context.Context, pursue []string, fixing bool) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.refresh(ctx, time.Now()); err != nil {
		return err
	}
	if err := requireNamed(b.objectives, b.mistakes, pursue); err != nil {
		return err
	}
	var involved []objectives.Objective
	for _, o := range b.objectives {
		// A batch holds each file to all of its objectives.
		guards := func(pursued objectives.Objective) bool {
			return isNamed(pursued, pursue) && slices.ContainsFunc(b.tracks[pursued.Path].files, b.tracks[o.Path].covers)
		}
		if !fixing {
			o.Fix = nil
		}
		if isNamed(o, pursue) || fixing && slices.ContainsFunc(b.objectives, guards) {
			involved = append(involved, o)
		}
	}
	return b.runner.requireTrust(b.root, involved)
}

func isNamed(o objectives.Objective, pursue []string) bool {
	return len(pursue) == 0 || slices.Contains(pursue, o.Name)
}

// Check decides every criterion of the named objectives, or of all, on the project as it is with the user's buffers.
// On an error, which includes the end of ctx, the board keeps what it had.
func (b *Board) Check(ctx context.Context, pursue []string, jobs int, progress func(survey.Progress)) (Checked, error) {
	engine, release, err := b.runner.Engine(b.root).Pin(ctx, jobs)
	if err != nil {
		return Checked{}, err
	}
	defer release()
	snapshot, edited, _ := engine.Snapshot(ctx) // A pinned engine has it at hand.
	report, err := b.runner.survey(ctx, survey.Request{
		Root: b.root, Jobs: jobs, Progress: progress,
		Wants: func(o objectives.Objective, _ objectives.Criterion) bool { return isNamed(o, pursue) },
	}, surveying{engine: engine, edited: edited})
	if err != nil {
		return Checked{}, err
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.refresh(ctx, time.Now()); err != nil {
		return Checked{}, err
	}
	// No snapshot shows a change to a file that the settings exclude.
	if err := b.inspect(ctx, engine, slices.DeleteFunc(slices.Clone(b.files), b.snapshot.Has), edited); err != nil {
		return Checked{}, err
	}
	texts := &workspace.Saved{Root: b.root, Snapshot: snapshot, Edited: edited}
	for _, o := range report.Objectives {
		if t := b.tracks[o.Path]; t != nil && t.isStill(o) {
			t.checked = t.take(report.Files, texts)
		}
	}
	b.latest.Store(b.overview())
	for i, fault := range report.Faults {
		report.Faults[i], _, _ = strings.Cut(fault, "; or leave judged criteria out") // An editor has no such flag.
	}
	return Checked{len(report.Files), report.Faults, report.Warnings}, nil
}

// isStill reports whether the objective is as a survey read it. One that was edited meanwhile asks something else now.
func (t *track) isStill(surveyed objectives.Objective) bool {
	surveyed.Fix = t.Fix // A survey leaves the fixers out.
	return definitionOf(surveyed) == t.definition
}

// isAsked reports whether criteria of that kind wait for [Board.Check].
func isAsked(k objectives.Kind) bool { return k != objectives.Improve && !check.Inspects(k) }

// take keeps the objective's part of a survey.
func (t *track) take(files []survey.File, texts *workspace.Saved) *checked {
	c := &checked{texts: texts, results: map[string][]objectives.Result{}}
	told := map[string]bool{}
	for _, file := range files {
		undecided := false
		for _, r := range file.Criteria {
			i := slices.IndexFunc(t.Criteria, func(own objectives.Criterion) bool { return own.ID == r.ID })
			if i < 0 || !isAsked(r.Kind) || !t.covers(file.Path) {
				continue
			}
			q := check.Question{Objective: &t.Objective, Criterion: &t.Criteria[i], File: file.Path}
			switch {
			case r.Undecided(), r.Verdict == objectives.Skipped:
				undecided = undecided || !r.Optional
			case r.Fails && q.IsShared() && (r.Evidence == nil || !r.Evidence.Divisible):
				c.addShared(r.Result, file.Path, !told[r.ID+q.Invocation()])
				told[r.ID+q.Invocation()] = true
			case r.Fails:
				c.add(Shortfall{Result: placedIn(r.Result, ""), File: file.Path, Count: max(1, len(r.Findings))})
				c.addPlaces(r.Result)
			}
			c.blind = c.blind || r.Blind
			c.results[file.Path] = append(c.results[file.Path], placedIn(r.Result, ""))
		}
		if undecided {
			c.undecided++
		}
	}
	return c
}

// addShared counts a failure that all of a command's files share once, and for no file.
func (c *checked) addShared(r objectives.Result, file string, isFirst bool) {
	if isFirst {
		whole := Shortfall{Result: placedIn(r, ""), Count: 1}
		if whole.Findings = nil; r.Evidence != nil {
			whole.Count = max(1, len(r.Evidence.Findings))
		}
		c.add(whole)
	}
	c.addPlaces(check.Whole(r, file))
}

// addPlaces marks the files that a result's findings name.
func (c *checked) addPlaces(r objectives.Result) {
	seen := map[string]bool{"": true}
	for _, f := range r.Findings {
		if !seen[f.File] && f.Line > 0 && c.texts.Snapshot.Has(f.File) {
			seen[f.File] = true
			c.add(Shortfall{Result: placedIn(r, f.File), File: f.File})
		}
	}
}

func (c *checked) add(s Shortfall) {
	raw, _ := c.texts.Raw(s.File) // Without it, the marks keep their line numbers.
	s.Text = text.Clean(raw)
	c.shortfalls = append(c.shortfalls, s)
}

// placedIn keeps the findings that lie in the file, and blanks their File, as for a result on that file itself.
// An empty name keeps those that are blank already. It drops the output and the evidence, which only a run needs.
func placedIn(r objectives.Result, file string) objectives.Result {
	all := r.Findings
	r.Findings, r.Output, r.Evidence = []objectives.Finding{}, "", nil
	for _, f := range all {
		if f.File == file {
			f.File = ""
			r.Findings = append(r.Findings, f)
		}
	}
	return r
}
