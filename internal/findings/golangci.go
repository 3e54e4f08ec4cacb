package findings

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	golangciSame      = lazyregexp.New(`max-same-issues"?[ :=]+0\b`)
	golangciPerLinter = lazyregexp.New(`max-issues-per-linter"?[ :=]+0\b`)
)

// checkGolangciLimits notices a list that has reached one of golangci-lint's default limits. It hides the rest without a word.
func (t *tally) checkGolangciLimits() {
	const maxSame, maxPerLinter = 3, 50
	if !t.sawGolangci && !strings.Contains(t.command.Script, "golangci-lint") {
		return
	}
	lifted := func(limit *lazyregexp.Regexp) bool {
		return limit.MatchString(t.command.Script) || t.configured(limit, ".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json", "Makefile")
	}
	same, perLinter := map[string]int{}, map[string]int{}
	for _, r := range t.reported[:min(len(t.reported), maxRemembered)] {
		if linter := strings.LastIndex(r.message, " ("); linter >= 0 && !r.unbuilt {
			same[r.message]++
			perLinter[r.message[linter:]]++
		}
	}
	if reaches(same, maxSame) && !lifted(golangciSame) || reaches(perLinter, maxPerLinter) && !lifted(golangciPerLinter) {
		t.stop("golangci-lint may have hidden findings; add `--max-same-issues 0 --max-issues-per-linter 0`")
	}
}

// reaches reports whether the highest count is just the limit. A higher one shows that the limit does not apply.
func reaches(counts map[string]int, limit int) bool {
	highest := 0
	for _, n := range counts {
		highest = max(highest, n)
	}
	return highest == limit
}
