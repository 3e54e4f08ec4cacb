package runner

import (
	"cmp"
	"slices"

	"goal-lsp/internal/check"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/words"
	"goal-lsp/objectives"
)

// An Overview is where a root's files stood on the team's objectives at one moment. It does not change.
type Overview struct {
	Objectives []Standing
	Mistakes   objectives.Mistakes
	// Snapshot is the project that it describes.
	Snapshot tree.Snapshot
}

// A Standing is where one objective stands.
type Standing struct {
	objectives.Objective
	// Shortfalls are sorted by file.
	Shortfalls []Shortfall

	tally   words.Backlog
	checked *checked
}

// A Shortfall is a criterion that is not met, with its findings in one file.
type Shortfall struct {
	objectives.Result
	// File is empty for a failure that all of a command's files share.
	File string
	// Count is how many findings the file answers for. It is 0 where the file is only a place that another's failure names.
	Count int
	// Text is the clean text that the findings' lines refer to. It is empty for one that is the file's present text.
	Text string
	// Stale means that what it was checked on has changed since.
	Stale bool
}

func (b *Board) overview() *Overview {
	o := &Overview{Mistakes: b.mistakes, Snapshot: b.snapshot}
	for _, spec := range b.objectives {
		o.Objectives = append(o.Objectives, b.tracks[spec.Path].standing(b.snapshot))
	}
	return o
}

func (t *track) standing(now tree.Snapshot) Standing {
	s := Standing{Objective: t.Objective, checked: t.checked}
	if len(t.files) == 0 {
		return s
	}
	s.tally = words.Backlog{Covers: true, Patterns: t.has(check.Inspects), Judged: t.has(objectives.Kind.IsJudged)}
	commands := t.has(objectives.Kind.IsCommand)
	for file, results := range t.inspected {
		if t.MetByAny && t.checked.satisfiesJudge(file, now) {
			continue
		}
		for _, r := range results {
			s.Shortfalls = append(s.Shortfalls, Shortfall{Result: r, File: file, Count: max(1, len(r.Findings))})
		}
	}
	if c := t.checked; c == nil {
		s.tally.AwaitsCommands, s.tally.AwaitsJudge = commands, s.tally.Judged
	} else {
		then := c.texts.Snapshot
		moved := then.Around() != now.Around()
		s.tally.Undecided, s.tally.Blind = c.undecided, c.blind
		// A file can come under an objective without changing, as when a nearer one of that name is removed.
		grown := t.has(isAsked) && slices.ContainsFunc(t.files, func(file string) bool { return c.results[file] == nil })
		s.tally.Stale = grown || moved && (commands || s.tally.Judged && slices.ContainsFunc(then.Moved(now), t.covers))
		for _, short := range c.shortfalls {
			short.Stale = moved && (short.Kind.IsCommand() || then.ID(short.File) != now.ID(short.File))
			if isGone := then.Has(short.File) && !now.Has(short.File); !isGone {
				s.Shortfalls = append(s.Shortfalls, short)
			}
		}
	}
	slices.SortStableFunc(s.Shortfalls, func(a, b Shortfall) int { return cmp.Compare(a.File, b.File) })
	return s
}

// satisfiesJudge reports whether the file, as it is now, has met a judged criterion.
func (c *checked) satisfiesJudge(file string, now tree.Snapshot) bool {
	return c != nil && c.texts.Snapshot.ID(file) == now.ID(file) && slices.ContainsFunc(c.results[file], func(r objectives.Result) bool {
		return r.Kind.IsJudged() && !r.Optional && r.Verdict == objectives.Met
	})
}

// Backlog sums up the named objectives, or all.
func (o *Overview) Backlog(names ...string) words.Backlog {
	return backlogOf(slices.DeleteFunc(slices.Clone(o.Objectives), func(s Standing) bool { return !isNamed(s.Objective, names) })...)
}

// Backlog sums up the objective.
func (s Standing) Backlog() words.Backlog { return backlogOf(s) }

func backlogOf(all ...Standing) (sum words.Backlog) {
	files := map[string]bool{}
	for _, s := range all {
		sum = sum.And(s.tally)
		for _, short := range s.Shortfalls {
			if short.File == "" {
				sum.Shared += short.Count
			} else if short.Count > 0 {
				sum.Findings, files[short.File] = sum.Findings+short.Count, true
			}
		}
	}
	sum.Files = len(files)
	return sum
}

// In returns the objective's shortfalls in one file.
func (s Standing) In(file string) []Shortfall {
	first, _ := slices.BinarySearchFunc(s.Shortfalls, file, func(short Shortfall, file string) int { return cmp.Compare(short.File, file) })
	end := first
	for end < len(s.Shortfalls) && s.Shortfalls[end].File == file {
		end++
	}
	return s.Shortfalls[first:end]
}

// Checked returns what the objective's commands and judged criteria last said of a file, and the clean text that they saw.
// That text is empty if it is lost.
func (s Standing) Checked(file string) (seen Evaluation, clean string) {
	if s.checked == nil || s.checked.results[file] == nil {
		return seen, ""
	}
	raw, _ := s.checked.texts.Raw(file)
	return Evaluation{s.checked.results[file], s.checked.texts.Snapshot.Around(file)}, text.Clean(raw)
}
