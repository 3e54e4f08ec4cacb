package verdict

import (
	"cmp"
	"slices"
	"strings"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/text"
	"goal-lsp/objectives"
)

// A pair is what two results showed, with their findings matched up. Flaky findings are in neither added nor gone.
type pair struct {
	hidden   bool
	change   Change
	was, now side
	// added are the findings of now that was lacks, and gone those of was that now lacks.
	added, gone []evidence.Finding
}

// A side is one result's evidence, under the later names of its files.
type side struct {
	evidence.Evidence
	// passes means that the check itself passed, and not only for one file.
	passes bool
}

func (s side) readable() bool { return len(s.Findings) > 0 }

// complete is false for a failure that names nothing, however orderly its end.
func (s side) complete() bool { return s.Complete && (s.passes || s.readable()) }

// unmatchedPair leaves added and gone empty, for a caller that does not compare findings.
func unmatchedPair(c objectives.Criterion, was, now objectives.Result, change Change) pair {
	p := pair{hidden: c.Hidden, change: change, was: sideOf(was, change.File), now: sideOf(now, change.File)}
	p.was.Evidence = renamed(p.was.Evidence, change.Renamed)
	return p
}

func newPair(c objectives.Criterion, was, now objectives.Result, change Change) pair {
	p := unmatchedPair(c, was, now, change)
	p.gone, p.added = match(p.was.Findings, p.now.Findings, change)
	isFlaky := func(f evidence.Finding) bool { return change.Flaky[identity(f)] }
	p.gone, p.added = slices.DeleteFunc(p.gone, isFlaky), slices.DeleteFunc(p.added, isFlaky)
	return p
}

// sideOf makes do with a result's own fields where it has no evidence, as a pattern's has none.
func sideOf(r objectives.Result, file string) side {
	var s side
	if r.Evidence != nil {
		s.Evidence = *r.Evidence
	} else {
		s.Evidence = evidence.Evidence{TimedOut: r.TimedOut, Unbuilt: r.Unbuilt, Ended: !r.TimedOut, Complete: !r.TimedOut}
		for _, f := range r.Findings {
			if f.Key != "" {
				s.Findings = append(s.Findings, evidence.Finding{File: cmp.Or(f.File, file), Line: f.Line, Message: f.Message, Key: f.Key})
			}
		}
	}
	s.passes = (r.Verdict == objectives.Met || r.Value != nil || nothingToPlant(r)) && !s.readable()
	return s
}

// compare takes the first answer that fits.
func (p pair) compare() Comparison {
	was, now := p.was, p.now
	if worse, found := p.worsening(); found {
		return worse
	}
	switch {
	case now.passes:
		return answer(Same, "")
	case was.TimedOut:
		return p.cannotTell("timed out before the change, so it cannot be compared", "raise its `timeout`")
	case p.buildsAgain():
		return answer(Better, "builds again")
	case p.setsUpAgain():
		return answer(Better, "runs tests that could not be set up before")
	case len(p.added) > 0:
		return p.cannotTell("fails at a point that it had not reached before"+p.quote(p.added[0].Message), was.Gap)
	case !now.readable() && (was.readable() || was.Exit != now.Exit || was.Fingerprint != now.Fingerprint):
		return p.cannotTell("still fails, with other output that cannot be compared", now.Gap)
	case was.Counts != nil && now.Counts != nil && now.Counts.Failed > was.Counts.Failed+len(p.change.Flaky):
		return p.cannotTell("counts more failed tests than it names", now.Gap)
	case !slices.ContainsFunc(p.gone, p.isMended):
		return answer(Same, "")
	case now.complete(): // Every failure that is left was seen before, so nothing can have been lost behind it.
		return answer(Better, "has fewer findings (%d gone)", len(p.gone))
	}
	return Comparison{Answer: Fewer, Why: "shows fewer findings, but in an incomplete list", Cure: p.cure(now.Gap)}
}

