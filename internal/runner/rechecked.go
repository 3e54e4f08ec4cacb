package runner

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"goal-lsp/agent"
	"goal-lsp/internal/verdict"
	"goal-lsp/objectives"
)

// This file says what the results of checking a text again mean for its delivery and its report.

// takeResults puts the new checks' results beside the run's judged ones, where the same thing is still asked.
func (d *Delivery) takeResults(today agent.Brief, checked []objectives.Result, snapshot string, c Candidate) {
	asked := func(c objectives.Criterion) bool {
		return slices.ContainsFunc(d.Objectives, func(o objectives.Objective) bool { return slices.Contains(o.Criteria, c) })
	}
	var results []objectives.Result
	isMerged, unjudged := !maps.Equal(c.with(d.Text, d.Others), c.after()), false
	for i, o := range today.Objectives() {
		for _, criterion := range o.Criteria {
			r, earlier := resultOf(checked, criterion.ID), resultOf(d.Results, criterion.ID)
			switch {
			case !criterion.Kind.IsJudged():
				r.Blind = r.Blind || earlier.Blind && r.Verdict == objectives.Met
			case asked(criterion):
				r = earlier
				unjudged = unjudged || isMerged && earlier.Verdict != ""
			default:
				unjudged = true
			}
			if r.Guard = i >= len(today.Pursued); r.Verdict != "" {
				results = append(results, r)
			}
		}
	}
	if unjudged {
		d.Unjudged = d.notJudgedAgain()
	}
	if len(today.Pursued) < len(c.record.Pursued) {
		d.objection = "an objective that the run worked on no longer applies to this file"
	}
	isUnmet := func(o objectives.Objective) bool { return !agent.Met(o, results) }
	d.lapsed = d.Met && (d.objection != "" || slices.ContainsFunc(today.Pursued, isUnmet))
	d.Met = d.Met && !d.lapsed
	d.Objectives, d.Evaluation, d.Rechecked = today.Objectives(), Evaluation{results, snapshot}, true
}

func (d *Delivery) notJudgedAgain() string {
	return "The text was checked again " + d.where + ", but not judged again."
}

// compare refuses a text that is worse than the user's own, or that was met and now mends nothing. It notes what cannot be told.
func (d *Delivery) compare(today agent.Brief, before, after []objectives.Result, change verdict.Change) error {
	gains := false
	for i, o := range today.Objectives() {
		for _, c := range slices.DeleteFunc(slices.Clone(o.Criteria), func(c objectives.Criterion) bool { return c.Kind.IsJudged() }) {
			was, now := resultOf(before, c.ID), resultOf(after, c.ID)
			compared, isGoal := verdict.Compare(c, was, now, change), i < len(today.Pursued) && !c.Optional
			switch said := c.ID + " " + compared.String(); {
			case compared.Answer == verdict.Worse && d.discarded:
				d.Notes = append(d.Notes, said+".")
			case compared.Answer == verdict.Worse:
				return unfit(d.where + ", " + said)
			case compared.Answer == verdict.Better:
				gains = gains || isGoal
				if i < len(today.Pursued) {
					d.needless = false
				}
			case compared.Answer.IsUnclear():
				if d.Notes = append(d.Notes, said+"."); isGoal {
					d.objection = said
				}
			}
			if isGoal && now.Blind {
				d.Notes = append(d.Notes, c.ID+" "+now.Reason+".")
			}
			d.Notes = append(d.Notes, verdict.Doubts(c, was, now, change)...)
		}
	}
	if d.lapsed && !gains && d.objection == "" {
		return unfit(d.where + ", " + d.shortfall())
	}
	if d.needless && !d.Met && !slices.ContainsFunc(today.Pursued, isJudged) {
		d.objection = cmp.Or(d.objection, mendsNothing)
	}
	return nil
}

const mendsNothing = "the change mends no check"

func isJudged(o objectives.Objective) bool {
	return slices.ContainsFunc(o.Criteria, func(c objectives.Criterion) bool { return c.Kind.IsJudged() })
}

func resultOf(results []objectives.Result, id string) objectives.Result {
	if i := slices.IndexFunc(results, func(r objectives.Result) bool { return r.ID == id }); i >= 0 {
		return results[i]
	}
	return objectives.Result{}
}

// shortfall says what a text that was checked again no longer has.
func (d Delivery) shortfall() string {
	for _, r := range d.Results {
		if !d.Met && !r.Guard && !r.Optional && r.Verdict != objectives.Met {
			return r.ID + " is not met"
		}
	}
	if d.Met && len(d.Notes) > 0 {
		return strings.TrimSuffix(d.Notes[0], ".")
	}
	if d.needless {
		return mendsNothing
	}
	return "it is not known to be met"
}

// Caveat says what the user should know of a text that was checked again and delivered, or returns "".
func (d Delivery) Caveat() string {
	switch {
	case d.lapsed:
		return "It is no longer met: " + d.where + ", " + d.shortfall() + "."
	case len(d.Notes) > 0:
		return lookClosely + d.Notes[0]
	}
	return d.Unjudged
}

// amend makes a run's report true of a text that was checked again.
func (d Delivery) amend(report agent.Report) agent.Report {
	report.Warnings = slices.Clone(report.Warnings)
	notes := d.Notes
	if d.needless && report.Proven && len(notes) == 0 && !d.lapsed {
		notes = []string{"Checked again " + d.where + ", " + mendsNothing + "."}
	}
	for _, note := range notes {
		withholdProof(&report, note)
		report.Warnings = append(report.Warnings, lookClosely+note)
	}
	if d.Unjudged != "" {
		report.Warnings = append(report.Warnings, d.Unjudged)
	}
	if d.lapsed {
		report.Outcome, report.Proven, report.Basis = agent.Stalled, false, ""
		report.Reason = "it was met as the run began, but " + d.where + ", " + d.shortfall()
	}
	return report
}
