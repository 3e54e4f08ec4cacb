package findings

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	saysNoTests = anyOf(
		`^\?\s.*\[no test files\]$`, `^ok\s.*\[no tests to run\]$`, // go test
		`^(=+ )?(no tests ran|(\d+ (skipped|deselected|warnings?)(, )?)+) in \d`, // pytest
		`^Ran 0 tests in `,                                                 // unittest
		`^No test(s| files) found`, `^\s*Tests:?\s+(\d+ skipped|no tests)`, // jest, vitest
		`^1\.\.0\b`, `^[#ℹ] pass 0$`, // TAP, node
		`^test result: ok\. 0 passed`, // cargo
	)
	saysSomeTests = anyOf(
		`^ok\s+\t.*[^\]]$`, `^ok\s.* \[no statements\]$`,
		`\b[1-9]\d* (passed|failed|xfailed|xpassed|measured)\b`,
		`^Ran [1-9]\d* tests? in `,
		`^[#ℹ] (pass|fail) [1-9]`,
	)
)

func anyOf(patterns ...string) *lazyregexp.Regexp {
	return lazyregexp.New(strings.Join(patterns, "|"))
}

// ranNoTests needs both signs, since go test and cargo speak for each package on its own.
func ranNoTests(t *transcript) bool {
	return t.has(saysNoTests) && !t.has(saysSomeTests)
}
