package findings

import "strings"

var (
	minitestCounts  = holding(" assertions, ", `^\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors, \d+ skips`)
	minitestHeading = holding(":", `^(?: *\d+\) )?(Failure|Error|Skipped):$`)
	minitestName    = holding("#", `^(.+?)#(.+?)(?: \[.*\])?:$`)
	minitestPassed  = holding(" s = .", `^(.+?)#(.+) = [\d.]+ s = \.$`)
)

const minitestRunner = "minitest"

// minitest reads Ruby's minitest, as it prints by itself and under Rails.
type minitest struct {
	wantsName bool
	current   *failure
	named     int
}

func (m *minitest) read(t *tally, l *line) bool {
	switch {
	case l.starts("Run options: ") && strings.Contains(l.text, "--seed"):
		t.restart(minitestRunner)
	case minitestCounts.matches(l):
		counts := countsIn(l.text)
		failed := counts["failures"] + counts["errors"]
		t.summary(minitestRunner, counts["runs"]+counts["tests"]-failed-counts["skips"], failed, m.named)
		*m = minitest{}
	case !t.running[minitestRunner]:
		return l.starts("You have skipped tests.")
	case l.starts("Interrupted. Exiting"):
		t.stop("minitest was interrupted; drop `--fail-fast`")
	case minitestHeading.matches(l):
		m.wantsName, m.current = minitestHeading.groups(l)[1] != "Skipped", nil
	case m.wantsName && minitestName.matches(l):
		name := minitestName.groups(l)
		m.wantsName, m.current = false, t.fail(failedTest(name[1], name[2]).in(l.place))
		m.current.calledFrom(l.place)
		m.named++
	case minitestPassed.matches(l):
		name := minitestPassed.groups(l)
		t.pass(name[1], name[2], place{})
	case l.place.found() || l.text == "":
		m.current.endDetail()
		m.current.calledFrom(l.place)
	default:
		m.current.say(l.text)
	}
	return true
}
