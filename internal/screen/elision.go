package screen

import (
	"slices"
	"strings"
	"unicode"

	"goal-lsp/internal/lazyregexp"
)

// A placeholder is written in a small vocabulary, as in "the rest of the code
// stays unchanged". A comment with other words in it is saying something else.
var (
	remainderWords = strings.Fields("rest remainder remaining existing other others previous original everything")
	partWords      = strings.Fields("code file function functions method methods class classes implementation implementations " +
		"logic test tests imports body content contents helpers definitions module script document section sections lines")
	leftOutWords = strings.Fields("unchanged unmodified untouched omitted elided brevity snip")
	linkingWords = strings.Fields("the of this your all and for is are as remain remains stay stays go goes here same before " +
		"above below keep kept left else in more no changes continues follows exactly truncated")

	leftOutPhrase = lazyregexp.New(`\b(?:as before|(?:remains?|stays?) the same|goes here|keep (?:the )?existing)\b`)
	emptyBody     = lazyregexp.New(`^\s*(?:pass|\.\.\.|…)?\s*$|\{\s+\}\s*$`)
)

// A likeness says how many lost lines it takes to call a remark a placeholder.
type likeness int

const (
	unmistakable likeness = 0
	likely       likeness = 1
	possible     likeness = 3
)

func placeholderLikeness(remark string) (likeness, bool) {
	remark = strings.ToLower(strings.ReplaceAll(remark, "…", "..."))
	words := strings.FieldsFunc(remark, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	var remainder, part, leftOut bool
	others := 0
	for _, word := range words {
		switch {
		case slices.Contains(remainderWords, word):
			remainder = true
		case slices.Contains(partWords, word):
			part = true
		case slices.Contains(leftOutWords, word):
			leftOut = true
		case !slices.Contains(linkingWords, word):
			others++
		}
	}
	leftOut = leftOut || leftOutPhrase.MatchString(remark)
	dots := strings.Contains(remark, "...")
	leadingDots := strings.HasPrefix(strings.TrimLeft(remark, "/#*<!-([{ \t"), "...")
	switch {
	case others == 0 && remainder && (leftOut && (part || dots) || part && leadingDots):
		return unmistakable, true
	case others == 0 && (leftOut || remainder && (part || dots) || leadingDots && len(words) > 0):
		return likely, true
	case others <= 2 && leftOut && (remainder || part), others <= 3 && leadingDots && (remainder || part || leftOut):
		return likely, true
	}
	return possible, others <= 2 && leftOut || len(words) == 0 && dots
}

// remark is the text of a line that could stand in for others.
func (c *comparison) remark(l line) string {
	switch {
	case c.lang.IsProse(), !l.Continued && strings.HasPrefix(strings.TrimSpace(l.Code), "... "):
		return l.Raw
	case !emptyBody.MatchString(l.Code):
		return ""
	case l.Comment != "":
		return l.Comment
	}
	return l.Code
}

func addedPlaceholder(c *comparison) string {
	known := map[string]bool{}
	for _, l := range c.before {
		known[folded(l)] = true
	}
	isContent := func(l line) bool {
		if l.Continued || !l.HasCode() {
			return l.HasCode()
		}
		_, stands := placeholderLikeness(c.remark(l))
		return !stands
	}
	for _, r := range c.regions {
		lost := len(filter(r.removed, isContent)) - len(filter(r.added, isContent))
		for _, l := range r.added {
			like, ok := placeholderLikeness(c.remark(l))
			if !ok || known[folded(l)] {
				continue
			}
			// Documents and long comments may quote a placeholder.
			quotable := c.lang.IsProse() || l.Continued
			if like == unmistakable && !quotable || lost >= int(max(like, likely)) {
				return cite(l) + " stands in for text that was left out; write every line"
			}
		}
	}
	return ""
}
