package findings

import (
	"goal-lsp/internal/lazyregexp"
)

var (
	cargoResult  = lazyregexp.New(`^test result: FAILED\.`)
	cargoList    = lazyregexp.New(`^failures:$`)
	cargoListed  = lazyregexp.New(`^    (\S.*)$`)
	cargoOutput  = lazyregexp.New(`^---- (.+) stdout ----$`)
	cargoPanic   = lazyregexp.New(`^thread '.* panicked at `)
	cargoNote    = lazyregexp.New(`^(note: |stack backtrace:|failures:|$)`)
	cargoCrashed = lazyregexp.New(`^thread '(.+)'.* (has overflowed its stack)$`)
	doctestLine  = lazyregexp.New(` \(line \d+\)`)
)

// cargoTests reads Rust's test harness, which ends each test binary with a list of what failed.
func cargoTests(t *transcript) []failure {
	var failures []failure
	start := 0
	for i, l := range t.lines {
		if cargoResult.MatchString(l.text) {
			failures = append(failures, cargoBinary(t.lines[start:i])...)
			start = i + 1
		} else if m := cargoCrashed.FindStringSubmatch(l.text); m != nil {
			failures = append(failures, failedTest("overflow", m[1], m[2], nil))
		}
	}
	return failures
}

func cargoBinary(lines []line) []failure {
	lists := sections(lines, cargoList)
	if len(lists) == 0 {
		return nil
	}
	outputs := map[string][]line{}
	for _, s := range sections(lines, cargoOutput) {
		outputs[s.groups[1]] = s.body
	}

	var failures []failure
	for _, listed := range sections(lists[len(lists)-1].body, cargoListed) {
		name := listed.groups[1]
		output := outputs[name]
		delete(outputs, name)
		detail := output
		if i := index(output, cargoPanic); i >= 0 {
			output, detail = output[i:], output[i+1:]
		}
		failures = append(failures, failedTest("", doctestLine.ReplaceAllString(name, ""), summary(until(detail, cargoNote)), placesIn(output)))
	}
	return failures
}
