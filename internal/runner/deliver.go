package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/store"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// A Destination is where the user's files live: in an editor, or on disk. Its paths are relative to the root, and its
// contents have the files' own line endings.
type Destination interface {
	// Read returns a file as it is now.
	Read(file string) (tree.File, error)
	// Write takes all of the files from one state to another, or none. If one is no longer in the first, it returns ErrChanged.
	Write(ctx context.Context, from, to tree.Change) error
}

// A Typed destination is one that the user may be typing in.
type Typed interface {
	// AwaitPause returns false at once if the user has not typed since that moment. Otherwise it returns true once
	// the typing has paused, or false if ctx ends first.
	AwaitPause(ctx context.Context, since time.Time) bool
}

// ErrChanged means that the user changed the text while it was being replaced.
var ErrChanged = errors.New("the file keeps changing")

// mergeAttempts bounds how often a delivery starts over because something changed under it.
const mergeAttempts = 3

// maxPauses bounds how often a delivery starts over because the user typed during its checks.
const maxPauses = 20

// A Delivery is the clean text that a candidate became in the file, and what is known of it there.
type Delivery struct {
	Text string
	// Others is what the candidate's other files became.
	Others tree.Change
	// Objectives are those that Results are on. The results of checks hold for Text on Snapshot.
	Objectives []objectives.Objective
	Evaluation
	// Judged is the text that the results of judged criteria are for.
	Judged string
	// Met means that the objectives which the run pursued are met.
	Met bool
	// Rechecked means that the file, the project or the objectives had moved, so that the checks ran again.
	Rechecked bool
	// Notes are sentences on what the new checks leave in doubt. Each withholds proof.
	Notes []string
	// Unjudged says, unless it is empty, that the judge has not seen this text or one of today's criteria.
	Unjudged string

	// where says what had moved, and objection what keeps a run from delivering the text by itself.
	where, objection string
	// discarded means that the run did not keep the text, so that whoever applies it knows that it may be worse.
	discarded bool
	// lapsed means that the text was met in its run, and no longer is.
	lapsed bool
	// needless means that no pursued check is better for the text than for the user's own.
	needless bool
}

// terms say how a delivery may go about checking a text again.
type terms struct {
	// trusted runs team commands that the user has not approved.
	trusted  bool
	deadline time.Time
	// accept, unless it is nil, has the last word on a text that was checked again and is no worse.
	accept func(Delivery) error
}

// Apply delivers a candidate, keeping what the user has changed since its run began. If anything has moved since then,
// it runs today's commands, which must be approved.
func (r *Runner) Apply(ctx context.Context, c Candidate, to Destination) (Delivery, error) {
	return r.apply(ctx, c, to, false)
}

// ApplyTrusted is [Runner.Apply] for a user who has let the team's commands run without approval.
func (r *Runner) ApplyTrusted(ctx context.Context, c Candidate, to Destination) (Delivery, error) {
	return r.apply(ctx, c, to, true)
}

func (r *Runner) apply(ctx context.Context, c Candidate, to Destination, trusted bool) (Delivery, error) {
	deadline := time.Now().Add(r.budget(objectives.Budget{}, c.record.Pursued).Resolved().Time)
	d, err := r.deliver(ctx, c, to, terms{trusted: trusted, deadline: deadline})
	if err == nil {
		r.recordDelivery(c, d)
	}
	return d, err
}

// Restore makes the text exactly the candidate's, whatever it is now. It runs no check, so the objective is done only if nothing has moved.
func (r *Runner) Restore(ctx context.Context, c Candidate, to Destination) (Delivery, error) {
	d, err := r.asRun(c)
	if err != nil {
		return d, err
	}
	_, moved, movedErr := r.projectMoved(ctx, c)
	current, err := read(to, c)
	if users := cleaned(current)[c.File.Path].Content; c.record.NoFile && users != c.Text {
		d.Text, moved = users, true // The run never changed the test that it was started from.
	}
	if err == nil {
		err = write(ctx, r.recorded(to, c), current, c.with(d.Text, c.Others))
	}
	if err != nil {
		return Delivery{}, err
	}
	if moved || movedErr != nil {
		d.Met = false
	}
	if len(c.Others) > 0 {
		d.Snapshot = "" // The run's is that of the other files as they were.
	}
	r.recordDelivery(c, d)
	return d, nil
}

// Discard withdraws a run's offer for the file or, if run is 0, the newest. The earlier offers for the same objectives go
// too, or one that it replaced would come back. The ledger keeps them all.
func (r *Runner) Discard(file workspace.File, run int64) error {
	newest, err := r.store.Offer(file.Abs())
	if newest == nil {
		return err
	}
	offers, err := r.store.Offers(file.Abs())
	if err != nil {
		return err
	}
	run = cmp.Or(run, newest.Report.Run)
	named := slices.IndexFunc(offers, func(o store.Run) bool { return o.Report.Run == run && o.Report.Outcome != agent.Running })
	if named < 0 {
		return fmt.Errorf("run %d is not waiting for review, but run %d is", run, newest.Report.Run)
	}
	var sequel store.Sequel
	for _, offer := range offers {
		if offer.Report.Run <= run && hasSameGoal(offer, offers[named]) {
			sequel.Close = append(sequel.Close, offer.Report.Run)
		}
	}
	return r.store.Follow(file.Abs(), sequel)
}

