package findings

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	failFast = lazyregexp.New(`(?:^| )(--?fail-?fast|--bail|--stop-on-(?:failure|error|defect)|--gtest_fail_fast|` +
		`-D(?:surefire\.)?skipAfterFailureCount)(?:[ =](\S*)|$)|\bunittest\b[^|;&]* (-[vbcq]*f[vbcq]*)(?: |$)|\b(?:mocha|jest)\b[^|;&]* (-b)(?: |$)|` +
		`(?:\brails test|_test\.rb)\b[^|;&]* (-f)(?: |$)`)

	pythonRunner = lazyregexp.New(`^(?:\w+=\S* +)*(?:(?:uv|poetry|pipenv) run +)?(?:\S*python[\d.]* +(?:-[A-Za-z]+ +)*-m +|\S*/)?(pytest|unittest)(?: |$)`)
	onlyInforms  = lazyregexp.New(` (--help|-h|--version|--co|--collect-only|--fixtures|--markers|--setup-plan|-p +no:terminal)(?: |$)`)
	onlyTests    = lazyregexp.New(`^(?:\w+=\S* +)*(?:npx +|bundle exec +)?(?:\S*/)?(go test|cargo test|jest|vitest|mocha|node --test|rspec|phpunit)(?: |$)`)

	fileLister = lazyregexp.New(`\b(gofmt|gofumpt|goimports|shfmt|prettier)\b[^|;&]* (-l|--list-different)\b`)

	// These linters exit 2 when they find something.
	exitsTwo = lazyregexp.New(`\b(stylelint|swiftlint|phpcs|tflint|yamllint)\b`)
)

// failFastOption gives the option in a command line that stops a runner at its first failure, or "".
func failFastOption(command string) string {
	if !strings.Contains(command, " -") || !strings.Contains(command, "ail") &&
		!strings.Contains(command, "stop-on") && !strings.Contains(command, "unittest") && !strings.Contains(command, " -b") && !strings.Contains(command, " -f") {
		return ""
	}
	m := failFast.FindStringSubmatch(command)
	if m == nil || m[2] == "0" || m[2] == "false" {
		return ""
	}
	return strings.Clone(m[1] + m[3] + m[4] + m[5])
}

// promisedRunner names the runner whose summary the script is sure to print, or returns "".
func promisedRunner(script string) string {
	if strings.ContainsAny(script, "|>`(") || onlyInforms.MatchString(script) {
		return ""
	}
	for command := range strings.FieldsFuncSeq(script, func(c rune) bool { return c == ';' || c == '&' || c == '\n' }) {
		command = strings.TrimSpace(command)
		if strings.HasPrefix(command, "if ") || strings.HasPrefix(command, "exit") {
			break
		}
		if m := pythonRunner.FindStringSubmatch(command); m != nil {
			return m[1]
		}
	}
	return ""
}

// runsOnlyTests reports whether the script is one test runner, so that no line of its output can be a linter's.
func runsOnlyTests(script string) bool {
	script = strings.TrimSpace(script)
	return !strings.ContainsAny(script, ";&|\n") && (pythonRunner.MatchString(script) || onlyTests.MatchString(script))
}
