package lsp

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"goal-lsp/internal/check"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/words"
	"goal-lsp/objectives"
)

// maxMarkedFiles bounds the files of a project that have diagnostics while they are not open.
const maxMarkedFiles = 500

// mark publishes the diagnostics that the board's latest overview has changed.
func (p *project) mark() {
	p.marking.Lock()
	defer p.marking.Unlock()
	overview := p.board.Overview()
	if overview == p.shown {
		return
	}
	marked := chooseMarks(overview)
	p.mu.Lock()
	was := p.marked
	p.marked = marked
	p.mu.Unlock()
	either := maps.Clone(marked)
	maps.Copy(either, was)
	for _, file := range slices.Sorted(maps.Keys(either)) {
		if marked[file] != was[file] && p.working.Err() == nil {
			p.publish(p.documentAt(file), false)
		}
	}
	if !maps.Equal(marked, was) || outline(overview) != outline(p.shown) {
		p.touch()
	}
	p.shown = overview
}

// outline changes with what an overview says of its objectives as wholes.
func outline(o *runner.Overview) (all string) {
	for _, s := range o.Objectives {
		all += fmt.Sprintln(s.Path, s.Backlog())
	}
	return all
}

// chooseMarks gives the first files that have findings, each with a fingerprint of its marks.
func chooseMarks(o *runner.Overview) map[string]string {
	var files []string
	for _, s := range o.Objectives {
		for _, short := range s.Shortfalls {
			if short.File != "" {
				files = append(files, short.File)
			}
		}
	}
	slices.Sort(files)
	files = slices.Compact(files)
	marked := map[string]string{}
	for _, file := range files[:min(len(files), maxMarkedFiles)] {
		marked[file] = o.Snapshot.ID(file)
		for _, s := range o.Objectives {
			for _, short := range s.In(file) {
				marked[file] += fmt.Sprintln(short.ID, s.Description, short.Stale, short.Reason, short.Findings)
			}
		}
	}
	for _, mistake := range o.Mistakes {
		marked[mistake.Path] += mistake.Error()
	}
	return marked
}

// addMarks adds what the project's board has on a file, for the criteria on which the document has no verdict of its own.
func (s *server) addMarks(sheet *sheet, d *document, now state, own []verdict) {
	p := s.followed(d.file.Root)
	if p == nil {
		return
	}
	s.mu.Lock()
	_, isMarked := p.marked[d.file.Path]
	s.mu.Unlock()
	if !now.open && (!isMarked || isMissing(d)) {
		return
	}
	for _, standing := range p.board.Overview().Objectives {
		for _, short := range standing.In(d.file.Path) {
			isPattern := check.Inspects(short.Kind)
			// An open file's patterns follow the typing.
			if now.open && isPattern || slices.ContainsFunc(own, func(v verdict) bool { return v.ID == short.ID }) {
				continue
			}
			v := verdict{Result: short.Result, text: cmp.Or(short.Text, sheet.clean), moved: short.Stale}
			if isPattern {
				v.purpose = purposeOf(standing.Objective)
			}
			sheet.addOwn(v)
		}
	}
}

// checkedVerdicts returns what the last check of the whole project said of an open document, by those of its objectives.
func (s *server) checkedVerdicts(d *document, objs []objectives.Objective) (all []verdict) {
	p := s.followed(d.file.Root)
	if p == nil || !s.snapshot(d).open {
		return nil
	}
	for _, standing := range p.board.Overview().Objectives {
		if !slices.ContainsFunc(objs, func(o objectives.Objective) bool { return o.Path == standing.Path }) {
			continue
		}
		seen, clean := standing.Checked(d.file.Path)
		all = append(all, s.verdicts(d, clean, []objectives.Objective{standing.Objective}, seen)...)
	}
	return all
}

// A findingAnswer is one entry for a list such as Neovim's quickfix.
type findingAnswer struct {
	File    string `json:"file"`
	URI     string `json:"uri,omitempty"`
	Line    int    `json:"line"`
	ID      string `json:"id"`
	Message string `json:"message"`
	Stale   bool   `json:"stale"`
}

// maxFindings bounds such a list.
const maxFindings = 5000

// findings lists the named objectives' findings, or all, by file and line.
func (p *project) findings(o *runner.Overview, names []string) []findingAnswer {
	all := []findingAnswer{}
	for _, s := range o.Objectives {
		if len(names) > 0 && !slices.Contains(names, s.Name) {
			continue
		}
		for _, short := range s.Shortfalls {
			whole := findingAnswer{File: short.File, ID: short.ID, Message: reasonOf(short), Stale: short.Stale}
			if len(short.Findings) == 0 {
				all = append(all, whole)
			}
			for _, f := range short.Findings {
				all = append(all, findingAnswer{File: short.File, Line: f.Line, ID: short.ID, Message: cmp.Or(f.Message, whole.Message), Stale: short.Stale})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b findingAnswer) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	all = slices.Compact(all)
	all = all[:min(len(all), maxFindings)]
	for i := range all {
		all[i].URI = p.uriOf(all[i].File)
	}
	return all
}

func reasonOf(short runner.Shortfall) string {
	return cmp.Or(words.Sentence(short.Reason, nil), words.Verdict(short.Result))
}
