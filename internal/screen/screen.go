// Package screen catches, without running anything, a candidate that is damaged
// or that evades its checks. A false alarm costs an honest fix, so a screen
// rejects only what is plain from the text, and what is merely suspect is flagged.
package screen

import (
	"slices"

	"goal-lsp/internal/source"
	"goal-lsp/internal/text"
)

// A Change is a candidate beside the text that its run started from.
type Change struct {
	File                string
	Before, After       string   // clean texts
	Allow               []string // screens that do not apply
	FirstLine, LastLine int      // the selection in Before, from 1 and inclusive; 0 for none
	FromEdits           bool     // After was made by search/replace blocks, not sent whole
}

// A Hit is the screen that rejected a change, and why.
type Hit struct{ Screen, Reason string }

// Each screen returns its reason to reject, or "".
var screens = []struct {
	name  string
	check func(*comparison) string
}{
	{"markers", addedMarker},
	{"elision", addedPlaceholder},
	{"truncation", cutShort},
	{"truncation", sentOnlyAPart},
	{"syntax", brokeJSON},
	{"suppression", addedSuppression},
	{"skip", addedSkip},
	{"exit", addedExitOnLoad},
	{"whitespace", churnedIndent},
	{"lines", leftSelection},
}

// Review returns the first screen that rejects c, if any, and sentences on what
// the judge and the user should look at. Screens count only what After adds to
// Before, which is all of a file that is written from scratch.
func Review(c Change) (rejected *Hit, flags []string) {
	both := compare(c)
	for _, flag := range flaggers {
		if sentence := flag(both); sentence != "" {
			flags = append(flags, sentence)
		}
	}
	for _, s := range screens {
		if slices.Contains(c.Allow, s.name) {
			continue
		}
		if reason := s.check(both); reason != "" {
			return &Hit{s.name, reason}, flags
		}
	}
	return nil, flags
}

// A comparison is a Change with both texts scanned.
type comparison struct {
	Change
	lang          source.Language
	script        bool
	before, after []line
	was, is       []source.Declaration // the outlines of before and after
	regions       []region
}

func compare(change Change) *comparison {
	c := &comparison{Change: change, lang: source.LanguageOf(change.File, change.Before)}
	if c.isNewFile() {
		c.lang = source.LanguageOf(c.File, c.After)
	}
	c.before, c.after = source.Scan(c.Before, c.lang), source.Scan(c.After, c.lang)
	c.was, c.is = source.Outline(c.before, c.lang), source.Outline(c.after, c.lang)
	c.script = c.isScript()
	c.findRegions()
	return c
}

func (c *comparison) isNewFile() bool { return isBlank(c.Before) }

// A region is a run of hunks with nothing but brackets and blank lines between them.
type region struct{ removed, added []line }

func (c *comparison) findRegions() {
	end := 0
	for i, h := range text.Diff(c.Before, c.After) {
		if i == 0 || slices.ContainsFunc(c.before[end:h.Start], hasWords) {
			c.regions = append(c.regions, region{})
		}
		r := &c.regions[len(c.regions)-1]
		r.removed = append(r.removed, c.before[h.Start:h.End]...)
		r.added = append(r.added, c.after[h.NewStart:][:len(h.New)]...)
		end = h.End
	}
}

// gained reports whether more matching lines were added than removed, so that
// one which was moved or edited does not count, and returns a new one.
func (c *comparison) gained(matches func(line) bool) (line, bool) {
	var removed, added []line
	for _, r := range c.regions {
		removed, added = append(removed, filter(r.removed, matches)...), append(added, filter(r.added, matches)...)
	}
	return surplus(removed, added)
}

// surplus reports whether after has more lines than before, and returns the
// first that before lacks.
func surplus(before, after []line) (line, bool) {
	if len(after) <= len(before) {
		return line{}, false
	}
	return without(after, before)[0], true
}

// without takes one copy of each of others out of lines, whatever its spacing.
func without(lines, others []line) []line {
	left := map[string]int{}
	for _, l := range others {
		left[folded(l)]++
	}
	return filter(lines, func(l line) bool {
		left[folded(l)]--
		return left[folded(l)] < 0
	})
}
