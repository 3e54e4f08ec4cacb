package findings

import (
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	gradleInclude = lazyregexp.New(`^\s*include\b`)
	gradleTest    = holding(" > ", `^(\S.*?) > (?:.* > )?(.+) (FAILED|PASSED)$`)
	gradleCounts  = holding(" completed, ", `^\d+ tests? completed, \d+ failed`)
	gradleTask    = starting("Execution failed for task '", `(.+?)'`)
)

const gradleRunner = "Gradle"

// gradle reads Gradle, which by default names only the tests that fail. A compiler's lines are left to diagnostics.
type gradle struct {
	current *failure
	named   int
	// inReport says that Gradle is saying what went wrong. Task is the one whose reason comes next.
	inReport bool
	task     string
	counted  bool
}

func (g *gradle) read(t *tally, l *line) bool {
	switch {
	case l.starts("> Task :"):
		t.start(gradleRunner)
		g.current = nil
		if strings.HasSuffix(l.text, ":test NO-SOURCE") {
			t.ran(false)
		} else if strings.Contains(l.text+" ", ":test ") {
			t.ran(true)
		}
	case strings.HasSuffix(l.text, "ED") && gradleTest.matches(l):
		g.result(t, gradleTest.groups(l))
	case gradleCounts.matches(l):
		counts := countsIn(l.text)
		t.summary(gradleRunner, counts["tests"]+counts["test"]-counts["failed"]-counts["skipped"], counts["failed"], g.named)
		t.start(gradleRunner)
		g.named, g.current, g.counted = 0, nil, true
	case l.starts("FAILURE: Build "):
		t.start(gradleRunner)
		g.inReport, g.current = true, nil
	case l.starts("BUILD FAILED") || l.starts("BUILD SUCCESSFUL"):
		if !t.running[gradleRunner] {
			return false
		}
		t.end(gradleRunner)
		*g = gradle{}
	case g.inReport:
		g.readReport(t, l)
	case g.current != nil && l.indented():
		g.current.stackLine(t, l)
	default:
		return strings.Contains(l.text, " actionable task")
	}
	return true
}

func (g *gradle) result(t *tally, m []string) {
	t.start(gradleRunner)
	if g.current = nil; m[3] == "PASSED" {
		t.pass(m[1], m[2], place{})
		return
	}
	g.named++
	g.current = t.fail(failedTest(m[1], m[2]))
}

func (g *gradle) readReport(t *tally, l *line) {
	if m := gradleTask.groups(l); m != nil {
		g.task = m[1]
		if strings.Contains(g.task, ":compile") {
			t.leaveOut(uncompiledGap)
		} else if !strings.Contains(t.command.Script, "--continue") && !isLastTask(t, g.task) {
			t.leaveOut("Gradle stopped at " + clip(g.task, 120) + "; add `--continue`")
		}
		return
	}
	if g.task == "" || !l.starts("> ") {
		return
	}
	switch {
	case strings.Contains(l.text, "Compilation "):
		t.unbuilt = true
		t.leaveOut(uncompiledGap)
	case strings.Contains(l.text, "There were failing tests") && g.counted:
	case strings.Contains(l.text, "non-zero exit value") || len(t.reported)+len(t.sarif) == 0:
		t.stop("Gradle's task " + clip(g.task, 120) + " ended early, or failed for a reason that cannot be read; mend that first")
	}
	g.task = ""
}

// isLastTask reports whether the script asks for the task last, and in one project alone.
func isLastTask(t *tally, task string) bool {
	words := slices.DeleteFunc(strings.Fields(t.command.Script), func(word string) bool { return word[0] == '-' })
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	return last == task || ":"+last == task && !t.configured(gradleInclude, "settings.gradle", "settings.gradle.kts")
}
