package findings

import (
	"cmp"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	pytestBanner    = starting("=", `=* (.+?) =+$`)
	pytestCounts    = holding(" in ", `^(?:=+ )?((?:no tests ran|no tests collected|\d[\d/]* (?:tests? collected|subtests \w+|passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?|rerun))(?:, \d+ [a-z ]+| \(\d+ deselected\))*) in \d[\d.]*(?:s| seconds)(?: \(.*\))?(?: =+)?$`)
	pytestProgress  = holding("%]", `^(?:\S+ )?[.FEsxXRu,-]+ +\[ *(\d+)%\]$`)
	pytestPassed    = holding("PASSED", `^(?:(?:\[gw\d+\] \[ *\d+%\] )?PASSED (\S+?)::(.+)|(\S.*?)::(.+?)(?: <- \S+)? PASSED(?: +\[.*\])?)$`)
	pytestFailed    = lazyregexp.New(`^(?:FAILED|ERROR|SUBFAILED((?:\[.*?\] )?\(.*?\)|\[.*?\])) (.+?)(?:::([^ \[]+(?:\[.*?\])?))?(?: - (.*))?$`)
	pytestTitle     = starting("_", `_* (?:ERROR (?:collecting|at \w+ of) )?(_*[^_ ].*) _+$`)
	pytestStopped   = starting("!", `!* (.+?) !+$`)
	pytestExitFirst = lazyregexp.New(`(?:pytest|addopts).*[ "'=](-[qvsl]*x[qvsl]*|--exitfirst|--maxfail)\b`)
	pytestRaised    = starting("E ", `\s*([\w.]+(?:Error|Exception)\b.*)$`)
)

const pytestRunner = "pytest"

// pytest takes names from the closing summary, and places from the reports above it.
type pytest struct {
	// reports holds what was printed under each title, and current is the one that is being printed.
	reports   map[string][]*failure
	current   *failure
	inSummary bool
	named     int
	// atEnd says that the progress reached 100%, which is all that -qq shows of the end.
	atEnd, sawFailure bool
	// inner counts the sessions that a test has run, and whose output is being shown.
	inner int
	// alsoPassed has each test that the summary names, and whether pytest counts it as passed too. It does so if only
	// subtests or the teardown failed. NotSetUp has the titles of the tests that failed before they began.
	alsoPassed map[[2]string]bool
	notSetUp   map[string]bool
}

func (p *pytest) read(t *tally, l *line) bool {
	if m := pytestCounts.groups(l); m != nil {
		p.summary(t, countsIn(strings.ReplaceAll(m[1], "subtests passed", "")), m[1])
		return true
	}
	if m := pytestBanner.groups(l); m != nil {
		p.banner(t, m[1])
	} else if strings.HasSuffix(l.text, "%]") && (t.running[pytestRunner] || pytestProgress.matches(l)) {
		t.start(pytestRunner)
		p.atEnd, p.sawFailure = strings.HasSuffix(l.text, "[100%]"), p.sawFailure || strings.ContainsAny(l.text, "FE")
	}
	if !t.running[pytestRunner] {
		return false
	}
	t.sawPytest = true
	switch {
	case p.inner > 0:
	case pytestStopped.matches(l):
		t.stop(pytestGap(pytestStopped.groups(l)[1]))
	case l.starts("INTERNALERROR>"):
		t.stop("pytest itself crashed; mend that first")
	case (p.inSummary || p.reports == nil) && pytestPassed.matches(l):
		m := pytestPassed.groups(l)
		suite, name := pytestName(m[1]+m[3], m[2]+m[4])
		t.pass(suite, name, t.file(m[1]+m[3]))
	case p.inSummary:
		p.readSummary(t, l)
	default:
		p.readReport(t, l)
	}
	// With -qq no closing line comes, so what follows the summary may be another tool's.
	return !p.atEnd || p.reports != nil && !p.inSummary || p.inSummary && !makeLine.matches(l) || pytestBanner.matches(l) || strings.HasSuffix(l.text, "%]")
}

func (p *pytest) banner(t *tally, title string) {
	p.current = nil
	switch title {
	case "test session starts":
		if p.reports != nil && !p.inSummary {
			p.inner++
			return
		}
		p.finish(t)
		t.restart(pytestRunner)
		*p = pytest{}
	case "short test summary info":
		t.start(pytestRunner)
		p.inSummary = p.inner == 0
	case "FAILURES", "ERRORS", "warnings summary", "PASSES":
		t.start(pytestRunner)
		if p.reports == nil {
			p.reports, p.notSetUp = map[string][]*failure{}, map[string]bool{}
		}
	}
}