func (p pair) worsening() (Comparison, bool) {
	was, now := p.was, p.now
	lost, fewerPass := p.lostTest()
	first := slices.IndexFunc(p.added, p.wasReached)
	cutShort := was.complete() && !was.Unbuilt && !now.complete()
	switch {
	case now.TimedOut && !was.TimedOut:
		return answer(Worse, "now times out"), true
	case now.Unbuilt && !was.Unbuilt:
		return answer(Worse, "no longer builds"), true
	case first >= 0:
		worse := answer(Worse, "has a new finding%s", p.quote(p.added[first].Message))
		worse.Traded = len(p.gone) > 0 && !cutShort
		return worse, true
	case cutShort && (was.readable() || now.passes):
		return answer(Worse, "no longer runs to its end%s", p.quote(now.Gap)), true
	case was.readable() && !was.TimedOut && !was.Unbuilt && !now.readable() && !now.passes:
		return answer(Worse, "now fails in a way that names no test or line"), true
	case fewerPass:
		return answer(Worse, "passes fewer tests%s", p.quote(lost)), true
	}
	return Comparison{}, false
}

// wasReached reports whether the earlier run got far enough to have shown a finding.
func (p pair) wasReached(f evidence.Finding) bool {
	was := p.was
	if f.Kind == evidence.FailedTest {
		switch {
		case slices.ContainsFunc(was.Passed, func(t evidence.Test) bool { return t.ID() == f.Test.ID() }):
			return true
		case slices.ContainsFunc(was.Unloaded, func(suite string) bool { return isWithin(f.Test.Suite, suite) }):
			return false
		case slices.Contains(was.Finished, f.Test.Suite), was.complete() && len(was.Unloaded) > 0:
			return true
		}
	}
	// A step that ended and still fails is where the command stops both times, so all that is new comes from it.
	sameStep := was.Ended && len(p.gone) < len(was.Findings) && (!was.Unbuilt || p.now.Unbuilt)
	return was.complete() && !was.Unbuilt || sameStep
}

func isWithin(suite, outer string) bool {
	rest, found := strings.CutPrefix(suite, outer)
	return found && (rest == "" || strings.ContainsAny(rest[:1], ".: "))
}

// buildsAgain also holds when one of several suites loads again. It needs the tests that ran before to be seen again.
func (p pair) buildsAgain() bool {
	was, now := p.was, p.now
	newError := slices.ContainsFunc(p.added, func(f evidence.Finding) bool { return f.Unbuilt })
	loadsMore := now.Ended && !newError && len(now.Unloaded) > 0 && len(now.Unloaded) < len(was.Unloaded)
	unseen := was.Counts != nil && was.Counts.Passed > 0 && now.Counts == nil ||
		slices.ContainsFunc(was.Finished, func(suite string) bool { return !slices.Contains(now.Finished, suite) })
	builds := !now.Unbuilt && (now.readable() || now.Counts != nil)
	return was.Unbuilt && (builds || loadsMore) && (now.Ended || !unseen)
}

// setsUpAgain holds when a suite that built, but failed before its first test, now runs its tests.
func (p pair) setsUpAgain() bool {
	was, now := p.was, p.now
	return !was.Unbuilt && len(now.Unloaded) < len(was.Unloaded) && now.complete() && was.Counts != nil && now.Counts != nil &&
		now.Counts.Passed+now.Counts.Failed > was.Counts.Passed+was.Counts.Failed
}

func (p pair) failsOnlyByFlakes() bool {
	return len(p.change.Flaky) > 0 && p.now.readable() && p.now.complete() && len(p.added) == 0
}

func (p pair) cannotTell(why, gap string) Comparison {
	return Comparison{Answer: CannotTell, Why: why, Cure: p.cure(gap)}
}

// Unreadable is the gap in the evidence of a failure that names nothing.
const Unreadable = "its output names no test and no file:line; have it write JUnit XML or SARIF, and name that file with `report`"

func (p pair) cure(gap string) string {
	if p.hidden || gap == "" {
		return Unreadable
	}
	return gap
}

// quote continues a reason with what a check said, unless the check is hidden.
func (p pair) quote(said string) string {
	if p.hidden || said == "" {
		return ""
	}
	return ": " + text.OneLine(said, 200)
}
