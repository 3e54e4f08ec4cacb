package findings

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var (
	rspecFailFast = lazyregexp.New(`^[^#]*(--fail-fast|fail_fast *= *(true|\d))`)
	rspecFailed   = starting("  ", `(\d+)\) (.+)$`)
	rspecCounts   = holding(" example", `^\d+ examples?, \d+ failures?`)
	rspecUnloaded = starting("An error occurred while loading ", `(.+)\.$`)
	rspecRerun    = starting("rspec ", `'?(.+?)(?::\d+|\[[\d:]+\])'? # (.*)$`)
)

const rspecRunner = "RSpec"

// rspec takes messages from RSpec's numbered failures, and their files from the list that follows the counts.
type rspec struct {
	inFailures, inReruns bool
	failed               []*failure
	current              *failure
	// rerun counts the lines of the closing list, which is in the order of the failures.
	rerun int
}

func (r *rspec) read(t *tally, l *line) bool {
	switch {
	case l.text == "Failures:":
		r.finish(t)
		r.inFailures = true
	case rspecUnloaded.matches(l):
		t.start(rspecRunner)
		path := strings.TrimPrefix(rspecUnloaded.groups(l)[1], "./")
		r.current = t.notLoaded(path, t.file(path))
	case rspecCounts.matches(l):
		r.counts(t, l)
	case r.inReruns && rspecRerun.matches(l):
		if path := strings.TrimPrefix(rspecRerun.groups(l)[1], "./"); r.rerun < len(r.failed) {
			r.failed[r.rerun].in(t.file(path)).test.Suite = strings.Clone(path)
		}
		r.rerun++
	case r.inReruns:
		return l.text == "" || l.text == "Failed examples:" || l.starts("Randomized with seed")
	case r.inFailures && rspecFailed.matches(l):
		t.start(rspecRunner)
		r.current = failedTest("", rspecFailed.groups(l)[2])
		r.failed = append(r.failed, r.current)
		t.bytes += failureBytes + len(l.text)
	case strings.Contains(l.text, "Failure/Error: "):
		return t.running[rspecRunner]
	default:
		r.current.stackLine(t, l)
		return t.running[rspecRunner]
	}
	return true
}

func (r *rspec) counts(t *tally, l *line) {
	counts := countsIn(l.text)
	failed := counts["failure"] + counts["failures"]
	t.summary(rspecRunner, counts["example"]+counts["examples"]-failed-counts["pending"], failed, len(r.failed))
	if strings.Contains(l.text, "outside of examples") {
		t.stop("RSpec met an error outside its examples; mend that first")
	}
	if failed > 0 && t.configured(rspecFailFast, ".rspec", "spec/spec_helper.rb") {
		t.stop("RSpec stops at its first failure; drop `--fail-fast` from its configuration")
	}
	r.inFailures, r.inReruns, r.current = false, true, nil
}

func (r *rspec) finish(t *tally) {
	var uses nameUses
	for _, f := range r.failed {
		t.bytes -= failureBytes
		f.test.Name = strings.TrimPrefix(t.numbered(&uses, f.test.Suite+f.test.Name), f.test.Suite)
		t.failIn(&t.output, f)
	}
	*r = rspec{}
}
