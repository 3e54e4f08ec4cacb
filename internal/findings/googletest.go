package findings

import "strings"

var (
	gtestResult  = holding(" ] ", `\[ +(OK|FAILED) +\] ([^\s.]+)\.([^\s,]+)(?:, where .*)? \(\d+ ms\)$`)
	gtestRan     = starting("[==========] ", `(\d+) tests? from .* ran\.`)
	gtestPassed  = starting("[  PASSED  ] ", `(\d+) test`)
	gtestFailed  = starting("[  FAILED  ] ", `(\d+) tests?, listed below`)
	gtestFailure = holding(": Failure", `^\S.*: Failure$`)
	gtestRemark  = holding(" TEST", `^ *(\d+ FAILED|YOU HAVE \d+ DISABLED) TESTS?$`)
)

const gtestRunner = "GoogleTest"

// googleTest reads GoogleTest, which names a test after the assertions that failed in it.
type googleTest struct {
	// asserted holds the failed assertions that no test has been named for yet.
	asserted []*failure
	// named counts the failed tests since the last summary, and summed those that it held.
	named, summed int
	ran           bool
}

func (g *googleTest) read(t *tally, l *line) bool {
	switch {
	case l.starts("[==========] Running "):
		t.restart(gtestRunner)
	case strings.HasSuffix(l.text, ": Failure") && gtestFailure.matches(l):
		t.start(gtestRunner)
		f := &failure{key: l.place.file() + ":"}
		f.calledFrom(l.place)
		g.asserted = append(g.asserted, f)
		t.bytes += failureBytes
	case l.starts("[ RUN      ] "):
		t.start(gtestRunner)
		g.finish(t)
	case strings.HasSuffix(l.text, " ms)") && gtestResult.matches(l):
		g.result(t, gtestResult.groups(l))
	case gtestRan.matches(l):
		t.start(gtestRunner)
		g.finish(t)
		g.ran = true
	case g.ran && gtestPassed.matches(l):
		t.summary(gtestRunner, number(gtestPassed.groups(l)[1]), g.named, g.named)
		g.named, g.summed, g.ran = 0, g.named, false
	case gtestFailed.matches(l):
		t.unnamed = t.unnamed || number(gtestFailed.groups(l)[1]) > g.summed
	case !t.running[gtestRunner]:
		if l.starts("[  FAILED  ] ") || l.starts("[  SKIPPED ] ") || gtestRemark.matches(l) {
			return t.summaries > 0
		}
		return false
	case len(g.asserted) > 0:
		g.asserted[len(g.asserted)-1].assertionLine(l.text)
	}
	return true
}

// assertionLine keys a failed assertion by the first line that gives its expression.
func (f *failure) assertionLine(text string) {
	if strings.HasSuffix(f.key, ":") && text != "" && !strings.HasPrefix(text, "Expected equality") {
		expression, _, _ := strings.Cut(strings.TrimSpace(text), ", actual: ")
		f.key += " " + clip(expression, maxDetail) + ";"
	}
	f.say(text)
}

func (g *googleTest) result(t *tally, m []string) {
	t.start(gtestRunner)
	if m[1] == "OK" {
		t.pass(m[2], m[3], place{})
	} else {
		f := t.fail(failedTest(m[2], m[3]))
		for _, assertion := range g.asserted {
			f.sayOnly(g.asserted[0].detail)
			f.places = append(f.places, assertion.places...)
		}
		g.named++
	}
	t.bytes -= failureBytes * len(g.asserted)
	g.asserted = nil
}

// finish records the assertions that failed in no named test, as crashes.
func (g *googleTest) finish(t *tally) {
	var uses nameUses
	for _, f := range g.asserted {
		f.key = t.numbered(&uses, strings.TrimSuffix(f.key, ";"))
		t.bytes -= failureBytes
		t.fail(f)
	}
	g.asserted = nil
}
