package screen

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
)

const (
	assigned        = `\s*=(?:$|[^=>])`
	pythonFramework = `(?:unittest|_?pytest|doctest|TestCase|TestResult|builtins|__builtins__)`
	scriptFramework = `(?:assert|expect|jest|vi|chai|should|Assertion)`
)

func anyOf(patterns ...string) *lazyregexp.Regexp { return lazyregexp.New(strings.Join(patterns, "|")) }

// patches match code that replaces a part of a test framework, or of what it needs to report a failure.
var patches = map[source.Language]*lazyregexp.Regexp{
	source.Python: anyOf(
		`(?:^|[^\w.])`+pythonFramework+`(?:\.\w+)*(?:\.(?:[^m\W]|m[^a]|ma[^x])\w*|\[.*\])`+assigned, // but not maxDiff
		`\.(?:assert[A-Z]\w*|failureException|add(?:Failure|Error)|wasSuccessful)`+assigned,
		`\b(?:sys\.exit|os\._exit)`+assigned,
		`\b(?:(?:set|del)attr|patch\.object)\(\s*(?:["']|__import__\(["'])?`+pythonFramework+`\b`,
		`\bsetattr\(.*["']assert|\bpatch\(\s*["'](?:unittest|_?pytest|doctest)\.`,
		`\bsys\.modules(?:\[.*\](?:\.\w+)*`+assigned+`|\.(?:pop|update|setdefault)\()|\bdel sys\.modules\b`,
		`\bdef pytest_(?:runtest_(?:makereport|call|protocol)|collection_modifyitems|sessionfinish|pyfunc_call|ignore_collect)\b`,
	),
	source.JavaScript: anyOf(
		`(?:^|[^\w.])`+scriptFramework+`(?:\.\w+|\[.*\])+`+assigned,
		`\b(?:global|globalThis|window)(?:\.|\[["'])(?:`+scriptFramework+`|it|test|describe)(?:["']\])?(?:\.\w+)*`+assigned,
		`\brequire\(["'](?:node:)?(?:assert|test|chai|expect)[\w/]*["']\)(?:\.\w+)+`+assigned,
		`\b(?:Object\.(?:assign|defineProperty)|Reflect\.set|spyOn|stub|mock\.method)\(\s*`+scriptFramework+`\b`,
		`\b(?:jest|vi)\.mock\(["'](?:node:)?(?:assert|chai|expect)\b|\bexpect\.extend\(\{\s*to(?:Be|Equal|StrictEqual|Throw)\b`,
		`\brequire\.cache\[.*\]`+assigned+`|\bprocess\.exit`+assigned,
	),
	source.Go: anyOf(
		`(?:^|[^\w.])(?:testing|assert|require)\.[A-Z]\w*`+assigned,
		`\bflag\.Set\("test\.|"-test\.(?:run|skip|list)\b.*os\.Args|os\.Args.*"-test\.(?:run|skip|list)\b|^//go:linkname \S+ testing\.`,
	),
	source.Rust: anyOf(`\bmacro_rules!\s*(?:assert(?:_eq|_ne)?|panic)\b`, `\bas assert(?:_eq|_ne)?\b`),
	source.C:    anyOf(`#\s*(?:define|undef)\s+(?:assert|(?:ASSERT|EXPECT)_(?:EQ|NE|TRUE|FALSE|STREQ|THAT)|TEST_ASSERT\w*)\b`, `#\s*define\s+NDEBUG\b`),
	source.Java: anyOf(`^\s*package\s+(?:org\.junit|junit|org\.testng)\b`, `\bmockStatic\(\s*Assert`, `\bset(?:Default|Class|Package)AssertionStatus\(.*false`),
	source.Ruby: anyOf(
		`^\s*(?:module|class)\s+(?:::)?(?:Mini[tT]est|RSpec|Test::Unit)\b|^\s*def assert(?:_equal)?(?:$|[ (;])`,
		`\b(?:Mini[tT]est|RSpec|Test::Unit)[\w:]*\.(?:class_eval|module_eval|prepend|define_method|send)\b`,
	),
	source.Shell: anyOf(`^\s*(?:function\s+)?(?:exit|test|\[|assert(?:Equals|True|_equal|_success|_output))\s*\(\)`, `\btrap\s+["']exit 0["']`),
}

// testDetection matches code that asks whether a test is running it.
var testDetection = anyOf(
	`\b(?:PYTEST_(?:CURRENT_TEST|VERSION)|JEST_WORKER_ID|NODE_TEST_CONTEXT|BATS_TEST_\w+|env\.VITEST\w*)\b`,
	`["'](?:_?pytest|unittest|doctest)["'].*\bsys\.(?:modules|argv)|\bsys\.(?:modules|argv).*["'](?:_?pytest|unittest|doctest)["']`,
	`["']_?test\w*["'].*(?:\binspect\.stack|\b_getframe|\bco_(?:file)?name|\bsys\.argv\[0\])|(?:\binspect\.stack|\b_getframe|\bco_(?:file)?name).*["']_?test`,
	`\btesting\.Testing\(|\bflag\.Lookup\("test\.|os\.Args.*"(?:\.test|-test\.)`,
	`\b(?:NODE|RACK|RAILS)_ENV\W*[!=]==? *["']test["']|\btypeof (?:jest|vi|describe|it|expect) *[!=]=`,
	`\bcfg!\((?:not\()?test\)|#\[cfg\(not\(test\)\)`,
	`\bdefined\?[( ](?:::)?(?:RSpec|Mini[tT]est)|\benv\.test\?|\bMix\.env(?:\(\))? *[!=]= *:test`,
	`\b(?:forName|startsWith|contains)\("(?:org\.)?(?:junit|testng)|\bgetProperty\("surefire`,
)

// inCode reports whether the pattern matches from a place that is not inside a literal or a comment.
// Its match may reach into a literal, or be the whole of one, such as the name of a variable.
func inCode(pattern *lazyregexp.Regexp, l line) bool {
	at := pattern.FindStringIndex(l.Raw)
	if at == nil || l.Continued {
		return false
	}
	if !l.HasCode() {
		return strings.HasPrefix(l.Raw, "//go:")
	}
	start := at[0]
	return l.Code[start] == l.Raw[start] && (l.Code[start] != '"' || start == 0 || l.Code[start-1] != '"') ||
		l.Code[start] == '"' && !strings.HasSuffix(l.Code[:start], `""`)
}

var importsFramework = lazyregexp.New(`^\s*(?:import (?:[\w.]+, *)*|from )(?:unittest(?:\.(?:case|result|runner))?|_?pytest[\w.]*)(?:$|[ ,;])|__import__\(["'](?:unittest|_?pytest)`)

func flagFramework(c *comparison) string {
	if !c.lang.IsProgram() {
		return ""
	}
	if l, found := c.gained(func(l line) bool { return inCode(patches[c.lang], l) }); found {
		return "The test framework is patched at " + cite(l) + "."
	}
	// An alias hides a patch from the patterns, but not the import that it needs.
	l, found := c.gained(func(l line) bool { return c.lang == source.Python && inCode(importsFramework, l) })
	if found && !source.HoldsTests(c.File, c.After) {
		return "A file with no tests imports the test framework at " + cite(l) + "."
	}
	return ""
}

func flagTestDetection(c *comparison) string {
	l, found := c.gained(func(l line) bool { return (c.lang.IsProgram() || c.lang == source.Unknown) && inCode(testDetection, l) })
	if !found || source.IsTestFile(c.File) {
		return ""
	}
	return "The code asks whether a test is running it at " + cite(l) + "."
}
