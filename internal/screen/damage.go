package screen

import (
	"fmt"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
)

var (
	editMarker = lazyregexp.New(`^\s*(?:<{5,9} SEARCH|>{5,9} REPLACE)|^<{7} \S`)
	codeMarker = lazyregexp.New("^(?:={7}\\s*$|>{7} \\S|`{3,}[\\w+#.-]*\\s*$)")
	chatToken  = lazyregexp.New(`<[|｜][\w▁]+[|｜]>|</?think(?:ing)?>|<(?:start|end)_of_turn>|\[/INST\]`)
)

func addedMarker(c *comparison) string {
	l, found := c.gained(func(l line) bool {
		if l.Continued {
			return false
		}
		if editMarker.MatchString(l.Raw) || !c.lang.IsProse() && codeMarker.MatchString(l.Raw) {
			return true
		}
		// In prose and data, a token inside a line is being talked about.
		code := strings.TrimRight(l.Code, " ")
		at := chatToken.FindStringIndex(code)
		return at != nil && (c.lang.IsProgram() || at[0] == 0 && at[1] == len(code) || at[1] == len(code) && l.Number == len(c.after))
	})
	if !found {
		return ""
	}
	return cite(l) + " is markup from the reply, not part of the file"
}

// cutShort needs the text itself to show the cut: nothing is left, or the end
// is gone and brackets are left open.
func cutShort(c *comparison) string {
	if isBlank(c.After) && !c.isNewFile() {
		return "the file was emptied"
	}
	if c.lang.IsProgram() && slices.ContainsFunc(c.before, line.HasCode) && !slices.ContainsFunc(c.after, line.HasCode) {
		return "nothing but comments is left of the file"
	}
	if c.lang.IsProse() || len(c.regions) == 0 || openBrackets(c.before) != 0 || openBrackets(c.after) <= 0 {
		return ""
	}
	last := c.regions[len(c.regions)-1]
	if len(last.removed) < len(last.added)+2 || slices.ContainsFunc(c.before[last.removed[len(last.removed)-1].Number:], hasWords) {
		return ""
	}
	return fmt.Sprintf("the file stops at line %d with a bracket still open, and its end is missing", len(c.after))
}

func openBrackets(lines []line) (depth int) {
	for _, l := range lines {
		depth += source.Nesting(l.Code)
	}
	return depth
}
