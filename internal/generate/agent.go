package generate

import (
	"context"

	"goal-lsp/internal/reply"
	"goal-lsp/internal/tree"
)

// An Agent is a coding agent as a [Generator]. It edits a copy of the project, and its proposal is the difference that
// it leaves. Of what it says, only "BLOCKED:" is heard.
type Agent struct {
	// Work makes one call in a fresh context, on a copy of the job's project.
	Work func(ctx context.Context, job Job, prompt string) (Work, error)
}

// Work is what one call of an agent leaves.
type Work struct {
	// Said is its last message.
	Said string
	// Change holds the clean texts of the files that differ. Dropped says why any others were left out.
	Change  tree.Change
	Dropped []string
}

// EditsInPlace implements [Generator].
func (Agent) EditsInPlace() bool { return true }

// Generate implements [Generator].
func (a Agent) Generate(ctx context.Context, job Job) (Proposal, error) {
	work, err := a.Work(ctx, job, job.Task+"\n\n"+job.Format)
	if err != nil {
		return Proposal{}, err
	}
	proposal := Proposal{Blocked: reply.Blocked(work.Said), Change: work.Change, Dropped: work.Dropped, Edited: map[string]bool{}}
	for file := range work.Change {
		proposal.Edited[file] = true
	}
	return proposal, nil
}
