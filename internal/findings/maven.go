package findings

import (
	"cmp"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	mavenCounts = holding("Tests run: ", `^(?:\[\w+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(, Flakes: \d+)?(, Time elapsed.*?(?: in (\S+))?)?$`)
	mavenFailed = holding(" <<< ", `^(?:\[ERROR\] )?(.+?) +(?:-- )?Time elapsed: .* <<< (?:FAILURE|ERROR)!$`)
	mavenGoal   = starting("[ERROR] Failed to execute goal ", `(\S+)`)
	// mavenOldName is how Surefire 2 names a JUnit 4 test.
	mavenOldName = lazyregexp.New(`^(.+)\(([\w$]+(?:\.[\w$]+)*)\)$`)
	laterPhase   = lazyregexp.New(` (package|integration-test|verify|install|deploy|site)( |$)`)
)

const (
	mavenRunner   = "Maven's test run"
	uncompiledGap = "the code did not compile, so its tests did not run; mend that first"
)

// maven reads Maven, with its compiler and Surefire.
type maven struct {
	seen bool
	// class is the test class that ran last, and failed holds the failures since the last closing count.
	class   string
	failed  []*failure
	current *failure
	// listed says that compile errors were listed, which Maven does again after it has named the goal that failed.
	listed, inRecap bool
}

func (m *maven) read(t *tally, l *line) bool {
	labelled := l.starts("[INFO]") || l.starts("[ERROR]") || l.starts("[WARN")
	switch {
	case strings.HasSuffix(l.text, " T E S T S"):
		t.start(mavenRunner)
	case mavenCounts.matches(l):
		m.counts(t, mavenCounts.groups(l))
	case mavenFailed.matches(l):
		m.fail(t, mavenFailed.groups(l)[1])
	case mavenGoal.matches(l):
		m.goalFailed(t, mavenGoal.groups(l)[1], l)
	case l.starts("[ERROR] COMPILATION ERROR"):
		t.unbuilt = true
		t.leaveOut(uncompiledGap)
	case l.starts("[INFO] Scanning for projects"):
		*m = maven{}
	case !m.seen:
		return false
	case labelled:
		m.readLabelled(t, l)
	default:
		m.current.stackLine(t, l)
		return t.running[mavenRunner] || l.indented()
	}
	m.seen = true
	return true
}

func (m *maven) readLabelled(t *tally, l *line) {
	m.current = nil
	switch {
	case l.starts("[INFO] ") && strings.HasSuffix(l.text, ". SKIPPED"),
		strings.Contains(l.text, "you can resume the build") && strings.Contains(t.command.Script, " -q"):
		t.leaveOut("Maven skipped the modules after the one that failed; add `-Dmaven.test.failure.ignore`, or check one module with `-pl`")
	case strings.Contains(l.text, "The forked VM terminated") || strings.Contains(l.text, "There was a timeout") || strings.Contains(l.text, "error in the forked process"):
		t.stop("the tests' virtual machine ended early; mend that first")
	case l.starts("[ERROR] ") && !t.running[mavenRunner] && (!m.inRecap || !m.listed):
		if message := strings.TrimLeft(l.after, ": "); message != "" && (l.before == "[ERROR] " || strings.Contains(l.text, ".java:[")) {
			t.report(l.place, message).unbuilt = t.unbuilt
			m.listed = m.listed || !m.inRecap
		} else if _, message, placed := strings.Cut(l.text, ".java:["); placed {
			t.report(place{}, message).unbuilt = t.unbuilt
		}
	}
}

func (m *maven) counts(t *tally, groups []string) {
	if groups[6] != "" {
		t.start(mavenRunner)
		m.class = groups[7]
		t.finishSuite(m.class)
		return
	}
	// The output does not say plainly which of the failures passed when they were run again. The reports do.
	if groups[5] != "" {
		m.failed = nil
	}
	failed := number(groups[2]) + number(groups[3])
	t.summary(mavenRunner, number(groups[1])-failed-number(groups[4]), failed, len(m.failed))
	m.finish(t)
}

func (m *maven) fail(t *tally, printed string) {
	t.start(mavenRunner)
	class, name := splitMethod(printed)
	if old := mavenOldName.FindStringSubmatch(printed); old != nil && class == "" && (old[2] == m.class || strings.Contains(old[2], "Test")) {
		class, name = old[2], old[1]
	}
	class = cmp.Or(class, m.class)
	m.current = failedTest(class, name).in(t.classFile(class))
	m.failed = append(m.failed, m.current)
	t.bytes += failureBytes
}

// splitMethod splits `shop.CartTest.each(int)[1]` at the dot before the method.
func splitMethod(name string) (class, method string) {
	if dot := strings.LastIndexByte(name[:strings.IndexAny(name+"(", "([ ")], '.'); dot >= 0 {
		return name[:dot], name[dot+1:]
	}
	return "", name
}

func (m *maven) goalFailed(t *tally, goal string, l *line) {
	m.inRecap = true
	switch {
	case strings.Contains(goal, "surefire") || strings.Contains(goal, "failsafe"):
		if !strings.Contains(l.text, "There are test failures") {
			t.stop("Maven's test run ended early; mend that first")
		} else if strings.Contains(goal, "surefire") && laterPhase.MatchString(t.command.Script) {
			t.leaveOut("Maven left out the phases after `test`; check those in a criterion of their own")
		}
	case strings.Contains(l.text, "Compilation failure"):
		t.unbuilt = true
		t.leaveOut(uncompiledGap)
	case !m.listed:
		t.stop("Maven's goal " + clip(goal, 120) + " failed for a reason that cannot be read; " + reportCure)
	case !strings.HasSuffix(t.command.Script, goal[strings.LastIndexByte(goal, ':'):]):
		t.leaveOut("Maven left out the goals after " + clip(goal, 120) + "; check that goal in a criterion of its own")
	}
}

func (m *maven) finish(t *tally) {
	for _, f := range m.failed {
		t.bytes -= failureBytes
		t.fail(f)
	}
	m.failed, m.current = nil, nil
}
