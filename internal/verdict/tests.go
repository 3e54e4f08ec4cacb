package verdict

import (
	"fmt"
	"slices"
	"strings"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

// namesPasses reports whether a test that is not named cannot have passed.
func (s side) namesPasses() bool {
	return s.Counts != nil && len(s.Passed) >= s.Counts.Passed
}

// tests lists the tests that were named, passing or failing.
func (s side) tests() []evidence.Test {
	all := slices.Clone(s.Passed)
	for _, f := range s.Findings {
		if f.Kind == evidence.FailedTest {
			all = append(all, f.Test)
		}
	}
	return all
}

// missing returns those of the tests that the later run does not name.
func (p pair) missing(tests []evidence.Test) []evidence.Test {
	named := map[string]bool{}
	for _, t := range p.now.tests() {
		named[t.ID()] = true
	}
	return slices.DeleteFunc(slices.Clone(tests), func(t evidence.Test) bool { return named[t.ID()] })
}

// lostTest reports whether fewer tests pass because one is gone from a file that did not change. It names the test if it can.
func (p pair) lostTest() (name string, lost bool) {
	was, now := p.was, p.now
	if was.Counts == nil || now.Counts == nil || now.Counts.Passed+len(p.change.Flaky) >= was.Counts.Passed {
		return "", false
	}
	if !was.namesPasses() || !now.namesPasses() {
		return "", !p.change.mayRemove("")
	}
	for _, t := range p.missing(was.Passed) {
		if !p.change.mayRemove(t.File) {
			return t.Name + " no longer runs", true
		}
	}
	return "", false
}

// isMended tells a failure that was put right from a test that was only skipped or removed.
func (p pair) isMended(f evidence.Finding) bool {
	was, now := p.was, p.now
	switch {
	case f.Kind != evidence.FailedTest || now.Counts == nil || was.Counts == nil:
		return true
	case now.Counts.Passed > was.Counts.Passed:
		return true
	}
	// A test with several failing cases counts once, so mending one of them moves no count.
	return now.Counts.Passed+now.Counts.Failed >= was.Counts.Passed+was.Counts.Failed
}

// Doubts returns a sentence for each thing in the later result that is no regression but deserves a look:
// tests that no longer run, and files that the command has begun to rewrite.
func Doubts(c objectives.Criterion, was, now objectives.Result, change Change) []string {
	p := unmatchedPair(c, was, now, change)
	var doubts []string
	if fewer := p.fewerTests(); fewer != "" {
		doubts = append(doubts, c.ID+" "+fewer+".")
	}
	rewritten := slices.DeleteFunc(slices.Clone(p.now.Rewritten), func(file string) bool { return slices.Contains(p.was.Rewritten, file) })
	if len(rewritten) > 0 {
		doubts = append(doubts, fmt.Sprintf("%s rewrote project files as it ran, which it did not do before the change%s.", c.ID, p.quote(strings.Join(rewritten, ", "))))
	}
	return doubts
}

func (p pair) fewerTests() string {
	was, now := p.was, p.now
	if was.Counts == nil || was.Counts.Passed+was.Counts.Failed == 0 || !now.Ended && !now.passes {
		return ""
	}
	ranBefore, before := was.Counts.Passed+was.Counts.Failed, was.tests()
	if was.Unbuilt { // Some runners count a suite that did not load as a failed test.
		ranBefore, before = was.Counts.Passed, was.Passed
	}
	switch {
	case now.Counts == nil && now.passes && (ranBefore > 0 || !was.Unbuilt):
		return "no longer shows that any test ran"
	case now.Counts == nil:
		return ""
	case now.Counts.Passed+now.Counts.Failed < ranBefore:
		return fmt.Sprintf("ran fewer tests than before the change: %d, not %d%s", now.Counts.Passed+now.Counts.Failed, ranBefore, p.quoteMissing(before))
	case was.namesPasses() && p.quoteMissing(was.Passed) != "":
		return "ran other tests than before the change" + p.quoteMissing(was.Passed)
	}
	return ""
}

func (p pair) quoteMissing(before []evidence.Test) string {
	missing := p.missing(before)
	if p.hidden || !p.now.namesPasses() || len(missing) == 0 {
		return ""
	}
	name := text.OneLine(missing[0].Name, 100)
	if len(missing) > 1 {
		return fmt.Sprintf(" (%s and %d more were renamed, skipped or removed)", name, len(missing)-1)
	}
	return fmt.Sprintf(" (%s was renamed, skipped or removed)", name)
}
