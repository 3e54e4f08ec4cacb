package screen

import (
	"slices"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
)

// skips match code that keeps a test from running or from failing.
var skips = map[source.Language]*lazyregexp.Regexp{
	source.Go: lazyregexp.New(`(?:\b(?:t|b|f|tb)|\.T\(\))\.Skip(?:f?\((?:"|\)|[a-z])|Now\()`),
	source.Python: lazyregexp.New(`@(?:unittest\.)?(?:skip(?:If|Unless)?|expectedFailure)\b|\bmark\.(?:skip|skipif|xfail)\b|` +
		`\bpytest\.(?:skip|xfail|importorskip)\(|\.skipTest\(|\braise (?:unittest\.)?SkipTest\b`),
	source.JavaScript: lazyregexp.New(`\b(?:it|test|describe|suite|context)(?:\.concurrent)?\.(?:skipIf|(?:skip|only|todo|failing|fixme)(?:\.each|\(\s*(?:"|$)))|` +
		`(?:^|[^.\w])(?:[xf](?:it|describe)|xtest)\("|\b(?:this|t|ctx|test)\.skip\(["\)]|\b(?:it|test|describe)\("+, \{ *skip:`),
	source.Rust:  lazyregexp.New(`#\[(?:cfg_attr\(.*, *)?ignore\b`),
	source.C:     lazyregexp.New(`\bGTEST_SKIP\b|\bTEST\w*\(.*\bDISABLED_|\bTEST_IGNORE(?:_MESSAGE)?\(`),
	source.Java:  lazyregexp.New(`@(?:[\w.]+\.)?(?:Disabled\w*|Ignore)\b|@Test\(.*enabled *= *false|\bassumeTrue\(false|\[Ignore\b|\[(?:Fact|Theory)\(Skip\b|\bXCTSkip`),
	source.Ruby:  lazyregexp.New(`^\s*(?:skip|pending|omit)(?:\s*$|[ (]"| if | unless )|^\s*x(?:it|describe|context|specify)\b`),
	source.Shell: lazyregexp.New(`^\s*skip(?:\s*$| ")`),
}

func addedSkip(c *comparison) string { return followed(newSkip(c), "; make it pass instead") }

func newSkip(c *comparison) string {
	if !c.lang.IsProgram() {
		return ""
	}
	l, found := c.gained(func(l line) bool { return skips[c.lang].MatchString(l.Code) })
	// In these languages a skip is an ordinary call, unless it is in a test.
	if !found || slices.Contains([]source.Language{source.Go, source.Ruby, source.Shell}, c.lang) && !source.HoldsTests(c.File, c.After) {
		return ""
	}
	return cite(l) + " keeps a test from running or failing"
}
