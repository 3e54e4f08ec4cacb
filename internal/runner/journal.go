package runner

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"goal-lsp/internal/store"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
)

// A write to the disk is in the ledger from before its first file until after its last, and for all that time its
// process holds the root's write lock. So a write that is recorded while the lock is free was cut short by a crash.

const (
	// writerPatience is how long a write waits for another, and readerPatience how long anything else does.
	writerPatience = 30 * time.Second
	readerPatience = 500 * time.Millisecond
)

// A recordedDisk is a [Disk] that receives one candidate, and tells the ledger first.
type recordedDisk struct {
	Disk
	runner    *Runner
	run       int64
	iteration int
}

// recorded returns the destination through which a candidate is written. An editor needs no record: it takes one edit whole.
func (r *Runner) recorded(to Destination, c Candidate) Destination {
	if disk, isDisk := to.(Disk); isDisk {
		return recordedDisk{disk, r, c.Run, c.Iteration}
	}
	return to
}

// Write implements [Destination].
func (d recordedDisk) Write(ctx context.Context, from, to tree.Change) error {
	r := d.runner
	unlock, err := r.lockWrites(ctx, d.Root, writerPatience)
	if err != nil {
		return err
	}
	defer unlock()
	w := store.Write{Root: d.Root, Run: d.run, Iteration: d.iteration, Old: from, New: to}
	unrecorded := r.finishWritesIn(d.Root)
	if err := d.expect(from); err != nil {
		return err
	}
	if w.Folders = d.missingFolders(to); unrecorded == nil {
		unrecorded = r.store.BeginWrite(&w)
	}
	// One file cannot be half of a change, so a broken ledger does not keep it from the user.
	if unrecorded != nil && len(to) > 1 {
		return unrecorded
	}
	err = d.replaceAll(from, to, nil, w.Folders)
	if unrecorded == nil {
		if err := r.store.EndWrite(w.ID); err != nil {
			slog.Warn("the end of a write was not recorded", "err", err)
		}
	}
	return err
}

var errWriting = errors.New("another goal-lsp is writing to this project: try again when it has ended")

// lockWrites keeps every other process, and goroutine, from writing under the root.
func (r *Runner) lockWrites(ctx context.Context, root string, patience time.Duration) (unlock func(), err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errWriting)
	defer cancel()
	lock := r.lockFor("writes to " + root)
	for i, part := range lock {
		if err = os.MkdirAll(filepath.Dir(part.Path()), 0o700); err == nil {
			_, err = part.TryLockContext(ctx, probePoll)
		}
		if err == nil {
			continue
		}
		if lock[:i].release(); ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, part.unwritable(err)
	}
	return lock.release, nil
}

// finishWrites deals with every write that a crash cut short.
func (r *Runner) finishWrites() error {
	roots, err := r.store.WrittenRoots()
	for _, root := range roots {
		if _, missing := os.Stat(root); missing != nil {
			continue // Its disk may come back.
		}
		unlock, locked := r.lockWrites(context.Background(), root, readerPatience)
		if errors.Is(locked, errWriting) {
			continue
		} else if locked != nil {
			return locked
		}
		err = errors.Join(err, r.finishWritesIn(root))
		unlock()
	}
	return err
}

// finishWritesIn needs the root's write lock.
func (r *Runner) finishWritesIn(root string) error {
	writes, err := r.store.Writes(root)
	if err != nil {
		return err
	}
	for _, w := range writes {
		delivered, outcome := finishWrite(w, r.wayOut(w))
		said := fmt.Sprintf("Saving run %d to %s was cut short. %s", w.Run, root, outcome)
		if err := r.store.EndInterruptedWrite(w, delivered, said); err != nil {
			return err
		}
		if r.Notify != nil {
			r.Notify(said)
		} else {
			slog.Warn(said)
		}
	}
	return nil
}

// wayOut says how to get all or none of a write that is half done.
func (r *Runner) wayOut(w store.Write) string {
	all := fmt.Sprintf("`goal-lsp restore %d %d --write` saves all of it", w.Run, w.Iteration)
	if record, _ := r.store.Run(w.Run); record != nil && record.Offered && record.Report.Shown() == w.Iteration {
		all = fmt.Sprintf("`goal-lsp apply %d` merges the rest with your changes", w.Run)
	}
	if w.Iteration == 0 {
		return all + "."
	}
	return fmt.Sprintf("%s, and `goal-lsp restore %d 0 --write` takes it back.", all, w.Run)
}

// finishWrite completes a write if every file still holds its old or its new text, and says what became of it.
func finishWrite(w store.Write, next string) (delivered bool, outcome string) {
	disk, from := Disk{File: workspace.File{Root: w.Root}}, w.Old.Then(nil)
	var done, waiting, changed []string
	for _, file := range writingOrder(w.New) {
		switch now, err := disk.Read(file); {
		case err == nil && now == w.New[file]:
			done = append(done, file)
		case err == nil && (now == w.Old[file] || isUntrimmed(now, w.Old[file], w.New[file])):
			waiting, from[file] = append(waiting, file), now
		default:
			changed = append(changed, file)
		}
	}
	if len(changed) > 0 {
		outcome = "Nothing more was written, since this has changed meanwhile: " + listOf(changed) + "."
		if len(done) > 0 {
			outcome += " Already saved: " + listOf(done) + "."
		}
		if len(waiting) > 0 {
			outcome += " Not saved: " + listOf(waiting) + "."
		}
		return false, outcome + " " + next
	}
	for file := range w.New {
		disk.at(file).RemoveDrafts(w.Old[file].Content, w.New[file].Content)
	}
	switch err := disk.replaceAll(from, w.New, done, w.Folders); {
	case errors.Is(err, errHalfWritten):
		return false, fmt.Sprintf("It could not be finished: %v. %s", err, next)
	case err != nil:
		return false, fmt.Sprintf("It could not be finished, and was taken back: %v.", err)
	}
	return true, "It is now finished: " + listOf(slices.Concat(done, waiting)) + "."
}

// isUntrimmed recognises a file that was written in place, and not yet cut to its new length.
func isUntrimmed(now, before, after tree.File) bool {
	length := len(after.Content)
	return !after.Deleted && length < len(before.Content) && now.Content == after.Content+before.Content[length:]
}
