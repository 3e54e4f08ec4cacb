package findings

import (
	"cmp"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	specResult = holding("ms)", `^ *([✔✖]) (.+) \([\d.]+ms\)$`)
	specCount  = starting("ℹ ", `(\w+) (\d+)`)

	// Under the TAP reporter, what a process prints comes as comments.
	nodeThrowSite = holding(":", `^(?:# | Exception during run: )?(?:\S.*[./]\w+|node:\S+|<\w+>|undefined):\d+$`)
	nodeError     = lazyregexp.New(`^(?:# )?(((?:[A-Z]\w*)?(?:Error|Exception))(?: \[\w+\])?(?:: .*)?)$`)
	nodeFrame     = holding(" at ", `^#?\s+at `)
	nodeMissing   = lazyregexp.New(`^Error( \[\w+\])?: Cannot find (module|package) `)
)

const nodeRunner = "node --test"

// nodeSpec reads node --test's spec reporter, whose recap lists each failed test once and no suites.
type nodeSpec struct {
	passed, failed, named int
	inRecap               bool
	// parents counts the tests that have subtests. Such a test is counted when it fails, but is not in the recap.
	parents int
	// open lists the suites around the line that is being read. The recap leaves them out, so fullNames keeps each failed
	// test's full name under its line, which the recap repeats. Uses counts the failed tests of each full name.
	open      []string
	fullNames map[string][]string
	uses      nameUses
	// heading is where the next test of the recap is defined.
	heading place
	current *failure
	crash   nodeCrash
}

func (n *nodeSpec) read(t *tally, l *line) bool {
	switch {
	case specCount.matches(l):
		n.count(t, specCount.groups(l))
	case l.text == "✖ failing tests:":
		n.inRecap = true
	case !n.inRecap:
		n.readTree(t, l)
		if !t.running[nodeRunner] && (!strings.HasSuffix(l.text, "ms)") || l.indented() || !specResult.matches(l)) {
			n.crash.readLine(l)
			return false
		}
		t.start(nodeRunner)
		n.crash.readLine(l)
	case l.starts("test at "):
		n.heading, n.current = l.place, nil
	case l.starts("✖ ") && specResult.matches(l):
		n.named++
		n.current = t.fail(failedTest(n.heading.file(), n.fullName(t, l)).in(n.heading))
	case l.text == "  'test failed'" && n.current != nil:
		t.fileDied(n.current, n.crash.take())
	case l.text == "" || l.indented():
		n.current.stackLine(t, l)
	default:
		n.finish(t)
		return false
	}
	return true
}

// readTree follows the nesting of suites, which is shown by two spaces for each level.
func (n *nodeSpec) readTree(t *tally, l *line) {
	text := strings.TrimLeft(l.text, " ")
	around := n.open[:min(len(n.open), (len(l.text)-len(text))/2)]
	if suite, opens := strings.CutPrefix(text, "▶ "); opens {
		n.parents++
		n.open = append(n.open[:len(around)], strings.Clone(suite))
	} else if len(around) > 0 && strings.HasPrefix(text, "✖ ") && specResult.matches(l) {
		if n.fullNames == nil {
			n.fullNames = map[string][]string{}
		}
		name := strings.Join(around, " > ") + " > " + specResult.groups(l)[2]
		n.fullNames[text] = append(n.fullNames[text], name)
		t.bytes += passedBytes + len(text) + len(name)
	}
}

// fullName names a test of the recap with its suites, since tests in different suites often share a name.
func (n *nodeSpec) fullName(t *tally, l *line) string {
	name := t.testName(specResult.groups(l)[2])
	if queue := n.fullNames[l.text]; len(queue) > 0 {
		name, n.fullNames[l.text] = queue[0], queue[1:]
	}
	file := n.heading.file()
	return t.numbered(&n.uses, file+name)[len(file):]
}

func (n *nodeSpec) count(t *tally, m []string) {
	switch m[1] {
	case "tests":
		t.start(nodeRunner)
	case "suites":
		n.parents -= number(m[2])
	case "pass":
		n.passed = number(m[2])
	case "fail":
		n.failed = number(m[2])
	case "cancelled":
		if m[2] != "0" {
			t.stop("node cancelled some tests; mend what ends them early")
		}
	case "duration_ms":
		if n.inRecap = true; n.failed == 0 {
			n.finish(t)
		}
	}
}

func (n *nodeSpec) finish(t *tally) {
	if n.inRecap {
		t.summary(nodeRunner, n.passed, n.failed, n.named+min(n.named, 1)*max(n.parents, 0))
		*n = nodeSpec{}
	}
}

// fileDied turns the failed test by which node stands for a whole file into a crash. Thrown is what the file threw, or nil.
func (t *tally) fileDied(f, thrown *failure) {
	f.key = f.title + " ended early"
	if thrown != nil {
		f.detail, f.places, f.unbuilt = thrown.detail, thrown.places, thrown.unbuilt
		f.endDetail()
	}
	t.stop(f.title + " ended before its tests did; mend that first")
}

// testName shortens the absolute path by which node names a test file that fails as a whole.
func (t *tally) testName(name string) string {
	if strings.IndexAny(name, `/\`) == 0 || strings.Contains(name, `:\`) {
		return cmp.Or(t.file(name).file(), name)
	}
	return name
}

// nodeCrash reads an uncaught exception: the throw site and its source line, then the error and its stack.
type nodeCrash struct {
	// site is where it was thrown, and lines counts those since then, from 1.
	site              place
	lines             int
	source, exception string
	thrown            *failure
}

const maxLinesToError = 8

func (n *nodeCrash) read(t *tally, l *line) bool {
	known := n.thrown
	taken := n.readLine(l)
	if n.thrown != nil && n.thrown != known {
		t.step.crash(n.thrown)
	}
	return taken
}

func (n *nodeCrash) take() *failure {
	thrown := n.thrown
	*n = nodeCrash{}
	return thrown
}

// readLine reports whether the line is the error or a frame of its stack.
func (n *nodeCrash) readLine(l *line) bool {
	if l.text != "" && isDigit(l.text[len(l.text)-1]) && (l.place.found() || l.foreign || strings.Contains(l.text, "node:") || l.starts("<") || l.starts("# ")) &&
		l.after == "" && nodeThrowSite.matches(l) {
		*n = nodeCrash{site: l.place, lines: 1}
		return false
	}
	switch {
	case n.lines == 0:
	case n.thrown != nil:
		if !nodeFrame.matches(l) {
			return false
		}
		// Node prints the source of the throw site alone; another frame is known by its function.
		if n.thrown.calledFrom(l.place); l.place.found() && l.place.file() == n.site.file() && l.place.line == n.site.line {
			n.name(l.place, n.source)
		} else if l.place.found() {
			n.name(l.place, strings.TrimSuffix(l.before, " ("))
		}
		return true
	case nodeError.MatchString(l.text):
		m := nodeError.FindStringSubmatch(l.text)
		unparsed := m[2] == "SyntaxError" && n.site.found() && !strings.Contains(n.source, "throw ")
		n.thrown, n.exception = &failure{unbuilt: unparsed || nodeMissing.MatchString(m[1])}, m[2]
		n.thrown.sayOnly(m[1])
		n.thrown.calledFrom(n.site)
		n.name(n.site, n.source)
		return true
	case n.lines == 1:
		n.lines, n.source = 2, l.text
	default:
		n.lines = (n.lines + 1) % maxLinesToError
	}
	return false
}

func (n *nodeCrash) name(at place, statement string) {
	n.thrown.key = at.file() + ": " + strings.Trim(statement, "# \t") + ": " + n.exception
}