func (p *pytest) summary(t *tally, counts map[string]int, text string) {
	if p.inner > 0 {
		p.inner--
		return
	}
	t.summary(pytestRunner, counts["passed"], counts["failed"]+counts["error"]+counts["errors"], p.named)
	for _, alsoPassed := range p.alsoPassed {
		switch {
		case !alsoPassed:
		case len(p.reports) == 0:
			t.output.doubtfulPasses++
		default:
			t.output.surplus.Passed++
		}
	}
	t.ranSome = t.ranSome || counts["xfailed"]+counts["xpassed"] > 0
	if strings.Contains(text, "collected") {
		t.ran(false)
	}
	*p, t.sawPytest = pytest{}, true
}

// checkUnseenPytest looks for what stopped a pytest whose output was hidden. Its report does not say that it stopped.
func (t *tally) checkUnseenPytest() {
	if pytestExitFirst.MatchString(t.command.Script) || t.configured(pytestExitFirst, "pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini") {
		t.stop(pytestGap("stopping after"))
	}
	if len(t.unloaded) == len(t.junit.failures) && t.junit.total().Passed == 0 {
		t.stop(pytestGap("during collection"))
	}
}

func pytestGap(said string) string {
	switch {
	case strings.Contains(said, "during collection"):
		return "pytest ran no test, because a file did not load; mend it, or add `--continue-on-collection-errors`"
	case strings.Contains(said, "stopping after"):
		return "pytest stopped at a failure; drop `-x` or `--maxfail`"
	}
	return "pytest was interrupted (" + clip(said, 80) + ")"
}

func (p *pytest) readReport(t *tally, l *line) {
	if m := pytestTitle.groups(l); m != nil && p.reports != nil {
		p.current = &failure{}
		if strings.Contains(l.text, "_ ERROR at setup of ") {
			p.notSetUp[m[1]] = true
		}
		p.reports[m[1]] = append(p.reports[m[1]], p.current)
		t.bytes += failureBytes + len(l.text)
		return
	}
	if l.starts("-") && strings.Contains(l.text, "- Captured ") {
		p.current = nil
	}
	p.current.pytestLine(t, l)
}

// pytestLine reads a line of pytest's traceback, which ends at the fault.
func (f *failure) pytestLine(t *tally, l *line) {
	if f == nil {
		return
	}
	// Lines at this indent only quote the source around the line that failed.
	if !l.starts("    ") {
		t.transcribe(f, l.text)
	}
	f.reached(l.place)
	if l.starts("E ") && (f.detail == "" || strings.HasPrefix(f.detail, "File ") && pytestRaised.matches(l)) {
		f.sayOnly(l.text[1:])
	}
}

func (p *pytest) readSummary(t *tally, l *line) {
	m := pytestFailed.FindStringSubmatch(l.text)
	if m == nil {
		return
	}
	p.named++
	subtest, path, test, reason := m[1], m[2], m[3], m[4]
	suite, name := pytestName(path, test)
	title := strings.ReplaceAll(strings.TrimSpace(cmp.Or(test, path)+" "+subtest), "::", ".")
	var f *failure
	if test == "" {
		f = t.notLoaded(suite, t.file(path))
	} else {
		f = failedTest(suite, strings.TrimSpace(name+" "+subtest)).in(t.file(path))
		f.whole = newTest("", name).Name
		f = t.fail(f)
		p.countOnce(t, [2]string{f.test.Suite, f.whole}, !l.starts("FAILED") && !p.notSetUp[title])
	}
	if queue := p.reports[title]; len(queue) > 0 {
		if p.reports[title] = queue[1:]; f.detail == "" {
			f.detail, f.places, f.printed = queue[0].detail, queue[0].places, queue[0].printed
		}
		t.bytes -= failureBytes
	}
	// The summary's reason is cut to the terminal's width.
	f.sayOnly(cmp.Or(f.detail, reason))
}

// countOnce notes one line of the summary, which may hold several for a test.
func (p *pytest) countOnce(t *tally, test [2]string, mayHavePassed bool) {
	if p.alsoPassed == nil {
		p.alsoPassed = map[[2]string]bool{}
	}
	passed, named := p.alsoPassed[test]
	if named {
		t.output.surplus.Failed++
	}
	p.alsoPassed[test] = mayHavePassed && (passed || !named)
}

// pytestName names a test as pytest's JUnit report does: by its dotted module and class, and its function.
func pytestName(path, test string) (suite, name string) {
	suite = strings.ReplaceAll(strings.TrimSuffix(path, ".py"), "/", ".")
	function, _, _ := strings.Cut(test, "[")
	if end := strings.LastIndex(function, "::"); end >= 0 {
		return suite + "." + strings.ReplaceAll(test[:end], "::", "."), test[end+2:]
	}
	return suite, test
}

// finish accepts other signs of the end from a pytest that is too quiet to print its counts.
func (p *pytest) finish(t *tally) {
	if t.running[pytestRunner] && p.atEnd && (!p.sawFailure && p.named == 0 || t.junit.counts != nil) {
		// What came after pytest's last line was not its tests' logs.
		later := t.step
		t.ran(true)
		t.end(pytestRunner)
		t.step = later
	}
}
