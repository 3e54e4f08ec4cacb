package findings

import (
	"cmp"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	goPackageEnd = lazyregexp.New(`^(?:FAIL|ok  )\t(\S+)`)
	goTestMarker = lazyregexp.New(`^\s*(?:=== [A-Z]+|--- ([A-Z]+):)\s+(\S+)`)
	goTestLog    = lazyregexp.New(`^\s+\S.*?\.go:\d+:(?: |$)(.*)`)
	goPanic      = lazyregexp.New(`^((?:panic|fatal error): .*?)(?: \[recovered.*\])?$`)
	goGoroutine  = lazyregexp.New(`^goroutine \d+ `)
	goRunning    = lazyregexp.New(`^\t\t(\S+) \(\S+s\)$`)
)

// goTests reads go test, which names a package only after its tests.
func goTests(t *transcript) []failure {
	var failures []failure
	start := 0
	for i, l := range t.lines {
		if m := goPackageEnd.FindStringSubmatch(l.text); m != nil {
			failures = append(failures, goPackageTests(m[1], t.lines[start:i])...)
			start = i + 1
		}
	}
	return distinct(append(failures, goPackageTests("", t.lines[start:])...))
}

func goPackageTests(pkg string, lines []line) []failure {
	var crash []line
	if i := index(lines, goPanic); i >= 0 && index(lines[i:], goGoroutine) >= 0 {
		lines, crash = lines[:i], lines[i:]
	}

	var failed []string
	logs := map[string][]line{}
	parents := map[string]bool{}
	for _, s := range sections(lines, goTestMarker) {
		status, name := s.groups[1], s.groups[2]
		logs[name] = append(logs[name], s.body...)
		if status == "FAIL" {
			failed = append(failed, name)
			for i, c := range name {
				if c == '/' {
					parents[name[:i]] = true
				}
			}
		}
	}

	var failures []failure
	var panicked string
	if crash != nil && len(failed) > 0 && strings.Contains(crash[0].text, " [recovered") {
		panicked = failed[len(failed)-1]
	}
	for _, name := range failed {
		log, unread := logs[name]
		delete(logs, name)
		if unread && !parents[name] && name != panicked {
			failures = append(failures, goFailure(pkg, name, log))
		}
	}
	if crash != nil {
		failures = append(failures, goCrash(pkg, cmp.Or(panicked, capture(crash, goRunning), "program"), crash))
	}
	return failures
}

// goFailure takes a test's last message as its reason: t.Log prints as t.Error does, and t.Fatal comes last.
func goFailure(pkg, name string, log []line) failure {
	messages := sections(log, goTestLog)
	if len(messages) == 0 {
		return failedTest(pkg, name, "", placesIn(log))
	}
	last := messages[len(messages)-1]
	detail := cmp.Or(last.groups[1], summary(last.body))
	return failedTest(pkg, name, detail, append(placesIn([]line{last.heading}), placesIn(log)...))
}

// goCrash keys a panic apart from a plain failure: it hides the tests after it, which must not look mended.
func goCrash(pkg, name string, crash []line) failure {
	f := failedTest(pkg, name, capture(crash, goPanic), placesIn(crash))
	f.key += " (panic)"
	return f
}
