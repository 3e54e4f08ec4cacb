package runner

import (
	"fmt"
	"slices"
	"strings"

	"goal-lsp/internal/store"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
)

// WholeProject stands for the file in a run that has none, and so has to find the fault.
func WholeProject(root string) workspace.File { return workspace.File{Root: root, Path: "."} }

func isWhole(file workspace.File) bool { return file.Path == "." }

// A Candidate is one iteration's change, from the ledger. All of its texts are clean.
type Candidate struct {
	// File is the one that the run started from, or [WholeProject].
	File      workspace.File
	Run       int64
	Iteration int
	// Original is the user's text of File when the run began, and Text the iteration's.
	Original, Text string
	// OthersBefore and Others are the same for other files. One that only a delivered iteration changed is alike in both.
	OthersBefore, Others tree.Change

	record store.Run
}

// Candidate returns an iteration of a run, or with a nil iteration the one that the run shows.
func (r *Runner) Candidate(run int64, iteration *int) (Candidate, error) {
	record, err := r.record(run)
	if err != nil {
		return Candidate{}, err
	}
	if iteration == nil {
		iteration = new(record.Report.Shown())
	}
	c, err := r.candidate(record, *iteration)
	// Going back to an iteration takes back what another did to files that this one leaves alone.
	gone := record.Delivered
	if len(gone) == 0 && *iteration == 0 {
		gone = []int{record.Report.Shown()}
	}
	for _, n := range gone {
		if err == nil {
			var originals tree.Change
			originals, _, err = r.store.Change(run, n)
			c.OthersBefore, c.Others = originals.Then(c.OthersBefore), originals.Then(c.Others)
		}
	}
	return c, err
}

func (r *Runner) candidate(record *store.Run, iteration int) (Candidate, error) {
	c := Candidate{File: fileOf(*record), Run: record.Report.Run, Iteration: iteration, Original: record.Original, record: *record}
	body, err := r.store.Text(c.Run, iteration)
	if err != nil {
		return c, err
	}
	if body == nil {
		return c, fmt.Errorf("run %d has no text for attempt %d: its history lists those that it has", c.Run, iteration)
	}
	c.Text = *body
	c.OthersBefore, c.Others, err = r.store.Change(c.Run, iteration)
	return c, err
}

func fileOf(record store.Run) workspace.File {
	return workspace.File{Root: record.Root, Path: record.File()}
}

// Offered reports whether the candidate's run has a result that was neither delivered nor discarded.
func (c Candidate) Offered() bool { return c.record.Offered }

// before and after are all of the candidate's files, as its run began and as it leaves them.
func (c Candidate) before() tree.Change { return c.with(c.Original, c.OthersBefore) }
func (c Candidate) after() tree.Change  { return c.with(c.Text, c.Others) }

func (c Candidate) with(own string, others tree.Change) tree.Change {
	if isWhole(c.File) {
		return others.Then(nil)
	}
	return tree.Change{c.File.Path: {Content: own}}.Then(others)
}

// A FileDiff is what a candidate does to one file.
type FileDiff struct {
	File string
	// Change is "added", "modified" or "deleted".
	Change        string
	Before, After tree.File
	// Conflict means that the user has changed the same place. After is then the candidate's own.
	Conflict bool
}

// Patch returns the difference in a form that git apply accepts.
func (d FileDiff) Patch() string {
	return tree.Edit{File: d.File, Before: d.Before, After: d.After}.Patch()
}

// Patch joins differences into one patch that git apply accepts.
func Patch(diffs []FileDiff) string {
	// After a header of git's own, which a new or deleted file has, git takes every file to have one.
	needsHeaders := slices.ContainsFunc(diffs, func(d FileDiff) bool { return d.Before.Deleted != d.After.Deleted })
	var all strings.Builder
	for _, d := range diffs {
		if needsHeaders && d.Before.Deleted == d.After.Deleted {
			all.WriteString(text.GitHeader(d.File))
		}
		all.WriteString(d.Patch())
	}
	return all.String()
}

// Diffs compares the candidate with the user's files as its run began.
func (c Candidate) Diffs() []FileDiff { return diffs(c.before(), c.after(), nil) }

// Preview returns what applying the candidate would do to the files as they are now, in their own line endings.
func (r *Runner) Preview(c Candidate, at Destination) ([]FileDiff, error) {
	current, err := read(at, c)
	if err != nil {
		return nil, err
	}
	merged, conflicts := r.merge(c, cleaned(current))
	return diffs(current, savedLike(current, merged), conflicts), nil
}

func diffs(before, after tree.Change, conflicts []string) []FileDiff {
	all := []FileDiff{}
	for _, edit := range tree.Edits(before, after) {
		all = append(all, FileDiff{edit.File, edit.Kind(), edit.Before, edit.After, slices.Contains(conflicts, edit.File)})
	}
	return all
}

// read returns the candidate's files as they are now.
func read(from Destination, c Candidate) (tree.Change, error) {
	current := tree.Change{}
	for _, file := range c.after().Files() {
		var err error
		if current[file], err = from.Read(file); err != nil {
			return nil, err
		}
	}
	return current, nil
}

func cleaned(raw tree.Change) tree.Change {
	clean := tree.Change{}
	for file, saved := range raw {
		clean[file] = tree.File{Content: text.Clean(saved.Content), Deleted: saved.Deleted}
	}
	return clean
}

// savedLike gives each clean text the line endings and BOM that its file has.
func savedLike(current, clean tree.Change) tree.Change {
	return clean.SavedLike(func(file string) tree.File { return current[file] })
}
