package findings

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

var (
	goPackageEnd = holding("\t", `^(FAIL|ok  |\?   )\t(\S+)(.*)$`)
	goTestLog    = holding(".go:", `^\s+\S.*?\.go:\d+:(?: |$)(.*)`)
	goPanic      = holding(": ", `^((?:panic|fatal error): .*?)( \[recovered.*\])?$`)
	goRunning    = starting("\t\t", `(\S+) \(\S+s\)$`)
)

const goRunner = "go test"

// goTest reads go test, which names a package only after its tests.
type goTest struct {
	passed      []string
	passedBytes int
	failed      []*failure
	// logs holds what each test that has not passed has logged, and current is the test that is logging.
	logs    map[string]*failure
	current *failure
	// closed says that the test binary printed its own last line.
	closed bool
	// panicked is a panic, which is real once crashed says that its stack has begun.
	panicked           *failure
	recovered, crashed bool
	seen               bool
}

func (g *goTest) read(t *tally, l *line) bool {
	if l.starts("FAIL\t") || l.starts("ok  \t") || l.starts("?   \t") {
		if m := goPackageEnd.groups(l); m != nil {
			g.endPackage(t, m[1], m[2], m[3])
			return true
		}
	}
	switch status, name := goMarker(l.text); {
	case g.crashed:
		g.panicked.calledFrom(l.place)
		if l.place.found() {
			t.transcribe(g.panicked, l.text)
		}
	case name != "":
		g.mark(t, status, name)
	case (l.text == "FAIL" || l.text == "PASS") && (g.seen || t.running[goRunner]):
		g.closed, g.current = t.running[goRunner], nil
	case (l.starts("panic: ") || l.starts("fatal error: ")) && goPanic.matches(l):
		m := goPanic.groups(l)
		g.panicked, g.recovered = &failure{}, m[2] != ""
		g.panicked.sayOnly(m[1])
		t.transcribe(g.panicked, l.text)
		return t.running[goRunner]
	case g.panicked != nil && l.starts("goroutine "):
		g.crashed = true
	case g.panicked != nil && g.panicked.title == "" && goRunning.matches(l):
		g.panicked.title = goRunning.groups(l)[1]
	default:
		t.transcribe(g.current, l.text)
		g.log(l)
		return t.running[goRunner]
	}
	return true
}

// goMarker reads `=== RUN   TestA` and `--- FAIL: TestA (0.00s)`. A test that prints no newline puts text before the latter.
func goMarker(text string) (status, name string) {
	if rest, ok := strings.CutPrefix(text, "=== "); ok {
		status, name, _ = strings.Cut(rest, " ")
		if status != "RUN" && status != "CONT" && status != "NAME" && status != "PAUSE" {
			return "", ""
		}
		return status, strings.TrimSpace(name)
	}
	if !strings.HasSuffix(text, "s)") {
		return "", ""
	}
	_, rest, _ := strings.Cut(text, "--- ")
	status, rest, _ = strings.Cut(rest, ": ")
	if status != "PASS" && status != "FAIL" && status != "SKIP" {
		return "", ""
	}
	name, _, _ = strings.Cut(rest, " ")
	return status, name
}

func (g *goTest) mark(t *tally, status, name string) {
	t.start(goRunner)
	g.closed, g.current = false, g.logs[name]
	if status == "PASS" || status == "SKIP" {
		t.dropTranscript(g.current)
		delete(g.logs, name)
		if g.current = nil; status == "PASS" && g.passedBytes <= maxPassedBytes {
			g.passed = append(g.passed, strings.Clone(name))
			g.passedBytes += passedBytes + len(name)
		}
		return
	}
	if g.current == nil {
		if g.logs == nil || len(g.logs) > maxRemembered {
			g.logs = map[string]*failure{}
		}
		g.current = failedTest("", name)
		g.logs[g.current.title] = g.current
	}
	if status == "FAIL" {
		g.failed = append(g.failed, g.current)
		t.bytes += failureBytes + len(name)
	}
}

