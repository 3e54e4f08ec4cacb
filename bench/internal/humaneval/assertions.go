package humaneval

import (
	"regexp"
	"strings"
)

// assertion matches a line of a test's own body that asserts something. Those in loops are indented further.
var assertion = regexp.MustCompile(`^(?:    assert |\tassert\.)`)

// Assertions counts the assertions that can be left out of the tests one by one.
func (t Task) Assertions() (n int) {
	t.Keeping(func(int) bool { n++; return true })
	return n
}

// Keeping returns the tests with only the separable assertions that keep chooses, by their index. The others always stay.
func (t Task) Keeping(keep func(index int) bool) string {
	var kept strings.Builder
	index := 0
	for line := range strings.Lines(t.Tests) {
		if separable(line) {
			if index++; !keep(index - 1) {
				continue
			}
		}
		kept.WriteString(line)
	}
	return kept.String()
}

func separable(line string) bool {
	opened := strings.Count(line, "(") + strings.Count(line, "[") + strings.Count(line, "{")
	closed := strings.Count(line, ")") + strings.Count(line, "]") + strings.Count(line, "}")
	return assertion.MatchString(line) && opened == closed && !strings.HasSuffix(line, "\\\n")
}
