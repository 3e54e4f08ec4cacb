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