// log takes a test's last message as its reason: t.Log prints as t.Error does, and t.Fatal comes last.
func (g *goTest) log(l *line) {
	if g.current == nil || !l.indented() {
		return
	}
	if m := goTestLog.groups(l); m != nil {
		g.current.detail, g.current.detailLines = "", 0
		if m[1] != "" {
			g.current.sayOnly(m[1])
		}
		g.current.reached(l.place)
		return
	}
	g.current.say(l.text)
	g.current.calledFrom(l.place)
}

func (g *goTest) endPackage(t *tally, status, pkg, rest string) {
	switch {
	case status != "FAIL":
		t.finishSuite(pkg)
		t.ran(status == "ok  " && !strings.HasSuffix(rest, "[no tests to run]") && strings.HasPrefix(rest, "\t") && !strings.HasPrefix(rest, "\t\t"))
	case strings.HasSuffix(rest, " failed]"):
		t.unload(pkg)
		if len(t.reported) == 0 {
			t.notLoaded(pkg, place{})
		}
	case g.closed && len(g.failed) > 0 && !g.crashed:
		t.ran(true)
		if t.failFast == "" {
			t.finishSuite(pkg)
		}
	default:
		t.stop("the tests of " + pkg + " ended early, by a panic, a timeout or an exit; mend that first")
		if !g.crashed {
			t.fail(&failure{key: pkg + " ended early", title: pkg, detail: "its tests ended early"})
		}
	}
	if status != "FAIL" { // A passing test printed whatever looked like a failure.
		g.failed, g.crashed = nil, false
	}
	g.record(t, pkg)
	t.end(goRunner)
	*g = goTest{seen: true}
}

func (g *goTest) record(t *tally, pkg string) {
	if g.crashed && g.recovered && len(g.failed) > 0 {
		last := g.failed[len(g.failed)-1]
		last.detail, last.places, last.printed = g.panicked.detail, g.panicked.places, g.panicked.printed
	} else if g.crashed {
		g.panicked.title = cmp.Or(g.panicked.title, "program")
		g.panicked.key = strings.TrimSpace(pkg + " " + g.panicked.title + " (panic)")
		t.fail(g.panicked)
	}
	parents := map[string]bool{}
	for _, f := range g.failed {
		for name := path.Dir(f.title); name != "." && name != "/"; name = path.Dir(name) {
			parents[name] = true
		}
	}
	for _, f := range g.failed {
		// A test that only has failed subtests is no failure of its own.
		if parents[f.title] && f.detail == "" {
			continue
		}
		f.test.Suite = pkg
		for i, at := range f.places {
			f.places[i] = inPackage(at, pkg)
			if file := f.places[i]; strings.HasSuffix(file.file(), "_test.go") && f.test.File == "" {
				f.in(file)
			}
		}
		t.bytes -= failureBytes
		t.fail(f)
	}
	for _, name := range g.passed {
		t.pass(pkg, name, place{})
	}
}

// inPackage chooses, of the files that a bare name might mean, the one whose folder ends the package's path.
func inPackage(at place, pkg string) place {
	if at.namesakes() == nil {
		return at
	}
	files := slices.DeleteFunc(slices.Clone(*at.files), func(file string) bool {
		return path.Dir(file) != "." && !strings.HasSuffix("/"+pkg, "/"+path.Dir(file))
	})
	if len(files) == 0 {
		return at
	}
	return place{&[]string{slices.MaxFunc(files, func(a, b string) int { return len(a) - len(b) })}, at.line}
}

func (g *goTest) finish(t *tally) {
	if g.crashed {
		t.stop("a Go program panicked; mend that first")
	}
	// A test binary that is run by itself names no package.
	if g.closed {
		t.end(goRunner)
	}
	g.record(t, "")
}
