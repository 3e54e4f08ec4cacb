package findings

import (
	"cmp"
	"slices"
	"strings"

	"goal-lsp/internal/evidence"
)

// allResults adds up the tests that the output and the reports name, each once. The reports' names stand, since they
// cover passing tests too, and the output adds its better messages and places.
func (t *tally) allResults() results {
	all := t.output
	if all.counts != nil {
		all.counts = new(all.tests())
	}
	if t.junit.counts != nil {
		sameTests := t.output.total() == t.junit.total() && !t.unnamed && len(t.output.failures) <= t.output.total().Failed
		printed, written := t.output.tests(), t.junit.tests()
		printed.Passed -= t.output.doubtfulPasses
		all = results{
			failures: t.mergedFailures(sameTests),
			passed:   t.junit.passed,
			counts:   &evidence.Counts{Passed: max(printed.Passed, written.Passed), Failed: max(printed.Failed, written.Failed)},
		}
		if !sameTests {
			for _, test := range t.output.passed {
				if _, known := t.junit.known[[2]string{test.Suite, test.Name}]; !known {
					all.passed = append(all.passed, test)
				}
			}
		}
	}
	failed := map[[2]string]bool{}
	for _, f := range all.failures {
		failed[[2]string{f.test.Suite, cmp.Or(f.whole, f.test.Name)}] = true
	}
	all.passed = slices.DeleteFunc(all.passed, func(test evidence.Test) bool { return failed[[2]string{test.Suite, test.Name}] })
	return all
}

// mergedFailures pairs the output's failures with the reports'. If both sources count the same tests, one that the
// output calls by another name is not added.
func (t *tally) mergedFailures(sameTests bool) []*failure {
	byName := map[string][]*failure{}
	for _, f := range t.junit.failures {
		byName[f.test.Name+f.key] = append(byName[f.test.Name+f.key], f)
	}
	var merged, unpaired []*failure
	paired := map[*failure]bool{}
	for _, f := range t.output.failures {
		name := cmp.Or(f.whole, f.test.Name) + f.key
		twin := t.junit.known[[2]string{f.test.Suite, name}]
		// One source may name a suite from a folder or a package further up.
		if alike := byName[name]; twin == nil && len(alike) < maxStrays {
			if i := slices.IndexFunc(alike, func(other *failure) bool { return !paired[other] && endAlike(f.test.Suite, other.test.Suite) }); i >= 0 {
				twin = alike[i]
			}
		}
		if twin == nil {
			unpaired = append(unpaired, f)
			continue
		}
		paired[twin] = true
		f.test.Suite, f.test.File, f.detail = twin.test.Suite, cmp.Or(f.test.File, twin.test.File), cmp.Or(f.detail, twin.detail)
		f.printed = cmp.Or(f.printed, twin.printed)
		if len(f.places) == 0 {
			f.places, f.home = twin.places, cmp.Or(f.home, twin.home)
		}
		merged = append(merged, f)
	}
	for _, f := range t.junit.failures {
		if !paired[f] {
			merged = append(merged, f)
		}
	}
	if sameTests && len(t.junit.failures)-len(paired) >= len(unpaired) {
		return merged
	}
	return append(merged, unpaired...)
}

func endAlike(a, b string) bool {
	return strings.HasSuffix("."+a, "."+b) || strings.HasSuffix("."+b, "."+a)
}

// allReported adds up the lines that the output and the SARIF reports object to, less the tests' own logs.
func (t *tally) allReported() []reported {
	inReport := map[Place][]string{}
	if len(t.reported) > 0 {
		for _, r := range t.sarif {
			if at := (Place{File: r.at.file(), Line: r.at.line}); len(inReport[at]) < maxStrays {
				inReport[at] = append(inReport[at], r.message)
			}
		}
	}
	onlyTests := t.summaries+len(t.running) > 0 && runsOnlyTests(t.command.Script)
	lines := slices.DeleteFunc(t.reported, func(r reported) bool {
		// Another tool may object to the same line, so the rule or the message must agree too.
		twice := slices.ContainsFunc(inReport[Place{File: r.at.file(), Line: r.at.line}], func(written string) bool {
			rule, message, _ := strings.Cut(written, " ")
			return strings.Contains(r.message, rule) || message != "" && strings.Contains(r.message, message)
		})
		return twice ||
			!r.unbuilt && (onlyTests || r.aside && t.summaries+len(t.running) > 0)
	})
	return append(lines, t.sarif...)
}
