package findings

import "strings"

var (
	phpunitStart   = starting("PHPUnit ", `\d\S* (?:#\w+ )?by Sebastian`)
	phpunitSection = starting("There w", `(?:as|ere) \d+ (.+):$`)
	phpunitFailed  = holding(") ", `^\d+\) ([\w\\]+)::(\w+(?: with data set (?:#\d+|".*?"))?)`)
	phpunitPassed  = starting("OK (", `(\d+) tests?, `)
	phpunitCounts  = starting("Tests: ", `(\d+), Assertions: `)
)

const phpunitRunner = "PHPUnit"

// phpunit reads PHPUnit's default printer.
type phpunit struct {
	inFailures, atEnd bool
	current           *failure
	named             int
}

func (p *phpunit) read(t *tally, l *line) bool {
	switch {
	case phpunitStart.matches(l):
		t.restart(phpunitRunner)
	case !t.running[phpunitRunner]:
		return false
	case strings.HasSuffix(l.text, " (100%)"):
		p.atEnd = true
	case phpunitSection.matches(l):
		kind := strings.TrimSuffix(phpunitSection.groups(l)[1], "s")
		p.inFailures, p.current = kind == "failure" || kind == "error", nil
	case p.inFailures && phpunitFailed.matches(l):
		m := phpunitFailed.groups(l)
		// The JUnit report writes a namespace with dots.
		p.current = t.fail(failedTest(strings.ReplaceAll(m[1], `\`, "."), m[2]))
		p.named++
	case phpunitPassed.matches(l):
		p.summary(t, number(phpunitPassed.groups(l)[1]), 0)
	case l.starts("No tests executed!"):
		p.summary(t, 0, 0)
	case phpunitCounts.matches(l):
		counts := map[string]int{}
		for part := range strings.SplitSeq(strings.TrimSuffix(l.text, "."), ", ") {
			name, count, _ := strings.Cut(part, ": ")
			counts[name] = number(count)
		}
		failed := counts["Errors"] + counts["Failures"]
		p.summary(t, counts["Tests"]-failed-counts["Skipped"]-counts["Incomplete"], failed)
	case l.place.found() || l.text == "":
		p.current.endDetail()
		p.current.calledFrom(l.place)
	default:
		p.current.say(l.text)
	}
	return true
}

func (p *phpunit) summary(t *tally, passed, failed int) {
	if failed > 0 && !p.atEnd {
		t.stop("PHPUnit was not seen to reach 100%; drop `--stop-on-failure`, and let it print its progress")
	}
	t.summary(phpunitRunner, passed, failed, p.named)
	t.statuses[2] = true
	*p = phpunit{}
}
