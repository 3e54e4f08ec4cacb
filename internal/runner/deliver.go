package runner

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"goal-lsp/agent"
	"goal-lsp/internal/store"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// A Destination is where the user's text lives: a buffer, or a file on disk.
type Destination interface {
	// Text returns the text as it is now.
	Text() (string, error)
	// Replace changes the text from one version to another, or returns ErrChanged if it is no longer the first.
	Replace(ctx context.Context, from, to string) error
}

// ErrChanged means that the user changed the text while it was being replaced.
var ErrChanged = errors.New("the file keeps changing")

// mergeAttempts bounds how often a delivery starts over because the user typed during its checks.
const mergeAttempts = 3

// Disk is the destination for a file that no editor holds.
type Disk struct{ workspace.File }

// Text implements [Destination].
func (d Disk) Text() (string, error) { return d.Read() }

// Replace implements [Destination].
func (d Disk) Replace(_ context.Context, from, to string) error {
	if now, err := d.Read(); err != nil {
		return err
	} else if now != from {
		return ErrChanged
	}
	return d.Write(to)
}

// A Candidate is one iteration's text, from the ledger.
type Candidate struct {
	File      workspace.File
	Run       int64
	Iteration int
	// Original is the user's text when the run began. Both texts are clean.
	Original, Text string

	record store.Run
}

// Candidate returns an iteration of a run, or with a nil iteration the one that the run shows.
func (r *Runner) Candidate(run int64, iteration *int) (Candidate, error) {
	record, err := r.record(run)
	if err != nil {
		return Candidate{}, err
	}
	c := Candidate{File: fileOf(*record), Run: run, Iteration: record.Report.Shown(), Original: record.Original, record: *record}
	if iteration != nil {
		c.Iteration = *iteration
	}
	c.Text, err = r.candidate(record, c.Iteration)
	return c, err
}

func (r *Runner) candidate(record *store.Run, iteration int) (string, error) {
	body, err := r.store.Text(record.Report.Run, iteration)
	if err != nil {
		return "", err
	}
	if body == nil {
		return "", fmt.Errorf("run %d has no text for iteration %d: its history lists those that it has", record.Report.Run, iteration)
	}
	return *body, nil
}

func fileOf(record store.Run) workspace.File {
	return workspace.File{Root: record.Root, Path: record.Report.File}
}

// A Delivery is the clean text that a candidate became in the file.
type Delivery struct {
	Text string
	// Checked holds the checks' verdicts on Text if it is a merge, which the run never saw.
	Checked []objectives.Result
}

// Apply delivers a candidate, keeping what the user has changed since its run began.
// Merging runs the commands of that run, which must be approved now.
func (r *Runner) Apply(ctx context.Context, c Candidate, to Destination) (Delivery, error) {
	return r.deliver(ctx, c.record, c.Iteration, c.Text, to, false)
}

// Restore makes the text exactly the candidate's, whatever it is now.
func (r *Runner) Restore(ctx context.Context, c Candidate, to Destination) (Delivery, error) {
	current, err := to.Text()
	if err == nil {
		err = replace(ctx, to, current, c.Text)
	}
	if err != nil {
		return Delivery{}, err
	}
	return Delivery{Text: c.Text}, r.delivered(c.record, c.Iteration, c.Text)
}

// Discard withdraws what is on offer for the file. The ledger keeps it.
func (r *Runner) Discard(file workspace.File) error { return r.store.CloseOffers(file.Abs()) }

func (r *Runner) deliver(ctx context.Context, record store.Run, iteration int, candidate string, to Destination, trusted bool) (Delivery, error) {
	for attempt := 1; ; attempt++ {
		current, err := to.Text()
		if err != nil {
			return Delivery{}, err
		}
		merged, err := r.merge(ctx, record, current, candidate, trusted)
		if err != nil {
			return Delivery{}, err
		}
		err = replace(ctx, to, current, merged.Text)
		if errors.Is(err, ErrChanged) && attempt < mergeAttempts {
			continue
		}
		if err != nil {
			return Delivery{}, err
		}
		// The text has landed, and to say otherwise would be the greater wrong.
		if err := r.delivered(record, iteration, merged.Text); err != nil {
			slog.Warn("a delivery was not recorded", "err", err)
		}
		return merged, nil
	}
}

func replace(ctx context.Context, to Destination, current, clean string) error {
	if dressed := text.Like(current, clean); dressed != current {
		return to.Replace(ctx, current, dressed)
	}
	return nil
}

// merge combines a candidate with what the user changed meanwhile. A text that nobody has checked is checked first,
// and must be no worse than either of its parents.
func (r *Runner) merge(ctx context.Context, record store.Run, current, candidate string, trusted bool) (Delivery, error) {
	users := text.Clean(current)
	merged, ok := text.Merge(record.Original, users, candidate)
	switch {
	case !ok:
		return Delivery{}, errors.New("it conflicts with your changes since the run began")
	case merged == candidate:
		return Delivery{Text: merged}, nil
	}
	checker, objs := r.checker(fileOf(record), current), slices.Concat(record.Pursued, record.Guards)
	if !trusted {
		if err := r.requireTrust(record.Root, objs); err != nil {
			return Delivery{}, err
		}
	}
	after, err := checker.Check(ctx, objs, merged, record.Report.Start)
	if err != nil || !slices.ContainsFunc(after, func(r objectives.Result) bool { return r.Verdict != objectives.Met }) {
		return Delivery{merged, after}, err
	}
	for _, parent := range []string{candidate, users} {
		before, err := checker.Check(ctx, objs, parent, record.Report.Start)
		if err != nil {
			return Delivery{}, err
		}
		if regression := agent.Regression(objs, before, after); regression != "" {
			return Delivery{}, fmt.Errorf("merged with your changes, %s", regression)
		}
	}
	return Delivery{merged, after}, nil
}

// delivered notes that the file now has a run's iteration, as part of the given text.
func (r *Runner) delivered(record store.Run, iteration int, clean string) error {
	met := record.Report.Outcome == agent.Achieved && iteration == record.Report.Best
	if err := r.store.CloseOffers(record.Path); err != nil {
		return err
	}
	if met {
		if err := r.store.ClearNotes(record.Path); err != nil {
			return err
		}
	}
	stored, err := r.personal(fileOf(record), clean)
	if stored == nil {
		return err
	}
	if err := r.store.UpdatePersonal(record.Path, stored.Objective, clean); err != nil {
		return err
	}
	if met && record.PursuesStored() && sameCriteria(stored.Objective, record.Pursued[0]) {
		return r.store.SetStatus(record.Path, store.Done, "")
	}
	return nil
}
