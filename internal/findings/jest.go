package findings

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	jestFile   = lazyregexp.New(`^ ?(PASS|FAIL) +(.+?\.\w+)(?: \([\d.]+ m?s.*\))?$`)
	jestSuites = starting("Test Suites: ", `.*?(?:(\d+) of )?(\d+) total$`)
	jsError    = holding("E", `^\s*((?:[A-Z]\w*)?(?:Error|Exception)\b.*)$`)
)

const jestRunner = "Jest"

// jest reads Jest's default and verbose reporters.
type jest struct {
	suite   string
	file    place
	failing bool
	current *failure
	named   int
	// inRecap says that the failures are being printed a second time, and closing that the counts have begun.
	inRecap, closing bool
}

func (j *jest) read(t *tally, l *line) bool {
	switch {
	case j.readHeading(t, l):
	case l.starts("No tests found"):
		t.ran(false)
	case jestSuites.matches(l):
		m, counts := jestSuites.groups(l), countsIn(l.text)
		if m[1] != "" && number(m[1])+counts["skipped"] < number(m[2]) {
			t.stop("Jest stopped at a failure; drop `--bail`")
		}
		t.start(jestRunner)
		j.closing = true
	case j.closing && l.starts("Tests: "):
		counts := countsIn(l.text)
		t.summary(jestRunner, counts["passed"], counts["failed"], j.named)
		*j = jest{}
	case !t.running[jestRunner]:
		return t.summaries > 0 && (l.starts("Snapshots: ") || l.starts("Time:  ") || l.starts("Ran all test suites"))
	case l.text == "Summary of all failing tests":
		j.inRecap, j.current = true, nil
	case l.starts("Jest: ") && strings.Contains(l.text, "threshold"):
		t.fail(&failure{key: withoutNumbers(l.text), detail: l.text})
	case j.inRecap:
	case l.starts("  ● ") && j.failing:
		j.fail(t, strings.TrimPrefix(l.text, "  ● "))
	case j.current != nil && j.current.unbuilt:
		t.transcribe(j.current, l.text)
		j.current.calledFrom(l.place)
		if m := jsError.groups(l); m != nil && j.current.detail == "" {
			j.current.sayOnly(m[1])
		}
	default:
		j.current.stackLine(t, l)
	}
	return true
}

func (j *jest) readHeading(t *tally, l *line) bool {
	if text := strings.TrimPrefix(l.text, " "); !strings.HasPrefix(text, "PASS ") && !strings.HasPrefix(text, "FAIL ") {
		return false
	}
	m := jestFile.FindStringSubmatch(l.text)
	if m == nil || t.running[vitestRunner] || strings.Contains(m[2], " > ") {
		return false
	}
	_, file := t.fileEnding(m[2])
	if !strings.Contains(m[2], ".js") && !strings.Contains(m[2], ".ts") && !strings.HasSuffix(m[2], "js") && !strings.HasSuffix(m[2], "ts") {
		return false
	}
	t.start(jestRunner)
	j.suite, j.file, j.failing, j.current = strings.TrimPrefix(m[2], "./"), file, m[1] == "FAIL", nil
	if !j.failing {
		t.finishSuite(j.suite)
	}
	return true
}

func (j *jest) fail(t *tally, name string) {
	switch name {
	case "Console":
		j.current = nil
	case "Test suite failed to run":
		j.current = t.notLoaded(j.suite, j.file)
	default:
		j.named++
		j.current = t.fail(failedTest(j.suite, name).in(j.file))
		t.finishSuite(j.suite)
	}
}
