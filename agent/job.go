package agent

import (
	"slices"

	"goal-lsp/internal/generate"
	"goal-lsp/internal/locate"
	"goal-lsp/internal/reply"
	"goal-lsp/internal/scope"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/objectives"
)

const (
	// wholeFileLines and wholeFileBytes bound the file that the generator is asked to write out in full.
	wholeFileLines = 300
	wholeFileBytes = 16 << 10
	// shortFileLines and shortFileBytes bound a file that any output limit can hold. A reply about it that is cut off had run away.
	shortFileLines = 40
	shortFileBytes = 4 << 10
	// malformedEdits is how many unreadable replies show that a model cannot write search/replace blocks.
	malformedEdits = 2
	// bytesPerToken errs low, so that the room asked for a reply errs high.
	bytesPerToken = 3

	// sourceBytes is the room for files in a prompt of about 8,000 tokens. Other files than the run's own get at least minViewBytes.
	sourceBytes  = 24_000
	minViewBytes = 8_000
)

// job asks for the next candidate.
func (l *loop) job() generate.Job {
	e := l.subject(l.base)
	// A base that was not judged still has to answer what the judge said of the best.
	judged := slices.DeleteFunc(slices.Clone(e.results), func(r objectives.Result) bool { return r.Verdict == objectives.Skipped })
	e.results = l.brief.arrange(l.best.Criteria, judged)
	evidence := e.results

	page := e.page()
	page.Hints, page.Approaches, page.Dropped = l.brief.Hints, l.approaches, l.dropped
	if l.loser != nil && l.loser != l.base && (l.loser.Review != "" || l.meter.hasTokensFor(l.attemptsLeft())) {
		page.Lost, evidence = l.lostPage(page), slices.Concat(evidence, l.loser.Criteria)
	}
	page.InPlace = l.generator.EditsInPlace()
	asEdits := page.InPlace || l.wantsEdits(e.text)
	if !asEdits {
		page.Text = e.text // An excerpt cannot be written out in full.
	}
	more := l.show(&page, l.base, evidence, asEdits)

	job := generate.Job{Vary: len(l.approaches) > 0, Project: l.with(l.base.change), File: l.brief.File, More: more}
	longest := len(e.text)
	for _, view := range page.Views {
		if job.Shown = append(job.Shown, view.Path); view.Editable {
			asEdits, longest = asEdits || !view.Whole || l.wantsEdits(view.Text), max(longest, len(view.Text))
		}
	}
	switch job.ReplyTokens = 1024 + 3*longest/(2*bytesPerToken); {
	case asEdits:
		page.EditFormat, job.ReplyTokens = reply.EditFormat, 2048
	case page.Empty:
		job.ReplyTokens = 2048
	}
	if page.Wide {
		job.ReplyTokens = max(job.ReplyTokens, 4096)
	}
	job.System, job.Task, job.Format = page.part("generate.system"), page.part("generate.task"), page.part("generate.format")
	return job
}

// lostPage shows the last loser as a change to the base, with only the failures that the base does not have.
func (l *loop) lostPage(base page) *page {
	e := l.subject(l.loser)
	e.start, e.others = l.base.text(), l.otherEdits(l.base.change, l.loser.change)
	lost := e.page()
	lost.Failing = slices.DeleteFunc(lost.Failing, func(f failure) bool { return slices.Contains(base.Failing, f) })
	return &lost
}

// wantsEdits reports whether to ask for search/replace blocks: the file is long, or a reply has hit the output limit.
func (l *loop) wantsEdits(current string) bool {
	lines := len(text.Lines(current))
	// A block quotes a line and then rewrites it, so it saves nothing on a file of one or two.
	exceeds := func(maxLines, maxBytes int) bool { return lines > maxLines || len(current) > maxBytes && lines > 2 }
	long := exceeds(wholeFileLines, wholeFileBytes) || l.cutOff && exceeds(shortFileLines, shortFileBytes)
	// A model that cannot write edits gets the whole-file form after all, where its reply can hold the file.
	givenUp := l.malformed >= malformedEdits && !exceeds(2*wholeFileLines, 2*wholeFileBytes)
	return long && !givenUp && reply.SupportsEdits(current)
}

