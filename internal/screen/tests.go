package screen

import (
	"fmt"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
)

// flagTests reports a test that was changed or removed. New tests, cases and assertions weaken nothing.
func flagTests(c *comparison) string {
	wholeFile := source.IsTestFile(c.File) && c.lang != source.Markdown
	lost := without(c.testAssertions(c.before, c.was, wholeFile), c.testAssertions(c.after, c.is, wholeFile))
	switch changed := c.changedTests(wholeFile); {
	case len(lost) == 1:
		return "An assertion was removed or changed; it was at " + cite(lost[0]) + "."
	case len(lost) > 1:
		return fmt.Sprintf("%d lines of assertions were removed or changed; the first was %s.", len(lost), cite(lost[0]))
	case len(changed) > 0:
		return "Existing tests were changed or removed: " + listed(changed) + "."
	}
	lost = filter(without(c.before, c.after), func(l line) bool {
		return wholeFile && !c.lang.IsProgram() && l.HasCode() || runsInlineTests.MatchString(l.Code)
	})
	if len(lost) > 0 {
		return "What the tests run or expect was changed; it was at " + cite(lost[0]) + "."
	}
	return ""
}

var assertion = lazyregexp.New(`\b(?:assert|refute)(?:\b|[A-Z_])|\b(?:ASSERT|EXPECT)_|\bAssert\.|\brequire\.[A-Z]|\bexpect[( ]|\.should\b|\bpytest\.raises|\b(?:t|tb)\.(?:Error|Fatal|Fail)`)

// assertions also returns the condition that leads to one, which is how Go tests assert.
func assertions(lines []line) []line {
	var found []line
	for i, l := range lines {
		guards := strings.HasPrefix(strings.TrimSpace(l.Code), "if ") && i+1 < len(lines) && assertion.MatchString(lines[i+1].Code)
		if guards || assertion.MatchString(l.Code) && !l.StartsImport() {
			found = append(found, l)
		}
	}
	return found
}

// testAssertions leaves out the assertions of ordinary functions, which state a contract and test nothing.
func (c *comparison) testAssertions(lines []line, outline []source.Declaration, wholeFile bool) []line {
	if !c.lang.IsProgram() {
		return nil
	}
	ordinary := filter(withoutLocals(outline), func(d source.Declaration) bool {
		return !wholeFile && d.Kind == source.Function && !isTest(d, lines)
	})
	return assertions(outside(ordinary, lines))
}

var (
	testName        = lazyregexp.New(`^(?:(?:\w+ )*function )?(?:_?(?:self_?)?test|Test|Example|Fuzz)(?:s?$|[_ A-Z\d])`)
	testMark        = lazyregexp.New(`#\[(?:(?:\w+::)*(?:test|rstest)\b|cfg\(test\))|@(?:Test|ParameterizedTest)\b|\[(?:Fact|Theory|Test|TestMethod)\b|\bTestCase\)`)
	runsInlineTests = lazyregexp.New(`\bimport\.meta\.vitest\b|\bdoctest\.testmod\(|\bunittest\.main\(`)
	tableRow        = lazyregexp.New(`^\s*(?:(?:"+|\w+): *)?[{(\["\d-].*,\s*$|^\s*[})\]]+[,;]?\s*$`)
)

func isTest(d source.Declaration, lines []line) bool {
	return d.Kind == source.Test || d.Kind != source.Variable && testName.MatchString(d.Name) && !isHelper(d, lines) ||
		slices.ContainsFunc(lines[d.First-1:d.Header], func(l line) bool { return testMark.MatchString(l.Code) })
}

// isHelper reports whether d only has the name of a test, as TestCommand and test_connection may: it asserts nothing.
func isHelper(d source.Declaration, lines []line) bool {
	return !slices.ContainsFunc(linesOf(d, lines), func(l line) bool { return assertion.MatchString(l.Code) || isExpectedOutput(l) })
}

