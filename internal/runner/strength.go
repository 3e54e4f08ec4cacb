package runner

import (
	"context"
	"slices"

	"goal-lsp/agent"
)

// Strength plants faults on the lines that a candidate changes, in the project as it is now, and adds what its run's
// commands caught to the run's report. The lines of the survivors are those of the candidate's texts.
func (r *Runner) Strength(ctx context.Context, c Candidate) (agent.Strength, error) {
	saved, _ := c.File.Read() // Only its line endings matter, and a new file has none.
	checker := r.checker(c.File, saved)
	defer checker.Close()
	strength, err := checker.Strength(ctx, slices.Concat(c.record.Pursued, c.record.Guards), c.before(), c.after())
	if err != nil {
		return strength, fault{err}
	}
	return strength, r.store.SetStrength(c.Run, strength)
}
