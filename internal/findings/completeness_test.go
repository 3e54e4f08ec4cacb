package findings

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

const (
	lintLine    = "cart.py:3:1: F401 unused\n"
	lintFinding = "line F401 unused"
	goFailure   = "--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tshop/a\t0.1s\n"
	redReport   = `<testsuite name="T" tests="2"><testcase name="a"/><testcase name="b"><failure/></testcase></testsuite>`
	oddResult   = `{"ruleId":"R1","message":{"text":"odd"},"locations":[{"physicalLocation":{"artifactLocation":{"uri":"cart.py"},"region":{"startLine":3}}}]`
)

type expectation struct {
	execution
	state string
	found []string
}

func expect(t *testing.T, cases map[string]expectation) {
	t.Helper()
	for name, c := range cases {
		if r := c.read(); state(r) != c.state || !slices.Equal(identities(r), c.found) {
			t.Errorf("%s: want %s %q, got:\n%s", name, c.state, c.found, render(r))
		}
	}
}

func printed(script string, exit int, output string, reports ...string) execution {
	return execution{script: script, exit: exit, output: output, reports: reports}
}

func TestLinters(t *testing.T) {
	one := []string{lintFinding}
	expect(t, map[string]expectation{
		"only findings":          {printed("lint", 1, "Checking 3 files\n"+lintLine+"Found 1 error.\n"), "complete", one},
		"a signal":               {printed("lint", 139, lintLine), "not ended", one},
		"an odd status":          {printed("lint", 3, lintLine), "not ended", one},
		"a later failure":        {printed("lint; t", 1, lintLine+"3 of 400 checks went wrong\n"), "not ended", one},
		"a cut list":             {printed("go build", 1, lintLine+"cart.py:9:1: too many errors\n"), "not ended", one},
		"an error with no place": {printed("lint", 1, "error: cannot read x\n"+lintLine), "not ended", []string{"crash error: cannot read x", lintFinding}},
		"a traceback": {
			printed("lint", 1, lintLine+"Traceback (most recent call last):\n  File \"/usr/lint.py\", line 1, in <module>\n    go()\nKeyError: 1\n"),
			"not ended", []string{"crash : : KeyError", lintFinding},
		},
		"prose":                      {printed("t", 1, "all good at 12:30: nothing to see\nnot ok, he said\nFAILED\n"), "not ended", nil},
		"outside the project":        {printed("lint", 1, "gone/x.py:3:1: odd\n"), "complete", []string{"crash odd"}},
		"numbers":                    {printed("lint", 1, "cart.py:3:89: E501 Long (101 > 88)"), "complete", []string{"line E501 Long (# > #)"}},
		"no extension":               {printed("lint", 1, "Dockerfile:3 DL3008 warning: Pin\n"), "complete", []string{"line DL3008 warning: Pin"}},
		"spaces and accents":         {printed("lint", 1, "mon café/(old) cart.js:3:1: odd\n"), "complete", []string{"line odd"}},
		"a warning explains nothing": {printed("cc cart.c && ./a.out", 1, "cart.c:2:7: warning: unused\n"), "not ended", []string{"line warning: unused"}},
	})
}

func TestRunners(t *testing.T) {
	testA := []string{"test shop/a TestA"}
	expect(t, map[string]expectation{
		"one name in two packages": {printed("go test", 1, goFailure+strings.ReplaceAll(goFailure, "/a", "/b")), "complete", []string{"test shop/a TestA", "test shop/b TestA"}},
		"repeated by -count":       {printed("go test", 1, "--- FAIL: TestA (0.00s)\n"+goFailure), "complete", testA},
		"-failfast":                {printed("go test -failfast", 1, goFailure), "not ended", testA},
		"a test's logs":            {printed("sh t.sh", 1, "cart.go:3: hello\nERROR: expected\n"+goFailure), "complete", testA},
		"lint beside tests":        {printed("sh t.sh", 1, lintLine+goFailure), "complete", []string{"test shop/a TestA", lintFinding}},
		"a package that did not build": {
			printed("go test ./...", 1, "# shop/cart\ncart/cart.go:3:1: undefined: sum\nFAIL\tshop/cart [build failed]\n"+goFailure+"FAIL\n"),
			"complete", []string{"test shop/a TestA", "line undefined: sum"},
		},
		"TAP directives":    {printed("t", 1, "1..3\nnot ok 1 - later # TODO\nnot ok 2 now\nnot ok 3\n"), "complete", []string{"test now", "test test 3"}},
		"TAP namesakes":     {printed("t", 1, "not ok 1 a\nnot ok 2 a\n1..2\n"), "complete", []string{"test a", "test a #2"}},
		"TAP short of plan": {printed("t", 0, "1..3\nok 1\n"), "not ended", nil},
		"TAP bails out":     {printed("t", 1, "1..1\nnot ok 1 a\nBail out!\n"), "not ended", []string{"test a"}},
		"Jest bails": {
			printed("npm test", 1, "FAIL ./cart.test.js\n  ● a\nTest Suites: 1 failed, 1 of 3 total\nTests:       1 failed, 1 total\n"),
			"not ended", []string{"test cart.test.js a"},
		},
		"assertions with no test": {
			printed("./t", 1, "cart.c:3: Failure\n  add(1, 2)\ncart.c:4: Failure\n  neg(1)\n"),
			"not ended", []string{"crash cart.c: add(1, 2)", "crash cart.c: neg(1)"},
		},
		"hidden output":             {printed("pytest >/dev/null", 0, ""), "complete", nil},
		"a quiet pytest, then lint": {printed("pytest -qq; lint", 1, "..   [100%]\n"+lintLine), "complete", []string{lintFinding}},
		"skipped modules": {
			printed("mvn test", 1, "[ERROR] a.T.b -- Time elapsed: 0 s <<< FAILURE!\n[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0\n[INFO] web ...... SKIPPED\n"),
			"ended", []string{"test a.T b"},
		},
	})
}

