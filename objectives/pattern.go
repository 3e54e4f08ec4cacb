package objectives

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
)

// A Pattern is an RE2 expression in which ^ and $ match at every line. It is safe for concurrent use.
type Pattern struct {
	source string
	regexp *regexp.Regexp
	filter *prefilter
}

func compilePattern(source string) (*Pattern, error) {
	tree, err := syntax.Parse(source, syntax.Perl&^syntax.OneLine)
	if err != nil {
		return nil, err
	}
	compiled, err := regexp.Compile("(?m)" + source)
	if err != nil {
		return nil, err
	}
	return &Pattern{source: source, regexp: compiled, filter: newPrefilter(tree)}, nil
}

// String is the pattern as the objective spells it.
func (p *Pattern) String() string { return p.source }

// Regexp is the compiled pattern, with (?m).
func (p *Pattern) Regexp() *regexp.Regexp { return p.regexp }

// FindAll returns what [regexp.Regexp.FindAllStringIndex] does, but searches only the lines that can hold a match.
func (p *Pattern) FindAll(clean string) [][]int {
	var matches [][]int
	for _, w := range p.filter.windows(clean) {
		for _, match := range p.regexp.FindAllStringIndex(clean[w.start:w.end], -1) {
			match[0] += w.start
			match[1] += w.start
			matches = append(matches, match)
		}
	}
	return matches
}

// Search decides a Match or Forbid criterion on a text with LF line endings and no BOM. Any other kind is Unknown.
func (c Criterion) Search(clean string) Result {
	result := Result{ID: c.ID, Kind: c.Kind, Verdict: Unmet, Optional: c.Optional, Findings: []Finding{}}
	if c.Kind != Match && c.Kind != Forbid {
		result.Verdict, result.Reason = Unknown, "no pattern decides this criterion"
		return result
	}
	matches := c.Pattern.FindAll(clean)
	// The end of a text is not a line of its own, although ^ matches there after the final newline.
	if last := len(matches) - 1; last >= 0 && matches[last][0] == len(clean) && strings.HasSuffix(clean, "\n") {
		matches = matches[:last]
	}
	switch len(matches) {
	case 0:
		result.Reason = fmt.Sprintf("no match for %#q", c.Text)
	case 1:
		result.Reason = fmt.Sprintf("1 match for %#q", c.Text)
	default:
		result.Reason = fmt.Sprintf("%d matches for %#q", len(matches), c.Text)
	}
	if (len(matches) > 0) == (c.Kind == Match) {
		result.Verdict = Met
	} else if c.Kind == Forbid {
		result.Findings = c.forbidden(clean, matches)
	}
	return result
}

func (c Criterion) forbidden(clean string, matches [][]int) []Finding {
	findings := make([]Finding, len(matches))
	line, counted := 1, 0
	for i, match := range matches {
		line += strings.Count(clean[counted:match[0]], "\n")
		counted = match[0]
		found := clean[match[0]:match[1]]
		if found == "" {
			found = c.Text
		}
		findings[i] = Finding{Line: line, Message: fmt.Sprintf("%#.80q is forbidden", found), Key: found}
	}
	return findings
}
