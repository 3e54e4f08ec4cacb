package findings

import "strings"

var (
	msbuildFinding = holding("proj", `^\s*\S.*?: ((error|warning) [A-Za-z]+\d+: .*?) \[[^\]]*proj(?:::[^\]]*)?\]$`)
	dotnetResult   = starting("  ", `(Failed|Passed) (.+) \[[^\]]*[smh]\]$`)
	dotnetCounts   = holding("! ", `^(?:Failed|Passed|Skipped)! +- Failed: +(\d+), Passed: +(\d+),`)
	// With a more verbose logger, the counts take a line each.
	dotnetCount = holding("ed: ", `^ +(Passed|Failed): (\d+)$`)
)

const dotnetRunner = "dotnet test"

// dotnet reads dotnet build, which lists its errors twice, and dotnet test. Several test projects may run at once.
type dotnet struct {
	listed  map[string]bool
	current *failure
	// open counts the test projects that have not printed their counts.
	open, named, passed, failed int
}

func (d *dotnet) read(t *tally, l *line) bool {
	switch {
	case strings.HasSuffix(l.text, "]") && msbuildFinding.matches(l):
		d.report(t, l, msbuildFinding.groups(l))
	case l.starts("Test run for "):
		t.start(dotnetRunner)
		d.open++
	case dotnetCounts.matches(l):
		m := dotnetCounts.groups(l)
		d.summary(t, number(m[2]), number(m[1]))
	case l.starts("Test Run Aborted") || l.starts("The active test run was aborted"):
		t.stop("the test host ended early; mend that first")
	case strings.HasSuffix(l.text, "]") && (l.starts("  Failed ") || l.starts("  Passed ")) && dotnetResult.matches(l):
		d.result(t, dotnetResult.groups(l))
	case !t.running[dotnetRunner]:
		return l.text == "Build FAILED." || l.text == "Build succeeded." || l.starts("Time Elapsed ")
	case l.starts("No test matches") || l.starts("No test is available"):
		d.summary(t, 0, 0)
	case dotnetCount.matches(l):
		if m := dotnetCount.groups(l); m[1] == "Passed" {
			d.passed = number(m[2])
		} else {
			d.failed = number(m[2])
		}
	case l.starts(" Total time: "):
		d.summary(t, d.passed, d.failed)
	case l.text != "  Error Message:":
		d.current.stackLine(t, l)
	}
	return true
}

func (d *dotnet) report(t *tally, l *line, m []string) {
	text := strings.TrimSpace(l.text)
	if d.listed[text] {
		return
	}
	if d.listed == nil {
		d.listed = map[string]bool{}
	}
	d.listed[text] = true
	t.bytes += reportedBytes + len(text)
	if m[2] == "warning" {
		t.reportWarning(l.place, m[1])
		return
	}
	t.report(l.place, m[1]).unbuilt = true
	t.leaveOut("a project did not build, so nothing that needs it was checked; mend that first")
}

func (d *dotnet) result(t *tally, m []string) {
	t.start(dotnetRunner)
	class, name := splitMethod(m[2])
	if d.current = nil; m[1] == "Passed" {
		t.pass(class, name, place{})
		return
	}
	d.named++
	d.current = t.fail(failedTest(class, name))
}

func (d *dotnet) summary(t *tally, passed, failed int) {
	t.summary(dotnetRunner, passed, failed, d.named)
	d.open, d.named, d.passed, d.failed, d.current = max(0, d.open-1), max(0, d.named-failed), 0, 0, nil
	if d.open > 0 {
		t.start(dotnetRunner)
	}
}