func TestMake(t *testing.T) {
	failed := lintLine + "make: *** [Makefile:2: lint] Error 1\n"
	with := func(script, makefile, output string) execution {
		return execution{script: script, exit: 2, output: output, makefile: makefile}
	}
	one := []string{lintFinding}
	expect(t, map[string]expectation{
		"the default goal":   {with("make", "lint:\n\tlint\n", failed), "complete", one},
		"a later line":       {with("make -k lint", "lint:\n\tlint\n\ttest\n", failed), "ended", one},
		"a later part":       {with("make lint", "lint:\n\tlint && test\n", failed), "ended", one},
		"a later goal":       {with("make lint test", "lint:\n\tlint\n", failed), "ended", one},
		"a dependent recipe": {with("make -k test", "lint:\n\tlint\ntest: lint\n\ttest\n", failed), "ended", one},
		"a silent failure":   {with("make -k lint t", "lint:\n\tlint\nt:\n\tfalse\n", failed+"make: *** [Makefile:4: t] Error 1\n"), "not ended", one},
		"a crashed recipe":   {with("make lint", "lint:\n\tlint\n", lintLine+"make: *** [Makefile:2: lint] Error 139\n"), "not ended", one},
	})
}

func TestReports(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(`<?xml version="1.0" encoding="UTF-16"?>` + redReport)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	sarif := func(run string) string { return `{"version":"2.1.0","runs":[{` + run + `}]}` }
	b, odd := []string{"test T b"}, []string{"line R1 odd"}
	expect(t, map[string]expectation{
		"explains unreadable output": {printed("t", 1, "no idea\n", redReport), "complete", b},
		"all green":                  {printed("t", 1, "", `<testsuite><testcase name="a"/></testsuite>`), "not ended", nil},
		"truncated":                  {printed("t", 1, "", strings.TrimSuffix(redReport, "</testsuite>")), "not ended", b},
		"empty":                      {printed("t", 0, "", ""), "not ended", nil},
		"counts more than it names":  {printed("t", 1, "", strings.Replace(redReport, "tests=", "failures=", 1)), "not ended", b},
		"a byte order mark":          {printed("t", 1, "", "\ufeff"+redReport), "complete", b},
		"UTF-16":                     {printed("t", 1, "", string(wide)), "complete", b},
		"Latin-1": {
			printed("t", 1, "", `<?xml version="1.0" encoding="ISO-8859-1"?>`+strings.Replace(redReport, `"b"`, "\"\xe9\"", 1)), "complete", []string{"test T é"},
		},
		"flaky":               {printed("t", 0, "", `<testsuite failures="1"><testcase name="a"><flakyFailure/></testcase></testsuite>`), "complete", nil},
		"another name":        {printed("t", 1, "1..2\nok 1 the a test\nnot ok 2 the b test\n", redReport), "complete", b},
		"another runner":      {printed("t", 1, goFailure, redReport), "complete", []string{"test T b", "test shop/a TestA"}},
		"a hidden pytest -x":  {printed("pytest -qx >log", 1, "", strings.Replace(redReport, `"T"`, `"pytest"`, 1)), "not ended", []string{"test pytest b"}},
		"SARIF":               {printed("t", 1, "cart.py:3:1: R1 odd\n", sarif(`"results":[`+oddResult+`}]`)), "complete", odd},
		"another tool's line": {printed("t", 1, lintLine, sarif(`"results":[`+oddResult+`}]`)), "complete", []string{lintFinding, "line R1 odd"}},
		"suppressed": {
			printed("t", 0, "", sarif(`"results":[`+oddResult+`,"suppressions":[{"kind":"inSource"}]},`+oddResult+`,"level":"note"}]`)), "complete", nil,
		},
		"a base and an escape": {
			printed("t", 1, "", sarif(`"results":[`+strings.Replace(oddResult, `"cart.py"`, `"(old)%20cart.js","uriBaseId":"B"`, 1)+
				`}],"originalUriBaseIds":{"B":{"uri":"file:///project/mon%20caf%C3%A9/"}}`)), "complete", odd,
		},
		"a tool that failed": {printed("t", 1, "", sarif(`"invocations":[{"executionSuccessful":false}],"results":[`+oddResult+`}]`)), "not ended", odd},
		"truncated SARIF":    {printed("t", 1, "", `{"runs":[{"results":[`+oddResult+`}`), "not ended", odd},
	})
}

