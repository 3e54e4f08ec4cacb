package survey

import (
	"context"
	"fmt"
	"slices"

	"goal-lsp/internal/evaluate"
	"goal-lsp/internal/findings"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// keptOutput is how much of a command's output outlives its reading, for the judge and the report.
const keptOutput = 8 << 10

// A job is one invocation of a command, with the criteria that it decides.
type job struct {
	uses     []*use
	measures bool
}

// A use is one criterion on the files that share an invocation. Files and cells run in step, sorted by file.
type use struct {
	objective *objectives.Objective
	criterion *objectives.Criterion
	files     []string
	cells     []*cell
}

func (s *survey) runCommands(ctx context.Context) {
	var checks, measures []*job
	for _, j := range s.jobs(ctx) {
		if j.measures {
			measures = append(measures, j)
		} else {
			checks = append(checks, j)
		}
	}
	run := func(j *job) { s.runJob(ctx, j) }
	each(ctx, s, Running, s.Jobs, checks, run)
	// Timings taken side by side would disturb each other.
	each(ctx, s, Measuring, 1, measures, run)
}

// jobs groups the open command cells by invocation. It settles those whose program is missing.
func (s *survey) jobs(ctx context.Context) []*job {
	var all []*job
	byInvocation := map[string]*job{}
	missing := map[*objectives.Criterion]error{}
	for _, t := range s.targets {
		for i := range t.cells {
			c := &t.cells[i]
			if !c.criterion.Kind.IsCommand() || c.Verdict != "" {
				continue
			}
			if _, asked := missing[c.criterion]; !asked {
				missing[c.criterion] = s.ready(ctx, t.path, c)
			}
			if err := missing[c.criterion]; err != nil {
				c.set(objectives.Unknown, err.Error())
				c.unrun = true
				continue
			}
			key := evaluate.Invocation(*c.objective, *c.criterion, t.path)
			if byInvocation[key] == nil {
				byInvocation[key] = &job{}
				all = append(all, byInvocation[key])
			}
			byInvocation[key].add(t.path, c)
		}
	}
	return all
}

func (s *survey) ready(ctx context.Context, file string, c *cell) error {
	alone := *c.objective
	alone.Fix, alone.Criteria = nil, []objectives.Criterion{*c.criterion}
	k := evaluate.Checker{File: workspace.File{Root: s.Root, Path: file}, Shadow: s.Shadow}
	err := k.Ready(ctx, []objectives.Objective{alone})
	if err != nil {
		s.fault(err)
	}
	return err
}

func (j *job) add(file string, c *cell) {
	i := slices.IndexFunc(j.uses, func(u *use) bool { return u.criterion == c.criterion })
	if i < 0 {
		i, j.uses = len(j.uses), append(j.uses, &use{objective: c.objective, criterion: c.criterion})
	}
	u := j.uses[i]
	u.files, u.cells = append(u.files, file), append(u.cells, c)
	j.measures = j.measures || c.criterion.Kind == objectives.Measure
}

func (s *survey) runJob(ctx context.Context, j *job) {
	present := &evaluate.Shared{Root: s.Root, Shadow: s.Shadow}
	past := history{survey: s, runs: map[string]*evaluate.Shared{}}
	for _, u := range j.uses {
		present.Files = u.files
		r, err := s.decide(ctx, u, present, past)
		if err != nil {
			s.fault(err)
			r = Result{Result: objectives.Result{Verdict: objectives.Unknown, Reason: err.Error()}, unrun: true}
		}
		r.Output = text.Clip(r.Output, keptOutput)
		s.shareOut(u, r)
	}
	s.note(&s.report.Escaped, present.Escaped...)
	for _, run := range past.runs {
		s.note(&s.report.Escaped, run.Escaped...)
	}
}

// decide gives the command's result for all its files together.
func (s *survey) decide(ctx context.Context, u *use, present *evaluate.Shared, past history) (Result, error) {
	c := *u.criterion
	measured, err := present.Decide(ctx, *u.objective, c)
	if err != nil {
		return Result{}, err
	}
	now := evaluate.Limit(c, measured, nil)
	switch {
	case now.Verdict == objectives.Unmet && present.Clipped:
		now.Verdict, now.Findings = objectives.Unknown, nil
		now.Reason = fmt.Sprintf("it failed, and printed more than the %d MiB that are read: make it print less", evaluate.MaxSharedOutput>>20)
		return Result{Result: now}, nil
	case s.base == nil, now.Verdict == objectives.Met, now.Verdict == objectives.Unknown:
		return Result{Result: now}, nil
	}
	was, err := past.result(ctx, u)
	if was == nil || err != nil {
		return Result{Result: now}, err
	}
	now = evaluate.Limit(c, measured, was)
	r := s.base.compare(c, evaluate.Limit(c, *was, was), now, "")
	if r.Old && now.Value == nil && len(identifiedOnly(now.Findings)) == 0 {
		s.note(&s.report.Warnings, fmt.Sprintf("%s failed at %s too, and prints no file:line or test name, so a new fault in it would go unseen.", c.ID, s.Since))
	}
	return r, nil
}

// shareOut gives each file its own findings. A file with none is met when the command failed only on lines of other
// files that answer for themselves; any other failure is that of every file, and is told once.
func (s *survey) shareOut(u *use, r Result) {
	all := identifiedOnly(r.Findings)
	divisible := len(all) > 0 && !r.Unbuilt && !r.TimedOut && !runsPerFile(u.criterion.Text)
	if len(all) == 0 && r.Value == nil {
		all = r.Findings
	}
	own := make([][]objectives.Finding, len(u.files))
	var stray []objectives.Finding
	answers := map[string]bool{}
	for _, f := range all {
		divisible = divisible && findings.IsReportedLine(f)
		if i, ok := slices.BinarySearch(u.files, f.File); ok {
			f.File = ""
			own[i] = append(own[i], f)
			continue
		}
		if _, asked := answers[f.File]; !asked {
			answers[f.File] = f.File != "" && s.answersFor(f.File, u.objective)
		}
		divisible = divisible && answers[f.File]
		stray = append(stray, f)
	}
	if !divisible {
		own[0] = append(own[0], stray...)
	}
	for i, c := range u.cells {
		c.Result = r
		c.Findings, c.told = own[i], len(own[i]) == 0 && (i > 0 || len(all) > 0)
		switch {
		case !divisible:
		case len(own[i]) > 0:
			c.Reason = own[i][0].Message
		case r.OldFindings > 0:
			c.Old, c.Reason = true, "the command fails, but has nothing new for this file"
		default:
			c.set(objectives.Met, "the command fails, but not for this file")
			c.Output = ""
		}
		if i > 0 {
			c.OldFindings = 0
		}
	}
}
