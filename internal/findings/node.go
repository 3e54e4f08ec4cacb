package findings

import (
	"cmp"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	specRecap   = lazyregexp.New(`^✖ failing tests:$`)
	specHeading = lazyregexp.New(`^test at `)
	specFailed  = lazyregexp.New(`^✖ (.+) \([\d.]+ms\)$`)

	// Under the TAP reporter, what a process prints comes as comments.
	nodeThrowSite = lazyregexp.New(`^(?:# )?(?:\S.*[./]\w+|node:\S+|<\w+>|undefined):\d+$`)
	nodeError     = lazyregexp.New(`^(?:# )?(((?:[A-Z]\w*)?(?:Error|Exception))(?: \[\w+\])?(?:: .*)?)$`)
	nodeFrame     = lazyregexp.New(`^#?\s+at `)
	nodeMissing   = lazyregexp.New(`^Error( \[\w+\])?: Cannot find (module|package) `)
)

// nodeSpec reads the recap of node --test's spec reporter, which lists each failed test once and no suites.
func nodeSpec(t *transcript) []failure {
	var failures []failure
	for _, s := range sections(after(t.lines, specRecap), specHeading) {
		name := capture(s.body, specFailed)
		if name == "" {
			continue
		}
		report := after(s.body, specFailed)
		places := append(placesIn(report), placesIn([]line{s.heading})...)
		failures = append(failures, failedTest(s.heading.place.file, t.testName(name), summary(until(report, nodeFrame)), places))
	}
	return failures
}

// testName shortens the absolute path by which node names a test file that fails as a whole.
func (t *transcript) testName(name string) string {
	if strings.IndexAny(name, `/\`) == 0 || strings.Contains(name, `:\`) {
		return cmp.Or(t.file(name), name)
	}
	return name
}

// nodeCrashes reads uncaught exceptions: the throw site and its source line, then the error and its stack.
func nodeCrashes(t *transcript) []failure {
	var failures []failure
	for _, s := range sections(t.lines, nodeThrowSite) {
		i := index(s.body, nodeError)
		if i < 0 {
			continue
		}
		groups := nodeError.FindStringSubmatch(s.body[i].text)
		message, exception := groups[1], groups[2]
		thrown := s.heading.place
		places := placesIn([]line{s.heading})
		outermost := s.heading
		for _, l := range s.body[i:] {
			if l.place.file != "" && nodeFrame.MatchString(l.text) {
				places, outermost = append(places, l.place), l
			}
		}
		if len(places) == 0 {
			continue
		}

		// Node prints the source of the throw site alone; another frame is known by its function.
		statement := strings.TrimSuffix(outermost.before, " (")
		if outermost.place == thrown && i > 0 {
			statement = s.body[0].text
		}
		unparsed := exception == "SyntaxError" && thrown.file != "" && !strings.Contains(summary(s.body[:i]), "throw ")
		failures = append(failures, failure{
			key:     outermost.place.file + ": " + strings.Trim(statement, "# \t") + ": " + exception,
			message: message,
			places:  places,
			unbuilt: unparsed || nodeMissing.MatchString(message),
		})
	}
	return failures
}