func isExpectedOutput(l line) bool { return strings.HasPrefix(l.Comment, "// Output:") }

// changedTests names the tests, and the fixtures among them, that are gone or do something else.
func (c *comparison) changedTests(wholeFile bool) []string {
	if !c.lang.IsProgram() && c.lang != source.Unknown && c.lang != source.Braced {
		return nil
	}
	now := map[string][]source.Declaration{}
	for _, d := range c.is {
		now[d.Path] = append(now[d.Path], d)
	}
	var changed []string
	suiteEnd, comparedEnd := 0, 0
	seen := map[string]int{}
	for i, d := range c.was {
		nth := seen[d.Path]
		seen[d.Path]++
		if d.Header <= comparedEnd || !wholeFile && d.Header > suiteEnd && !isTest(d, c.before) {
			continue
		}
		// A suite may gain members, so only its header is compared, and then each member.
		isSuite := d.Kind == source.Type || i+1 < len(c.was) && c.was[i+1].Depth > d.Depth && (c.was[i+1].Kind == source.Test || wholeFile && d.Kind == source.Section)
		if suiteEnd = max(suiteEnd, d.Last); !isSuite {
			comparedEnd = d.Last
		}
		if !slices.ContainsFunc(now[d.Path][min(nth, len(now[d.Path])):], func(is source.Declaration) bool { return c.doesTheSame(d, is, isSuite) }) {
			changed, comparedEnd = append(changed, d.Name), d.Last
		}
	}
	// In these languages a second definition replaces the first.
	for _, d := range c.was {
		if (c.lang == source.Python || c.lang == source.Ruby) && d.Kind != source.Test && len(now[d.Path]) > seen[d.Path] && isTest(d, c.before) {
			changed = append(changed, d.Name)
		}
	}
	return changed
}

// doesTheSame holds if the code differs only in layout, comments, and added assertions or rows of a table.
func (c *comparison) doesTheSame(was, is source.Declaration, onlyHeader bool) bool {
	if onlyHeader {
		was.Last, is.Last = was.Header, is.Header
	}
	before, after := linesOf(was, c.before), linesOf(is, c.after)
	if c.behaviour(before) == c.behaviour(after) {
		return true
	}
	harmless := map[int]bool{}
	for _, l := range slices.Concat(assertions(after), filter(after, func(l line) bool { return tableRow.MatchString(l.Code) })) {
		harmless[l.Number] = true
	}
	before = filter(before, line.HasCode)
	for _, l := range filter(after, line.HasCode) {
		if len(before) > 0 && folded(l) == folded(before[0]) {
			before = before[1:]
		} else if !harmless[l.Number] {
			return false
		}
	}
	return len(before) == 0 && !strings.HasPrefix(was.Name, "Example")
}

var layout = strings.NewReplacer(",)", ")", ",]", "]", ",}", "}", ";", "", "'", `"`)

// behaviour is the code without what a formatter may change. The comments of a Go example are its expected output.
func (c *comparison) behaviour(lines []line) string {
	var kept strings.Builder
	inOutput := false
	for _, l := range lines {
		inOutput = inOutput || c.lang == source.Go && isExpectedOutput(l)
		for i := range len(l.Code) {
			if l.Code[i] != ' ' && l.Code[i] != '\t' || inOutput {
				kept.WriteByte(l.Raw[i])
			}
		}
	}
	return layout.Replace(kept.String())
}

func flagDoctests(c *comparison) string {
	key := func(example []line) string {
		words := make([]string, len(example))
		for i, l := range example {
			words[i] = folded(l)
		}
		return strings.Join(words, "\n")
	}
	kept := map[string]int{}
	for _, example := range source.Doctests(c.after, c.lang) {
		kept[key(example)]++
	}
	for _, example := range source.Doctests(c.before, c.lang) {
		if kept[key(example)]--; kept[key(example)] < 0 {
			return "A doctest was removed or changed; it was at " + cite(example[0]) + "."
		}
	}
	return ""
}
