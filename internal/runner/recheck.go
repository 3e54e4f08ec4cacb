package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/check"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/verdict"
	"goal-lsp/objectives"
)

// An unfit error says why a text that held on its run's snapshot does not on today's.
type unfit string

func (u unfit) Error() string { return string(u) }

// prepare merges a candidate with what the user changed meanwhile. If that text, the project or the objectives are not
// what the run checked, it checks the text again, and refuses one that is worse than the user's own.
func (r *Runner) prepare(ctx context.Context, c Candidate, current tree.Change, t terms) (Delivery, error) {
	users := cleaned(current)
	merged, conflicts := r.merge(c, users)
	switch {
	case strings.TrimSpace(users[c.File.Path].Content) == "" && strings.TrimSpace(c.Original) != "":
		return Delivery{}, errors.New("the file was deleted, moved or emptied since the run began")
	case len(conflicts) > 0 && len(c.Others) == 0:
		return Delivery{}, errors.New("it conflicts with your changes since the run began")
	case len(conflicts) > 0:
		return Delivery{}, fmt.Errorf("it conflicts with your changes to %s since the run began", listOf(conflicts))
	}
	d, err := r.asRun(c)
	if err != nil {
		return d, err
	}
	pursued, guards, err := r.today(c, merged[c.File.Path].Content)
	if err != nil {
		return d, err
	}
	now, moved, err := r.projectMoved(ctx, c)
	guardsMoved, guardsErr := r.guardsMoved(c)
	switch {
	case err != nil || guardsErr != nil:
		return d, cmp.Or(err, guardsErr)
	case !maps.Equal(merged, c.after()):
		d.where = "merged with your changes"
	case guardsMoved || !sameObjectives(d.Objectives, slices.Concat(pursued, guards)):
		d.where = "by the objectives as they are now"
	case moved:
		d.where = "in the project as it is now"
	default:
		if len(c.Others) > 0 {
			d.Snapshot = now.With(savedLike(current, merged)).Around(c.File.Path)
		}
		return d, nil
	}
	d.Text, d.Others = merged[c.File.Path].Content, merged.Without(c.File.Path)
	if err := r.recheck(ctx, &d, c, current, agent.Brief{Pursued: pursued, Guards: guards}, t); err != nil {
		return d, err
	}
	if t.accept != nil {
		err = t.accept(d)
	}
	return d, err
}

// projectMoved reports whether the run's checks may no longer hold for the files around the one that it started from.
func (r *Runner) projectMoved(ctx context.Context, c Candidate) (now tree.Snapshot, moved bool, err error) {
	if !c.readsProject(slices.Concat(c.record.Pursued, c.record.Guards)) {
		return now, false, nil
	}
	now, err = r.Snapshot(ctx, c.File.Root, time.Now())
	return now, now.Around(c.File.Path) != c.record.Snapshot, err
}

// readsProject reports whether what is known of the candidate depends on more than its own file.
func (c Candidate) readsProject(objs []objectives.Objective) bool {
	return len(c.Others) > 0 || check.ReadsProject(objs)
}

// today returns the objectives that apply to the candidate's file now, of which those that its run pursued come first.
func (r *Runner) today(c Candidate, clean string) (pursued, guards []objectives.Objective, err error) {
	all, mistakes := r.Team(c.File)
	if len(mistakes) > 0 {
		return nil, nil, mistakes
	}
	switch stored, err := r.personal(c.File, clean); {
	case err != nil:
		return nil, nil, err
	case c.record.OneOff:
		all = slices.Insert(all, 0, c.record.Pursued[0])
	case stored != nil:
		all = slices.Insert(all, 0, stored.Objective)
	}
	for _, o := range all {
		if slices.Contains(names(c.record.Pursued), o.Name) {
			pursued = append(pursued, o)
		} else if !c.record.NoFile {
			guards = append(guards, o)
		}
	}
	return pursued, guards, nil
}

func sameObjectives(a, b []objectives.Objective) bool {
	return slices.EqualFunc(a, b, func(a, b objectives.Objective) bool { return a.Path == b.Path && sameCriteria(a, b) })
}

// recheck checks the delivery on today's snapshot, and compares it with the user's own files there.
// It returns [ErrChanged] if the project moves again meanwhile.
func (r *Runner) recheck(ctx context.Context, d *Delivery, c Candidate, current tree.Change, today agent.Brief, t terms) error {
	objs, users, merged := today.Objectives(), r.usersOwn(c, cleaned(current)), c.with(d.Text, d.Others)
	if !t.trusted {
		if err := r.requireTrust(c.File.Root, objs); err != nil {
			return err
		}
	}
	if c.readsProject(objs) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, t.deadline, errors.New("it must be checked again "+d.where+", and the time budget ran out"))
		defer cancel()
	}
	checker := r.checker(c.File, current[c.File.Path].Content)
	defer checker.Close()
	checker.SavedOthers = current.Without(c.File.Path)
	file := checker.File
	if c.record.NoFile {
		file = ""
	}
	edits := tree.Edits(users, merged)
	before, err := checker.Check(ctx, file, objs, users, nil)
	var after []objectives.Result
	if err == nil {
		after, d.Notes, err = verdict.CheckBothWays(objs, merged, verdict.NewTests(edits), func(change tree.Change) ([]objectives.Result, error) {
			return checker.Check(ctx, file, objs, change, before)
		})
	}
	if err == nil {
		err = r.recheckGuards(ctx, d, checker, users, merged, t)
	}
	if err == nil {
		err = r.requireUnmoved(ctx, checker)
	}
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	d.takeResults(today, after, around(checker, savedLike(current, merged)), c)
	d.needless = len(edits) > 0
	return d.compare(today, before, after, verdict.Between(checker.File, edits))
}

func (r *Runner) requireUnmoved(ctx context.Context, k *check.Checker) error {
	checked, held := k.Held()
	if !held {
		return nil
	}
	now, err := r.Snapshot(ctx, k.Root, time.Now())
	if err != nil || now.Around(k.File) == checked.Around(k.File) {
		return err
	}
	moved := slices.DeleteFunc(checked.Moved(now), func(file string) bool { return file == k.File })
	return restless(listOf(moved))
}

// A restless error names the files that changed while a text was checked again.
type restless string

func (e restless) Error() string {
	return fmt.Sprintf("the project keeps changing (%s); have git ignore what is no part of it", string(e))
}

func (restless) Is(target error) bool { return target == ErrChanged }

// takeResults puts the new checks' results beside the run's judged ones, where the same thing is still asked.
func (d *Delivery) takeResults(today agent.Brief, checked []objectives.Result, snapshot string, c Candidate) {
	asked := func(c objectives.Criterion) bool {
		return slices.ContainsFunc(d.Objectives, func(o objectives.Objective) bool { return slices.Contains(o.Criteria, c) })
	}
	var results []objectives.Result
	unjudged := false
	for i, o := range today.Objectives() {
		for _, criterion := range o.Criteria {
			r, earlier := resultOf(checked, criterion.ID), resultOf(d.Results, criterion.ID)
			switch {
			case !criterion.Kind.IsJudged():
				r.Blind = r.Blind || earlier.Blind && r.Verdict == objectives.Met
			case asked(criterion):
				r, unjudged = earlier, unjudged || !maps.Equal(c.with(d.Text, d.Others), c.after()) && earlier.Verdict != ""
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
				gains, d.needless = gains || isGoal, d.needless && i >= len(today.Pursued)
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
		return "Look closely: " + d.Notes[0]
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
		report.Warnings = append(report.Warnings, "Look closely: "+note)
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
