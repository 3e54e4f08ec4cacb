// Package findings reads what test runners, compilers and linters print, and gives each failure an identity
// that survives an edit of the code, so that two runs of one command can be compared.
package findings

import (
	"slices"

	"goal-lsp/objectives"
)

// Output is what a command's output shows.
type Output struct {
	// Findings holds the keyed findings, then the other places that the output names.
	Findings []objectives.Finding
	// Unbuilt marks a recognised compile, syntax or test-collection error.
	Unbuilt bool
	// NoTests marks a recognised runner that ran no test at all.
	NoTests bool
	// TestsFailed marks a recognised runner that ran a test and saw it fail.
	TestsFailed bool
	// Files lists the project files that the output points into, in order.
	Files []string
}

// A failure is a failed test, a crash or a reported line.
type failure struct {
	key     string
	message string
	// places starts with where it failed; the rest led there.
	places  []place
	unbuilt bool
}

var testRunners = []func(*transcript) []failure{goTests, pytest, unittest, jest, vitest, tap, nodeSpec, cargoTests}

// Parse reads a command's combined output. Resolve maps a path as printed (absolute, relative or a bare name)
// to a project file; it is also offered text that is no path, and must then answer false.
func Parse(output string, resolve func(path string) (rootRelative string, ok bool)) Output {
	t := newTranscript(output, resolve)

	var failures []failure
	for _, runner := range testRunners {
		failures = append(failures, runner(t)...)
	}
	testsFailed := slices.ContainsFunc(failures, func(f failure) bool { return !f.unbuilt })
	crashes := slices.Concat(pythonCrashes(t), nodeCrashes(t))
	reports := diagnostics(t)
	unbuilt := slices.ContainsFunc(slices.Concat(failures, crashes, reports), isUnbuilt) || didNotBuild(t)
	// Beside a failed test, a rejected script is one that the test ran.
	unbuilt = unbuilt || !testsFailed && t.has(scriptRejected)
	if len(failures) > 0 {
		// Stacks and log lines belong to the named tests, and would count them twice.
		// A compile error is another package's, whose tests did not run.
		crashes = nil
		reports = slices.DeleteFunc(reports, func(f failure) bool { return !f.unbuilt })
	}
	failures = slices.Concat(failures, crashes, reports)

	findings := flatten(failures, t.lines)
	return Output{
		Findings:    findings,
		Unbuilt:     unbuilt,
		NoTests:     len(failures) == 0 && !unbuilt && ranNoTests(t),
		TestsFailed: testsFailed,
		Files:       files(t.lines, findings),
	}
}

func isUnbuilt(f failure) bool { return f.unbuilt }

// flatten gives one keyed finding for each failure, then one with no key for each place not yet marked.
func flatten(failures []failure, lines []line) []objectives.Finding {
	var findings []objectives.Finding
	marked := map[place]bool{}
	add := func(p place, message, key string) {
		if key == "" && (p.line == 0 || marked[p]) {
			return
		}
		marked[p] = true
		findings = append(findings, objectives.Finding{File: p.file, Line: p.line, Message: message, Key: key})
	}

	for _, f := range failures {
		var at place
		if len(f.places) > 0 {
			at = f.places[0]
		}
		add(at, f.message, f.key)
	}
	for _, f := range failures {
		for _, p := range f.places {
			add(p, f.message, "")
		}
	}
	for _, l := range lines {
		add(l.place, l.remark(), "")
	}
	return findings
}

func files(lines []line, findings []objectives.Finding) []string {
	var names []string
	seen := map[string]bool{"": true}
	add := func(name string) {
		if !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	for _, l := range lines {
		add(l.place.file)
	}
	for _, f := range findings {
		add(f.File)
	}
	return names
}
