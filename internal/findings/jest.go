package findings

import (
	"slices"

	"goal-lsp/internal/lazyregexp"
)

var (
	jestFile      = lazyregexp.New(`^ ?(PASS|FAIL) +(.+?)(?: \([\d.]+ m?s.*\))?$`)
	jestRecap     = lazyregexp.New(`^(Summary of all failing tests|Test Suites: )`)
	jestFailed    = lazyregexp.New(`^ {2}● (.+)$`)
	jestDetailEnd = lazyregexp.New(`^\s*(>? *\d+ ?\||at |❯ |- Expected)|^⎯`)

	vitestFailed  = lazyregexp.New(`^ FAIL {2}(.+?)(?: > (.+)| \[ .+ \])$`)
	vitestBodyEnd = lazyregexp.New(`^⎯`)

	jsError = lazyregexp.New(`^\s*((?:[A-Z]\w*)?(?:Error|Exception)\b.*)$`)
)

func jest(t *transcript) []failure {
	var failures []failure
	for _, suite := range sections(until(t.lines, jestRecap), jestFile) {
		if suite.groups[1] != "FAIL" {
			continue
		}
		label := suite.groups[2]
		_, file := t.fileEnding(label)
		var inSuite []failure
		for _, s := range sections(suite.body, jestFailed) {
			name, places := s.groups[1], orFile(placesIn(s.body), file)
			switch name {
			case "Console":
			case "Test suite failed to run":
				f := failedTest(label, name, capture(s.body, jsError), places)
				f.unbuilt = true
				inSuite = append(inSuite, f)
			default:
				inSuite = append(inSuite, failedTest(label, name, summary(until(s.body, jestDetailEnd)), places))
			}
		}
		// A test that also fails in a hook is printed once for each error.
		failures = append(failures, distinct(inSuite)...)
	}
	return failures
}

func vitest(t *transcript) []failure {
	var failures []failure
	var detail string
	var places []place
	// Tests that failed alike share the report under the last of their headings.
	for _, s := range slices.Backward(sections(t.lines, vitestFailed)) {
		if body := until(s.body, vitestBodyEnd); len(body) > 0 {
			detail, places = summary(until(body, jestDetailEnd)), placesIn(body)
		} else {
			places = places[:min(len(places), 1)]
		}
		label, name := s.groups[1], s.groups[2]
		_, file := t.fileEnding(label)
		f := failedTest(label, name, detail, orFile(places, file))
		if name == "" {
			f.message, f.unbuilt = label+f.message, true
		}
		failures = append(failures, f)
	}
	slices.Reverse(failures)
	return distinct(failures)
}
