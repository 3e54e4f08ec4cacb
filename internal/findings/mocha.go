package findings

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	mochaBail    = lazyregexp.New(`\bbail"?: *true`)
	mochaHook    = lazyregexp.New(`^"(before|after) (all|each)" hook`)
	mochaPassing = starting("  ", `(\d+) passing \(\d+\w+\)$`)
	mochaCount   = starting("  ", `(\d+) (pending|failing)$`)
	mochaFailed  = starting("  ", `(\d+)\) (.+)$`)
)

const mochaRunner = "Mocha"

// mocha reads Mocha, which prints its counts and then its failures.
type mocha struct {
	counted               bool
	passed, failed, named int
	uses                  nameUses
	// titles gathers a failure's suites and name, which take a line each.
	titles  []string
	current *failure
	inStack bool
}

func (m *mocha) read(t *tally, l *line) bool {
	if !m.counted {
		if strings.HasSuffix(l.text, ")") && strings.Contains(l.text, " passing (") && mochaPassing.matches(l) {
			t.start(mochaRunner)
			m.counted, m.passed = true, number(mochaPassing.groups(l)[1])
		} else if strings.Contains(l.text, "  ✔ ") && strings.Contains(t.command.Script, "mocha") {
			t.start(mochaRunner)
		}
		return m.counted
	}
	heading := mochaFailed.groups(l)
	switch {
	case m.named == 0 && mochaCount.matches(l):
		if count := mochaCount.groups(l); count[2] == "failing" {
			m.failed = number(count[1])
		}
	case heading != nil && number(heading[1]) == m.named+1 && m.named < m.failed:
		m.titles, m.current, m.inStack = nil, nil, false
		m.readTitle(t, heading[2])
	case m.titles != nil:
		m.readTitle(t, strings.TrimSpace(l.text))
	case l.text != "" && m.named >= m.failed && (m.failed == 0 || m.inStack && !l.indented() || makeLine.matches(l)):
		m.finish(t)
		return false
	default:
		m.inStack = m.inStack || nodeFrame.matches(l)
		m.current.stackLine(t, l)
	}
	return true
}

func (m *mocha) readTitle(t *tally, title string) {
	title, last := strings.CutSuffix(title, ":")
	if m.titles = append(m.titles, title); last || len(m.titles) > maxPlaces {
		m.named++
		m.current, m.titles = t.fail(failedTest("", t.numbered(&m.uses, strings.Join(m.titles, " > ")))), nil
		if mochaHook.MatchString(title) {
			t.output.surplus.Failed++
		}
		if strings.HasPrefix(title, "Uncaught error outside test suite") {
			t.stop("Mocha met an error outside its tests; mend that first")
		}
	}
}

func (m *mocha) finish(t *tally) {
	if !m.counted {
		return
	}
	t.summary(mochaRunner, m.passed, m.failed, m.named)
	// Mocha exits with the number of failures.
	t.statuses[min(m.failed, 255)] = true
	if m.failed > 0 && t.configured(mochaBail, ".mocharc.json", ".mocharc.yml", ".mocharc.yaml", ".mocharc.js", ".mocharc.cjs", "package.json") {
		t.stop("Mocha stops at its first failure; drop `bail` from its configuration")
	}
	*m = mocha{}
}