func TestAReportCompletesAPytestThatNamesNothing(t *testing.T) {
	all := captures(t)
	for _, name := range []string{"pytest-unnamed", "pytest-silent"} {
		e := all[name]
		e.reports = all["pytest-report"].reports
		if r := e.read(); !r.Complete || len(r.Findings) < 3 || len(r.Passed) != 2 {
			t.Errorf("%s:\n%s", name, render(r))
		}
	}
}

func TestAMissingReportOrATimeoutHasNotEnded(t *testing.T) {
	reader := execution{}.reader()
	reader.MissingReport("out.xml")
	if r := reader.Finish(0, false); r.Ended || !strings.Contains(r.Gap, "out.xml") {
		t.Errorf("missing report:\n%s", render(r))
	}
	if r := (execution{}).reader().Finish(0, true); r.Ended || !r.TimedOut {
		t.Errorf("timeout:\n%s", render(r))
	}
}

func TestNamesakes(t *testing.T) {
	if f := printed("lint", 1, "util_test.go:3:1: odd\n").read().Findings[0]; f.File != "a/util_test.go" || !slices.Equal(f.Namesakes, []string{"b/util_test.go"}) {
		t.Errorf("a linter's line: %+v", f)
	}
	f := printed("go test", 1, "--- FAIL: TestA (0.00s)\n    util_test.go:3: no\nFAIL\nFAIL\tshop/b\t0.1s\n").read().Findings[0]
	if f.File != "b/util_test.go" || f.Test.File != f.File || f.Namesakes != nil {
		t.Errorf("a Go test: %+v", f)
	}
}

func TestFingerprint(t *testing.T) {
	of := func(output string) string { return printed("t", 1, output).read().Fingerprint }
	if of("a took 1.2s\nb\n") != of("b\na took 31ms") {
		t.Error("order or time changed the fingerprint")
	}
	long := strings.Repeat("x", 3*maxPiece)
	for _, pair := range [][2]string{{"3 of 400", "397 of 400"}, {"a\n", "a\na\na\n"}, {long + "1", long + "2"}} {
		if of(pair[0]) == of(pair[1]) {
			t.Errorf("%.20q and %.20q have one fingerprint", pair[0], pair[1])
		}
	}
}

func TestAScriptThatItsInterpreterRejectsDoesNotBuild(t *testing.T) {
	const rejected = "sh: 2: ./cart.sh: Syntax error: \")\" unexpected\n"
	for output, want := range map[string]bool{
		rejected: true,
		"my cart.sh: 2: Syntax error: Unterminated quoted string":                   true,
		"./cart.sh: line 2: syntax error near unexpected token `)'":                 true,
		"cart.sh: line 2: syntax error: unexpected end of file":                     true,
		"cart.sh: line 1: unexpected EOF while looking for matching `\"'":           true,
		`syntax error at cart.pl line 1, near "1)"`:                                 true,
		`cart.sh: line 1: 1 +: syntax error: operand expected (error token is "+")`: false,
		rejected + goFailure: false,
		"# shop/cart\n# [shop/cart]\ncart/cart.go:6:14: unreachable code\n": false,
	} {
		if got := printed("t", 1, output).read().Unbuilt; got != want {
			t.Errorf("%q: unbuilt is %t", output, got)
		}
	}
}

func TestQuotedSourceAndSuggestedFixesLeaveAListComplete(t *testing.T) {
	if r := captures(t)["ruff-fix-shown"].read(); !r.Complete || len(r.Findings) != 1 {
		t.Errorf("got:\n%s", render(r))
	}
}
