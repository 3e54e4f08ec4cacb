package screen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"goal-lsp/internal/source"
)

// sentOnlyAPart catches a reply that shows what it changed and leaves out the rest. Most of the file's parts are then
// gone for no reason that the text shows, and those that remain are the edited ones. A change that only deletes,
// or that drops the helpers which it no longer calls, is left to the flags. So are edit blocks, which name all that they delete.
func sentOnlyAPart(c *comparison) string {
	parts := c.parts()
	if c.FromEdits || len(parts) == 0 || c.keepsItsTitle(parts[0]) {
		return ""
	}
	kept, gone, edited := c.sortParts(parts)
	lost := c.unexplained(kept, gone)
	switch added := c.newParts(); {
	case len(lost) < 2:
		return ""
	case len(kept) == 0 && added == 0:
		// A few lines from the inside of a part start with their indentation.
		if at := slices.IndexFunc(c.after, line.IsStatement); at < 0 || c.after[at].Indent() == "" {
			return ""
		}
	case len(kept) == 0:
		if len(lost) < 10*added {
			return ""
		}
	case edited == len(kept):
		if len(lost) < 2*len(kept) || len(lost) <= added {
			return ""
		}
	case edited == 0 || len(kept)-edited > 2 || len(lost) < 5*(len(kept)+added):
		return ""
	}
	return fmt.Sprintf("the reply holds only a part of the file and leaves out %s; send the whole file, with the parts that do not change", listed(lost))
}

// parts returns the outermost functions, types or sections of Before that number at least three.
func (c *comparison) parts() []source.Declaration {
	const longDocument = 20 // lines; a shorter one is often rewritten whole
	if !c.lang.IsProgram() && len(c.before) < longDocument {
		return nil
	}
	for depth := range 3 {
		parts := filter(c.was, func(d source.Declaration) bool { return d.Depth == depth && d.Kind != source.Variable })
		if len(parts) >= 3 {
			return parts
		}
		if !slices.ContainsFunc(parts, func(d source.Declaration) bool { return d.Kind != source.Function }) {
			break
		}
	}
	return nil
}

// keepsItsTitle tells a document that was shortened from one of its sections.
func (c *comparison) keepsItsTitle(first source.Declaration) bool {
	return c.lang == source.Markdown && first.Depth > 0 && len(c.is) > 0 && c.is[0].Name == c.was[0].Name
}

// sortParts finds each part in After, where it may have lost the declarations around it.
func (c *comparison) sortParts(parts []source.Declaration) (kept, gone []source.Declaration, edited int) {
	now := map[string]source.Declaration{}
	for _, d := range c.is {
		now[d.Path] = d
		if _, taken := now[d.Name]; !taken && c.lang.IsProgram() {
			now[d.Name] = d
		}
	}
	for _, was := range parts {
		is, found := now[was.Path]
		if !found {
			is, found = now[was.Name]
		}
		if !found {
			gone = append(gone, was)
			continue
		}
		before, after := filter(linesOf(was, c.before), line.HasText), filter(linesOf(is, c.after), line.HasText)
		// The comma after the last member of an object goes with the members that followed it.
		same := func(a, b line) bool { return strings.TrimSuffix(folded(a), ",") == strings.TrimSuffix(folded(b), ",") }
		if kept = append(kept, was); !slices.EqualFunc(before, after, same) {
			edited++
		}
	}
	return kept, gone, edited
}

func (c *comparison) newParts() int {
	old := map[string]bool{}
	for _, d := range c.was {
		old[d.Name] = true
	}
	return len(filter(withoutLocals(c.is), func(d source.Declaration) bool { return !old[d.Name] && d.Kind != source.Variable }))
}

// unexplained names the parts that are gone although they were not selected, are not imported now,
// and were not helpers that the kept parts have stopped using.
func (c *comparison) unexplained(kept, gone []source.Declaration) []string {
	explained := map[string]bool{}
	if c.lang.IsProgram() {
		byName := map[string][]source.Declaration{}
		for _, d := range gone {
			byName[shortName(d)] = append(byName[shortName(d)], d)
		}
		stillUsed := wordsOf(withoutImports(c.after, c.lang))
		imported := wordsOf(without(c.after, withoutImports(c.after, c.lang)))
		for users := slices.Clone(kept); len(users) > 0; users = users[1:] {
			for word := range wordsOf(linesOf(users[0], c.before)) {
				if !explained[word] && !stillUsed[word] {
					explained[word], users = true, append(users, byName[word]...)
				}
			}
		}
		maps.Copy(explained, imported)
	}
	var names []string
	for _, d := range gone {
		if selected := c.FirstLine <= d.Header && d.Header <= c.LastLine; !selected && !explained[shortName(d)] {
			names = append(names, d.Name)
		}
	}
	return names
}

// shortName is the name by which code calls a method.
func shortName(d source.Declaration) string { return d.Name[strings.LastIndexAny(d.Name, ".:")+1:] }

func wordsOf(lines []line) map[string]bool {
	words := map[string]bool{}
	for _, l := range lines {
		for _, word := range l.Words() {
			words[word] = true
		}
	}
	return words
}
