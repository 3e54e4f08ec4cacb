package findings

import "strings"

var (
	vitestStart  = starting(" RUN ", ` v\d`)
	vitestFailed = starting(" FAIL  ", `(.+?)(?: > (.+)| \[ .+ \])$`)
	vitestFile   = starting(" ✓ ", `(.+?) +\(\d+ tests?\b`)
	vitestFiles  = starting(" Test Files  ", `(.*?)(?: \((\d+)\))?$`)
	vitestTests  = starting("      Tests  ", `(.*?)(?: \((\d+)\))?$`)
)

const vitestRunner = "Vitest"

// vitest reads Vitest's default and verbose reporters.
type vitest struct {
	// alike are the tests that failed alike, which share the report under the last of their headings.
	alike  []*failure
	inBody bool
	named  int
}

func (v *vitest) read(t *tally, l *line) bool {
	switch {
	case vitestStart.matches(l):
		t.restart(vitestRunner)
	case vitestFailed.matches(l):
		v.fail(t, vitestFailed.groups(l))
	case l.starts("No test files found"):
		t.summary(vitestRunner, 0, 0, 0)
	case vitestFiles.matches(l):
		t.start(vitestRunner)
		v.counts(t, vitestFiles.groups(l))
	case !t.running[vitestRunner]:
		return false
	case vitestTests.matches(l):
		counts := v.counts(t, vitestTests.groups(l))
		t.summary(vitestRunner, counts["passed"], counts["failed"], v.named)
		*v = vitest{}
	case vitestFile.matches(l):
		t.finishSuite(vitestFile.groups(l)[1])
	case l.starts("⎯"):
		v.alike = nil
		if strings.Contains(l.text, " Unhandled ") || strings.Contains(l.text, " Startup Error") {
			t.stop("Vitest caught an error outside its tests; mend that first")
			t.fail(&failure{key: "unhandled error", detail: "Vitest caught an error outside its tests"})
		}
	default:
		v.inBody = true
		for _, f := range v.alike {
			f.stackLine(t, l)
		}
	}
	return true
}

// counts reads a line of the summary. Its parts fall short of its total when the run was cut short.
func (v *vitest) counts(t *tally, m []string) map[string]int {
	counts, sum := countsIn(m[1]), 0
	for _, n := range counts {
		sum += n
	}
	if sum < number(m[2]) {
		t.stop("Vitest did not run all of its tests; drop `--bail`, or mend what ends it early")
	}
	return counts
}

func (v *vitest) fail(t *tally, m []string) {
	t.start(vitestRunner)
	if v.inBody || len(v.alike) >= maxStrays {
		v.alike, v.inBody = nil, false
	}
	_, file := t.fileEnding(m[1])
	if m[2] == "" {
		v.alike = append(v.alike, t.notLoaded(m[1], file))
		return
	}
	v.named++
	v.alike = append(v.alike, t.fail(failedTest(m[1], m[2]).in(file)))
}