// show puts on the page the parts of the project that the evidence points to, and reports whether it holds more.
// With mayCut, a large file of the run's own is cut down to those parts too.
func (l *loop) show(p *page, a *attempt, evidence []objectives.Result, mayCut bool) (more bool) {
	project, clues := l.with(a.change), l.clues(a, evidence)
	if mayCut && p.Selection == nil && len(p.Text) > wholeFileBytes && !l.brief.has(func(c criterion) bool { return isPursued(c) && isJudged(c) }) {
		own := locate.Excerpt(project, clues, sourceBytes-minViewBytes)
		p.Text, p.Excerpted = own.Text, !own.Whole
	}
	p.Changed, p.Context = nil, nil
	room, objs := max(minViewBytes, sourceBytes-len(p.Text)), l.brief.Objectives()
	named := slices.DeleteFunc(slices.Clone(l.project.Context(objs, evidence)), func(s Source) bool { _, changed := a.change[s.Path]; return changed })

	var found locate.Found
	// Objectives that all list their context have said what a model should see.
	if p.Wide || slices.ContainsFunc(objs, func(o objectives.Objective) bool { return len(o.Context) == 0 }) {
		found = locate.Find(project, clues, room)
	}
	isListed := slices.ContainsFunc(objs, func(o objectives.Objective) bool { return len(o.Context) > 0 })
	for _, view := range found.Views {
		isNamed := func(s Source) bool { return s.Path == view.Path }
		if isListed && slices.ContainsFunc(named, isNamed) {
			continue
		}
		named, room = slices.DeleteFunc(named, isNamed), room-len(view.Text)
		p.Views = append(p.Views, l.label(view))
	}
	for _, source := range named {
		if room -= len(source.Text); room >= 0 || isListed || len(found.Views) == 0 {
			current, _ := project.Read(source.Path)
			p.Views = append(p.Views, l.label(locate.View{Path: source.Path, Text: source.Text, Whole: current == "" || current == source.Text}))
		}
	}
	p.Named = found.Named
	return found.More || p.Excerpted
}

func (l *loop) label(v locate.View) view { return view{v, l.mayEdit(v.Path)} }

// mayEdit reports whether another file than the run's own is in its scope.
func (l *loop) mayEdit(file string) bool {
	return l.rules().IsWide() && l.files.Admit(file, tree.File{Content: l.with(nil).file(file).Content}).Refused == ""
}

// clues gathers what may point to the fault. A hidden check gives none.
func (l *loop) clues(a *attempt, evidence []objectives.Result) locate.Clues {
	clues := locate.Clues{
		File: l.brief.File, Changed: l.others(a.change), Words: slices.Concat(l.brief.Notes, l.read),
		Before: func(file string) string { return l.with(l.start).file(file).Content },
	}
	if files, ok := l.files.(scope.Neighbourhood); ok {
		clues.Among = files.Near()
	}
	clues.Changed = slices.DeleteFunc(clues.Changed, func(file string) bool { return a.change[file].Deleted })
	for _, c := range l.brief.where(func(c criterion) bool { return !c.Hidden }) {
		if isJudged(c) && isPursued(c) {
			clues.Words = append(clues.Words, c.Text)
		}
		for _, r := range evidence {
			if r.ID != c.ID || r.Verdict == objectives.Met || c.guard && !a.shifts.concerns(c) && (l.loser == nil || !l.loser.shifts.concerns(c)) {
				continue
			}
			if isCommand(c) {
				clues.Failures = append(clues.Failures, locate.Failure{Command: c.Text, Output: r.Output, Evidence: r.Evidence})
			}
			for _, f := range r.Findings {
				if f.File == "" && f.Line > 0 && !l.noFile {
					clues.Lines = append(clues.Lines, f.Line)
				}
			}
		}
	}
	return clues
}
