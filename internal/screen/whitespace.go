package screen

import (
	"fmt"
	"math"
	"strings"

	"goal-lsp/internal/source"
)

func usesTabs(l line) bool   { return l.IsStatement() && strings.HasPrefix(l.Raw, "\t") }
func usesSpaces(l line) bool { return l.IsStatement() && strings.HasPrefix(l.Raw, " ") }

// churnedIndent lets a block move in or out, and stray lines be brought into
// the style of their file.
func churnedIndent(c *comparison) string {
	tabs, spaces := len(filter(c.before, usesTabs)), len(filter(c.before, usesSpaces))
	wantsTabs := c.lang == source.Makefile || c.lang == source.Go
	toSpaces := c.reindented(func(was, is line) bool { return usesTabs(was) && usesSpaces(is) })
	toTabs := c.reindented(func(was, is line) bool { return usesSpaces(was) && usesTabs(is) })
	resized := c.reindented(func(was, is line) bool { return usesSpaces(was) && usesSpaces(is) })

	const advice = "; keep the file's indentation"
	switch was, is := indentUnit(c.before), indentUnit(c.after); {
	case len(toSpaces) > 0 && (wantsTabs || spaces == 0 && c.lang != source.YAML):
		return cite(toSpaces[0]) + " had its tabs turned into spaces" + advice
	case wantsTabs:
		return ""
	case len(toTabs) > 0 && tabs == 0:
		return cite(toTabs[0]) + " had its spaces turned into tabs" + advice
	case was != is && len(resized) >= 3 && 5*len(resized) >= 4*spaces:
		return fmt.Sprintf("%d lines were indented again in steps of %d spaces instead of %d%s", len(resized), is, was, advice)
	}
	return ""
}

// reindented returns the lines that changed only in their indentation, and as described.
func (c *comparison) reindented(described func(was, is line) bool) []line {
	var found []line
	for _, r := range c.regions {
		removed := map[string][]line{}
		for _, l := range r.removed {
			content := strings.TrimSpace(l.Raw)
			removed[content] = append(removed[content], l)
		}
		for _, l := range r.added {
			content := strings.TrimSpace(l.Raw)
			if was := removed[content]; len(was) > 0 {
				if removed[content] = was[1:]; was[0].Indent() != l.Indent() && described(was[0], l) {
					found = append(found, l)
				}
			}
		}
	}
	return found
}

// indentUnit is the smallest indentation by spaces.
func indentUnit(lines []line) int {
	unit := math.MaxInt
	for _, l := range filter(lines, usesSpaces) {
		unit = min(unit, len(l.Indent()))
	}
	return unit
}
