package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/batch"
	"goal-lsp/internal/check"
	"goal-lsp/internal/store"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// This file says how a run of a batch differs from any other.

// A part is what makes a run one of a batch.
type part struct {
	project *batch.Project
	// key ties the run to its piece in the ledger.
	key   string
	hints []string
	// resume is an earlier run's best, or nil.
	resume *Candidate
	// spared lists the criteria that only the batch as a whole is held to.
	spared []string
}

// join records that the run is for its piece, and fits its task to the batch.
func (p *part) join(r *Runner, run int64, task *agent.Task) error {
	task.Project, task.Allowance = p.project, p.project.Share
	if p.resume != nil {
		task.Resume, task.ResumeOthers, task.ResumeAfresh = p.resume.Text, p.resume.Others, p.resume.record.Report.Afresh
	}
	return r.store.AddTry(run, p.key)
}

// qualify keeps a run's report from claiming what only its batch can know.
func (p *part) qualify(report *agent.Report) {
	if len(p.spared) > 0 {
		report.Warnings = append(report.Warnings, "This run was part of a batch, so these ran only on all its results together: "+strings.Join(p.spared, ", ")+".")
	}
	if len(p.spared) > 0 || p.project.Shared() {
		withholdProof(report, "a batch checks its results together")
	}
}

// request describes a piece's run. It is spared the shared commands, but for those that have findings in its file, and
// one that has objected to its result.
func (f *fixing) request(p *piece, back *comeback) (Request, store.Run, error) {
	checker := &check.Checker{Session: f.engine.Open(), File: p.subject}
	checker.Saved = checker.Session.Saved(p.subject).Content
	record := store.Run{Root: f.Root, Path: p.file.Abs(), NoFile: isWhole(p.file), Report: agent.NewReport(p.entry.File)}
	record.Guarded, record.Originals = map[string]string{}, tree.Change{}
	req := Request{File: p.file, Budget: f.Budget, Trust: f.Trust, Listener: pieceListener{f, p.entry.Name()}}
	if record.NoFile {
		record.Edit = f.pathGlobs()
	} else {
		req.Text, record.Original = checker.Saved, text.Clean(checker.Saved)
	}

	own := &part{project: &batch.Project{Checker: checker, Starts: f.starts, Share: &batch.Share{Budget: f.total}}, key: p.key, hints: f.examplesFor(p)}
	isWanted := func(c objectives.Criterion) bool {
		if batch.IsShared(c) && !p.failed(c) && (back == nil || back.Criterion.ID != c.ID) {
			own.spared = append(own.spared, c.ID)
			return false
		}
		return c.Kind != objectives.Improve
	}
	record.Pursued, record.Guards = batch.Keep(p.pursued, isWanted), batch.Keep(p.guards, isWanted)
	isWide := record.NoFile || slices.ContainsFunc(p.pursued, func(o objectives.Objective) bool { return len(o.Edit) > 0 })
	req.part = own
	if !record.NoFile {
		own.project.Fixers = p.objectives()
	}
	if back != nil {
		limit := f.budget(f.Budget, p.pursued).Resolved()
		req.Budget.Calls, req.Budget.Tokens = limit.Calls-p.usage.Calls, limit.Tokens-p.usage.Tokens()
		own.project.Under, own.hints = back.under, append(own.hints, back.hint(p.result))
		return req, record, nil
	}
	if !isWide {
		own.project.Rounds, own.project.Lean = f.rounds, f.agent == nil
	}
	if p.earlier == 0 {
		return req, record, nil
	}
	earlier, err := f.store.Run(p.earlier)
	if earlier != nil {
		var best Candidate
		best, err = f.candidate(earlier, earlier.Report.Best)
		own.resume = &best
	}
	return req, record, err
}

// pathGlobs keeps a run with no file to the paths that the user named.
func (f *fixing) pathGlobs() (globs []string) {
	for _, given := range f.Paths {
		name, _ := workspace.Relative(f.Root, given)
		if name == "." {
			return nil
		}
		globs = append(globs, "./"+text.EscapeGlob(name))
	}
	return globs
}

func (b comeback) hint(result *batch.Result) string {
	hint := fmt.Sprintf("This change was tried, and was taken back because in the whole project %s:\n%s",
		b.Why, text.Fenced(".diff", text.Clip(patch(result.Before, result.After), 4*exampleBytes)))
	if b.Output != "" {
		hint += "\n" + text.Fenced("", b.Output)
	}
	return hint
}

// takeIn decides what a run's end means for its piece. Only a result that is met and has no flag is taken.
func (f *fixing) takeIn(ctx context.Context, p *piece, run *Run, result Result) {
	report := result.Report
	p.entry.Run, p.entry.Outcome, p.entry.EndedMS = report.Run, report.Outcome, time.Since(f.began).Milliseconds()
	p.usage = report.Usage
	flag := slices.IndexFunc(report.Warnings, func(w string) bool { return strings.HasPrefix(w, lookClosely) })
	switch {
	case report.Outcome == agent.Cancelled && ctx.Err() != nil:
		p.leave(causeOf(context.Cause(ctx)), "")
	case report.Outcome == agent.Cancelled:
		p.leave(causeOf(f.total.Spent()), "")
	case report.Outcome == agent.Failed, report.Problem != "":
		p.leave(batch.Fault, report.Reason)
	case report.Outcome == agent.Blocked:
		p.leave(batch.Blocked, report.Reason)
	case report.Outcome != agent.Achieved:
		p.leave(batch.NotMet, report.Reason)
	case !result.Changed:
		p.leave(batch.Fault, "it was unmet when the project was checked, and met in its own run with no change")
	case flag >= 0:
		f.giveUp(p, batch.Flagged, strings.TrimPrefix(report.Warnings[flag], lookClosely))
	default:
		if err := f.accept(p, run, result); err != nil {
			p.leave(batch.Fault, err.Error())
		}
	}
}

// giveUp leaves a piece whose run is met, and has later batches wait for a retry.
func (f *fixing) giveUp(p *piece, cause batch.Cause, reason string) {
	if err := f.store.GiveUp(p.entry.Run, reason); err != nil {
		cause, reason = batch.Fault, err.Error()
	}
	p.leave(cause, reason)
}

func (f *fixing) accept(p *piece, run *Run, result Result) error {
	c := result.Candidate
	p.result = &batch.Result{Before: tree.Change{}, After: tree.Change{}}
	for _, q := range check.Questions(p.objectives(), p.subject) {
		r := resultOf(result.Report.Criteria, q.Criterion.ID)
		p.result.Asks = append(p.result.Asks, batch.Ask{Question: q, MustPass: r.Verdict == objectives.Met && !r.Guard, Whole: isWhole(p.file)})
	}
	for _, edit := range tree.Edits(c.before(), c.after()) {
		p.result.Before[edit.File], p.result.After[edit.File] = edit.Before, edit.After
		if edit.File == p.file.Path {
			continue
		}
		objs, _, err := f.guardsOf(f.Root, edit.File)
		if err != nil {
			return err
		}
		p.stamps[edit.File] = run.record.Guarded[edit.File]
		for _, q := range check.Questions(objs, edit.File) {
			p.result.Asks = append(p.result.Asks, batch.Ask{Question: q})
		}
	}
	p.entry.Left, p.entry.Reason = "", ""
	switch {
	case result.Report.Best == 0:
		p.entry.By = batch.ByEarlier
	case !slices.ContainsFunc(result.Report.Iterations, agent.Iteration.Generated):
		p.entry.By = batch.ByFixer
	default:
		p.entry.By = batch.ByModel
	}
	return nil
}
