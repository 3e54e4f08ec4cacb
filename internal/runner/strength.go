package runner

import (
	"context"
	"slices"

	"goal-lsp/agent"
	"goal-lsp/internal/check"
	"goal-lsp/objectives"
)

// Strength plants faults on the lines that a candidate changes, in the project as it is now, and adds what its run's
// commands caught to the run's report. The lines of the survivors are those of the candidate's texts.
func (r *Runner) Strength(ctx context.Context, c Candidate, trusted bool) (agent.Strength, error) {
	objs := slices.Concat(c.record.Pursued, c.record.Guards)
	if !trusted {
		if err := r.requireTrust(c.File.Root, objs); err != nil {
			return agent.Strength{}, err
		}
	}
	saved, _ := c.File.Read() // Only its line endings matter, and a new file has none.
	checker := r.checker(c.File, saved)
	defer checker.Close()
	strength, err := checker.Strength(ctx, objs, c.before(), c.after())
	if err != nil {
		return strength, fault{err}
	}
	return strength, r.store.SetStrength(c.Run, strength)
}

// HasStrength reports whether a `run` command passed with the candidate, and faults can be planted in its lines.
func (c Candidate) HasStrength() bool {
	report := c.record.Report
	passes := func(r objectives.Result) bool { return r.Kind == objectives.Run && r.Verdict == objectives.Met }
	return c.Iteration == report.Best && slices.ContainsFunc(report.Criteria, passes) && len(check.FaultsIn(c.before(), c.after())) > 0
}
