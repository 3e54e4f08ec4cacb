package survey

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
	"goal-lsp/internal/text"
)

var (
	goTest      = lazyregexp.New(`^func ((?:Test|Fuzz)(?:[^a-z(]\w*)?)\(\w+ \*testing\.[TF]\)`)
	goCleanExit = lazyregexp.New(`\b(?:os|syscall)\.Exit\(0\)`)
)

// warnOfUnseenGoTests reads from the change what `go test` cannot show. Without -v it prints "ok" for a package that has
// lost a test, and for one that exits before its first.
func (s *survey) warnOfUnseenGoTests(id string, seen *evidence.Evidence) {
	if s.base == nil || seen == nil || seen.Counts != nil || len(seen.Finished) == 0 {
		return
	}
	// Tests counts how many more times each name is defined than before, so a test that moved cancels out.
	tests := map[string]int{}
	deleted := slices.DeleteFunc(slices.Clone(s.base.gone), func(file string) bool { return s.base.renamed[file] != "" })
	for _, file := range slices.AppendSeq(deleted, maps.Keys(s.base.origins)) {
		if path.Ext(file) != ".go" {
			continue
		}
		before, after, _ := s.base.change("").Texts(file)
		if strings.HasSuffix(file, "_test.go") {
			countGoTests(tests, before, -1)
			countGoTests(tests, after, 1)
		}
		if exitsOnStart(file, after) && !exitsOnStart(file, before) {
			s.note(&s.report.Warnings, fmt.Sprintf("%s may have run no test, since %s now exits 0 as it starts; add -v to `go test` to see.", id, file))
		}
	}
	maps.DeleteFunc(tests, func(_ string, more int) bool { return more >= 0 })
	if len(tests) > 0 {
		names := text.OneLine(strings.Join(slices.Sorted(maps.Keys(tests)), ", "), 200)
		s.note(&s.report.Warnings, fmt.Sprintf("%s no longer runs tests that were renamed or removed: %s.", id, names))
	}
}

func countGoTests(tests map[string]int, clean string, step int) {
	for _, line := range source.Scan(clean, source.Go) {
		if m := goTest.FindStringSubmatch(line.Code); m != nil {
			tests[m[1]] += step
		}
	}
}

// exitsOnStart reports whether a Go file has an exit with status 0 in a function that runs before any test.
func exitsOnStart(file, clean string) bool {
	if !goCleanExit.MatchString(clean) {
		return false
	}
	enclosing := source.Enclosing(file, clean)
	for i, line := range source.Scan(clean, source.Go) {
		if name := enclosing(i + 1); (name == "init" || name == "TestMain") && goCleanExit.MatchString(line.Code) {
			return true
		}
	}
	return false
}
