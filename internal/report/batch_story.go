package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fatih/color"

	"goal-lsp/internal/batch"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/words"
)

// A batch's story stays small enough to open, and to post on a pull request, however many files it has.
const (
	leftOnAPage                = 50
	diffsOnAPage               = 100
	bytesOfADiff, bytesOfDiffs = 8 << 10, 40 << 10
)

// A batchPage is a batch's story as the templates see it. Its methods give plain words, which a template must still escape.
type batchPage struct{ runner.Story }

// A tally counts the findings that a batch began with, and those in the files that it fixed.
type tally struct{ All, Fixed int }

func (t tally) Left() int { return t.All - t.Fixed }

func (p batchPage) Findings() (t tally) {
	for _, f := range p.Batch.Files {
		if t.All += f.Findings; f.Fixed {
			t.Fixed += f.Findings
		}
	}
	return t
}

// Made says what became of the findings, and who made the results.
func (p batchPage) Made() string {
	by := map[batch.Author]int{}
	for _, f := range p.Batch.Files {
		if f.Fixed {
			by[f.By]++
		}
	}
	found := p.Findings()
	parts := []string{fmt.Sprintf("%s of %s fixed", words.Number(found.Fixed), words.Count(found.All, "finding"))}
	for _, author := range []struct {
		batch.Author
		words string
	}{{batch.ByFixer, " by the fixers"}, {batch.ByModel, " by a model"}, {batch.ByEarlier, " from an earlier batch"}} {
		if n := by[author.Author]; n > 0 {
			parts = append(parts, words.Count(n, "file")+author.words)
		}
	}
	return dotted(parts...)
}

// Cautions are the batch's warnings, after why it ended early.
func (p batchPage) Cautions() []string {
	if p.Batch.Stopped == "" {
		return p.Batch.Warnings
	}
	return slices.Concat([]string{"The batch did not finish: " + p.Batch.Stopped}, p.Batch.Warnings)
}

// A criterionRow counts the files in which one criterion was unmet at the start.
type criterionRow struct {
	ID                 string
	Files, Fixed, Left int
}

// ByCriterion lists the criteria, those with the most files first.
func (p batchPage) ByCriterion() []criterionRow {
	rows := map[string]criterionRow{}
	for _, f := range p.Batch.Files {
		for _, id := range f.Criteria {
			r := rows[id]
			if r.ID, r.Files = id, r.Files+1; f.Fixed {
				r.Fixed++
			} else {
				r.Left++
			}
			rows[id] = r
		}
	}
	return slices.SortedFunc(maps.Values(rows), func(a, b criterionRow) int { return cmp.Or(b.Files-a.Files, cmp.Compare(a.ID, b.ID)) })
}

// A leftGroup is the first files of those that are left for one cause. More counts the others.
type leftGroup struct {
	batch.Group
	All, More int
}

func (p batchPage) Left() (groups []leftGroup) {
	for _, g := range p.Batch.Groups() {
		all := len(g.Files)
		g.Files = g.Files[:min(all, leftOnAPage)]
		groups = append(groups, leftGroup{g, all, all - len(g.Files)})
	}
	return groups
}

// A shownDiff is the hunks of one file. Cut counts the lines that are left off their end.
type shownDiff struct {
	File, Change, Hunks string
	Cut                 int
}

// ShownDiffs returns those of the first files, for as many as fit.
func (p batchPage) ShownDiffs() (shown []shownDiff) {
	room := bytesOfDiffs
	for _, d := range p.Changes {
		if room <= 0 || len(shown) == diffsOnAPage {
			break
		}
		var hunks, rest string
		if _, body, found := strings.Cut(d.Patch(), "\n@@"); found {
			hunks = "@@" + body
		}
		if len(hunks) > bytesOfADiff {
			end := strings.LastIndexByte(hunks[:bytesOfADiff], '\n') + 1
			hunks, rest = hunks[:end], hunks[end:]
		}
		shown = append(shown, shownDiff{d.File, d.Change, hunks, strings.Count(rest, "\n")})
		room -= len(hunks)
	}
	return shown
}

// Unshown says where to find the diffs that did not fit, or is empty if all did.
func (p batchPage) Unshown() string {
	more := len(p.Changes) - len(p.ShownDiffs())
	if more == 0 {
		return ""
	}
	return fmt.Sprintf("Not shown: %s. Until the results are saved, `goal-lsp restore %d %d` prints the whole diff.", words.Count(more, "more file"), p.Run, p.Best)
}

func (s *Screen) batchStory(p batchPage) {
	s.hang(s.paint(fmt.Sprintf("run %d", p.Run), color.Bold)+"  ", dotted(words.Subject(p.Report), when(p.Report)))
	for _, d := range p.ShownDiffs() {
		s.write("\n")
		s.hang("  ", s.paint(visible(d.File), color.Bold)+" "+s.faint(d.Change))
		s.patch(d.Hunks, "    ")
		if d.Cut > 0 {
			s.hang("    ", s.faint("and "+words.Count(d.Cut, "more line")))
		}
	}
	if unshown := p.Unshown(); unshown != "" {
		s.write("\n")
		s.hang("  ", unshown)
	}
	summary := *p.Batch
	summary.Warnings = p.Cautions()
	s.BatchSummary(summary, func(file string) string { return file })
	s.hang("  ", s.faint(p.Made()))
}