// DiscardRun withdraws one run's offer. A later batch does not reuse the results of one that is discarded.
func (r *Runner) DiscardRun(run int64) error {
	record, err := r.record(run)
	if err == nil && record.Offered {
		err = r.forgetResults(run)
	}
	if err != nil {
		return err
	}
	return r.store.Follow(record.Path, store.Sequel{Close: []int64{run}})
}

// deliver starts over when something changes under it. While the user types, it first waits for a pause.
func (r *Runner) deliver(ctx context.Context, c Candidate, to Destination, t terms) (Delivery, error) {
	to = r.recorded(to, c)
	waiting, cancel := context.WithDeadline(ctx, t.deadline)
	defer cancel()
	for attempts, pauses := 1, 0; ; {
		began := time.Now()
		current, err := read(to, c)
		if err != nil {
			return Delivery{}, err
		}
		d, err := r.prepare(ctx, c, current, t)
		if checked, unreadable := read(to, c); err == nil && unreadable == nil && !maps.Equal(checked, current) {
			err = ErrChanged
		}
		duringChecks := err != nil
		if err == nil {
			err = write(ctx, to, current, c.with(d.Text, d.Others))
		}
		if err == nil {
			return d, nil
		}
		if !errors.Is(err, ErrChanged) {
			return Delivery{}, err
		}
		if typist, isTyped := to.(Typed); isTyped && typist.AwaitPause(waiting, began) && duringChecks {
			pauses++
		} else {
			attempts++
		}
		if attempts > mergeAttempts || pauses > maxPauses || waiting.Err() != nil {
			return Delivery{}, err
		}
	}
}

// write gives the destination, in one call, those of the clean files that differ from what it has.
func write(ctx context.Context, to Destination, current, clean tree.Change) error {
	from, dressed := tree.Change{}, tree.Change{}
	for _, edit := range tree.Edits(current, savedLike(current, clean)) {
		from[edit.File], dressed[edit.File] = edit.Before, edit.After
	}
	if len(dressed) == 0 {
		return nil
	}
	return to.Write(ctx, from, dressed)
}

// asRun is the delivery of a candidate where nothing has moved since its run.
func (r *Runner) asRun(c Candidate) (Delivery, error) {
	it, err := r.iterationOf(c)
	return Delivery{
		Text: c.Text, Others: c.Others, Judged: c.Text, Objectives: slices.Concat(c.record.Pursued, c.record.Guards), Evaluation: Evaluation{it.Criteria, c.record.Snapshot},
		discarded: it.Decision == agent.Discarded,
		Met:       c.record.Report.Outcome == agent.Achieved && c.Iteration == c.record.Report.Best,
	}, err
}

// recordDelivery only logs a failure: the text has landed, so the user must not be told that it has not.
func (r *Runner) recordDelivery(c Candidate, d Delivery) {
	c.record.Delivered = append(slices.Clip(c.record.Delivered), c.Iteration)
	sequel, err := r.afterDelivery(c.record, d.Text, d.Met)
	if err == nil {
		sequel.Delivery = &c.record
		err = r.store.Follow(c.record.Path, sequel)
	}
	if err != nil {
		slog.Warn("a delivery was not recorded", "err", err)
	}
}

// afterDelivery says what changes in the ledger once the file's text, clean, has a run's change in it.
// It withdraws the offers for the same objectives. Offers and notes that may be for another objective stay.
func (r *Runner) afterDelivery(record store.Run, clean string, met bool) (store.Sequel, error) {
	sequel := store.Sequel{Close: []int64{record.Report.Run}}
	offers, err := r.store.Offers(record.Path)
	if err != nil {
		return sequel, err
	}
	othersWait := false
	for _, offer := range offers {
		if hasSameGoal(offer, record) {
			sequel.Close = append(sequel.Close, offer.Report.Run)
		} else {
			othersWait = true
		}
	}
	stored, err := r.personal(fileOf(record), clean)
	sequel.ClearNotes = met && (record.PursuesStored() || !othersWait && (stored == nil || stored.Status == Done))
	if stored == nil {
		return sequel, err
	}
	sequel.Objective, sequel.Anchor = &stored.Objective, clean
	switch isOwn := record.PursuesStored() && sameCriteria(stored.Objective, record.Pursued[0]); {
	case isOwn && met:
		sequel.Status = Done
	case isOwn && stored.Status == Done:
		sequel.Status = Active
	}
	return sequel, nil
}

func hasSameGoal(a, b store.Run) bool {
	return a.OneOff == b.OneOff && slices.Equal(names(a.Pursued), names(b.Pursued)) && (!a.OneOff || sameCriteria(a.Pursued[0], b.Pursued[0]))
}
