package survey

import (
	"cmp"
	"fmt"
	"slices"

	"goal-lsp/internal/check"
	"goal-lsp/internal/evidence"
	"goal-lsp/internal/source"
	"goal-lsp/internal/text"
	"goal-lsp/internal/verdict"
	"goal-lsp/objectives"
)

// origin returns the path that a changed file had at the base, or "" if it is new to the objective: it was added, or
// it has moved in from where the objective does not apply.
func (s *survey) origin(o *objectives.Objective, file string) string {
	if s.base == nil || isPersonal(o) {
		return ""
	}
	if origin := s.base.origins[file]; origin == file || origin != "" && s.Engine.Covers(o, origin) {
		return origin
	}
	return ""
}

// sinceBase keeps of a result only what is new since it was as given, and returns the comparison that this rests on.
// What could not be decided is never old.
func (s *survey) sinceBase(c objectives.Criterion, was, now objectives.Result, file string) (Result, verdict.Comparison) {
	compared := verdict.Compare(c, was, now, s.base.change(file))
	r := Result{Result: now}
	switch {
	// A change that removes the last tests is the author's choice, and only a warning.
	case now.Verdict == objectives.Met && compared.Answer == verdict.Worse && (!now.Blind || !now.Evidence.Ended || !s.base.touchesTests()):
		r.Verdict, r.Reason, r.Blind = objectives.Unmet, fmt.Sprintf("exit 0, but since %s it %s", s.Since, compared), false
	case now.Verdict != objectives.Unmet, now.TimedOut:
	case compared.Answer == verdict.Worse, compared.Answer == verdict.CannotTell:
		r.OldFindings = compared.Old
		if len(compared.New) > 0 || compared.Old > 0 {
			r.Findings = check.Listed(compared.New)
		}
		if len(r.Findings) == 0 && compared.Old > 0 || compared.Answer == verdict.CannotTell {
			r.Reason = fmt.Sprintf("%s; since %s it %s", now.Reason, s.Since, compared)
		}
		if compared.Answer == verdict.CannotTell {
			r.Verdict = objectives.Unknown
		}
	case was.Verdict == objectives.Unmet:
		r.Old, r.OldFindings, r.Findings = true, max(1, compared.Old+len(compared.New)), nil
	}
	return r, compared
}

// warnOfBlindSpots says what a command's comparison with the base could not see, and what it saw that does not fail.
func (s *survey) warnOfBlindSpots(c objectives.Criterion, was objectives.Result, r Result) {
	doubts := verdict.Doubts(c, was, r.Result, s.base.change(""))
	s.note(&s.report.Warnings, doubts...)
	s.note(&s.report.Doubts, doubts...)
	if seen := r.Evidence; r.Old && r.Value == nil && (!seen.Complete || len(seen.Findings) == 0) {
		gap := cmp.Or(seen.Gap, verdict.Unreadable)
		s.note(&s.report.Warnings, fmt.Sprintf("%s failed at %s too, and a new fault in it could go unseen: %s.", c.ID, s.Since, gap))
	}
}

// mayHaveLostTests reports whether a command that passes is worth running at the base too: it did not run its tests
// to their end, the request asks for it, or it counts tests and the change took lines out of a file that holds some.
func (s *survey) mayHaveLostTests(now objectives.Result) bool {
	return now.Blind || s.Recorded != nil && s.Recorded.Thorough || now.Evidence.Counts != nil && slices.ContainsFunc(s.base.touched(), func(origin string) bool {
		before, after, _ := s.base.change("").Texts(cmp.Or(s.base.renamed[origin], origin))
		return source.HoldsTests(origin, before) && slices.ContainsFunc(text.Diff(before, after), func(h text.Hunk) bool { return h.End > h.Start })
	})
}

// withFindings returns a result whose evidence has only the given findings.
func withFindings(r objectives.Result, findings []evidence.Finding) objectives.Result {
	seen := *r.Evidence
	seen.Findings, r.Evidence = findings, &seen
	return r
}
