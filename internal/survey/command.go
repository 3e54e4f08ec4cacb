package survey

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"goal-lsp/internal/check"
	"goal-lsp/internal/text"
	"goal-lsp/internal/verdict"
	"goal-lsp/objectives"
)

// keptOutput is how much of a command's output outlives its reading, for the judge and the report.
const keptOutput = 8 << 10

// A job is one invocation of a command, with the criteria that it decides.
type job struct {
	uses     []*use
	measures bool
}

// A use is one criterion on the files that share an invocation. Its question is for the first of them.
// Files and cells run in step, sorted by file.
type use struct {
	check.Question
	files []string
	cells []*cell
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
	if len(checks)+len(measures) == 0 {
		return
	}
	engine, release, err := s.Engine.Pin(ctx, s.Jobs)
	if err != nil {
		for _, j := range slices.Concat(checks, measures) {
			for _, u := range j.uses {
				shareOut(u, s.unrun(ctx, err))
			}
		}
		return
	}
	defer release()
	run := func(j *job) {
		session := engine.Open()
		defer session.Close()
		s.runJob(ctx, session, j)
		s.note(&s.report.Escaped, session.Escaped...)
		for _, file := range session.Drifted {
			s.note(&s.report.Warnings, file+" changed during the check, and not every command saw the same text.")
		}
	}
	each(ctx, s, Running, s.Jobs, checks, run)
	// Timings taken side by side would disturb each other.
	each(ctx, s, Measuring, 1, measures, run)
}

// unrun records a fault, and returns the result of a command that it kept from running.
func (s *survey) unrun(ctx context.Context, err error) Result {
	err = cmp.Or(context.Cause(ctx), err)
	s.fault(err)
	return Result{Result: objectives.Result{Verdict: objectives.Unknown, Reason: err.Error()}, unrun: true}
}

// jobs groups the open command cells by invocation. It marks those whose program is missing.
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
			key := s.Engine.Work(c.question(t.path))
			if s.onlyChanges(c.question(t.path)) {
				key = c.objective.Path + c.criterion.ID
			}
			if byInvocation[key] == nil {
				byInvocation[key] = &job{}
				all = append(all, byInvocation[key])
			}
			byInvocation[key].add(t.path, c)
		}
	}
	return all
}

// onlyChanges reports whether the question is asked once, of all that changed since the base.
func (s *survey) onlyChanges(q check.Question) bool {
	return s.base != nil && !isPersonal(q.Objective) && check.Conducts(q.Criterion.Kind)
}

func (s *survey) ready(ctx context.Context, file string, c *cell) error {
	alone := *c.objective
	alone.Fix, alone.Criteria = nil, []objectives.Criterion{*c.criterion}
	if s.MayRun != nil {
		if err := s.MayRun(alone); err != nil {
			return err
		}
	}
	err := s.Engine.Ready(ctx, []objectives.Objective{alone}, file)
	if err != nil {
		s.fault(err)
	}
	return err
}

func (j *job) add(file string, c *cell) {
	i := slices.IndexFunc(j.uses, func(u *use) bool { return u.Criterion == c.criterion })
	if i < 0 {
		i, j.uses = len(j.uses), append(j.uses, &use{Question: c.question(file)})
	}
	u := j.uses[i]
	u.files, u.cells = append(u.files, file), append(u.cells, c)
	j.measures = j.measures || c.criterion.Kind == objectives.Measure
}

func (s *survey) runJob(ctx context.Context, session *check.Session, j *job) {
	var asked []check.Question
	for _, u := range j.uses {
		asked = append(asked, u.Question)
	}
	present := session.Try(nil, asked)
	past := sync.OnceValues(func() (*check.Trial, error) {
		rewind, err := s.base.rewind()
		return session.Try(rewind, asked), err
	})
	for _, u := range j.uses {
		r, err := s.decide(ctx, u, present, past)
		if err != nil {
			r = s.unrun(ctx, err)
		}
		r.Output = text.Clip(r.Output, keptOutput)
		shareOut(u, r)
	}
}

// decide gives the command's result for all its files together.
func (s *survey) decide(ctx context.Context, u *use, present *check.Trial, past func() (*check.Trial, error)) (Result, error) {
	c := *u.Criterion
	if s.onlyChanges(u.Question) {
		u.Since = &check.Since{Files: u.files, Before: func(file string) (string, bool) {
			before, _, touched := s.base.change("").Texts(file)
			return before, touched
		}}
	}
	measured, err := present.Run(ctx, u.Question)
	if err == nil {
		err = check.Missing(u.Question, measured)
	}
	if err != nil {
		return Result{}, err
	}
	if s.Saw != nil {
		s.Saw(u.Question, measured)
	}
	s.warnOfUnseenGoTests(c.ID, measured.Evidence)
	now := check.Against(c, measured, nil)
	if u.Since != nil && now.Verdict == objectives.Unmet && now.Value == nil {
		return s.decideUnplanted(ctx, *u, now, present, past)
	}
	if s.base == nil || u.Since != nil || isPersonal(u.Objective) || now.Verdict == objectives.Unknown || now.Verdict == objectives.Met && !s.mayHaveLostTests(now) {
		return Result{Result: now}, nil
	}
	was, err := s.atBase(ctx, u, past)
	if was == nil || err != nil {
		return s.answeredByChangedFiles(u, Result{Result: now}), err
	}
	r, compared := s.sinceBase(c, check.Against(c, *was, was), check.Against(c, measured, was), "")
	s.warnOfBlindSpots(c, *was, r)
	if r.Old || r.Verdict == objectives.Met {
		return r, nil
	}
	if r.Result = withFindings(r.Result, compared.New); compared.Answer != verdict.Worse {
		r.Evidence.Divisible = false
		return r, nil
	}
	return s.answeredByChangedFiles(u, r), nil
}

// decideUnplanted is for an experiment whose command fails as it is. That failure may be old, as any command's may.
func (s *survey) decideUnplanted(ctx context.Context, u use, failure objectives.Result, present *check.Trial, past func() (*check.Trial, error)) (Result, error) {
	plain := *u.Criterion
	plain.Kind, u.Criterion, u.Since = objectives.Run, &plain, nil
	r, err := s.decide(ctx, &u, present, past)
	if err != nil || !r.Old {
		return Result{Result: failure}, err
	}
	r.Kind = failure.Kind
	s.note(&s.report.Warnings, fmt.Sprintf("%s planted no faults, since its command fails, as it did at %s.", plain.ID, s.Since))
	return r, nil
}

// answeredByChangedFiles leaves a failure divisible only if each finding lies in a file that this check, in whichever
// shard, holds to the objective. A new finding in an unchanged file is then the failure of every changed one.
func (s *survey) answeredByChangedFiles(u *use, r Result) Result {
	r.Result = withFindings(r.Result, r.Evidence.Findings)
	r.Evidence.Divisible = check.IsDivisible(u.Question, r.Result, func(file string) bool {
		return s.base.changed(file) && s.Engine.Covers(u.Objective, file)
	})
	return r
}

// shareOut gives each file its part of a command's result. A failure that cannot be divided is that of every file, and is told once.
func shareOut(u *use, r Result) {
	if r.Old || r.Evidence == nil || !r.Evidence.Divisible {
		shareWhole(u, r)
		return
	}
	part := check.Divide(r.Result)
	for i, c := range u.cells {
		c.Result = Result{Result: part(u.files[i])}
		if c.Verdict == objectives.Met && r.OldFindings > 0 {
			c.Verdict, c.Old, c.Reason = objectives.Unmet, true, "the command fails, but has nothing new for this file"
		}
	}
	u.cells[0].OldFindings = r.OldFindings
}

// shareWhole lists each finding with its own file, and the others with the first. Places that are no findings count only where there is none.
func shareWhole(u *use, r Result) {
	listed := slices.DeleteFunc(slices.Clone(r.Findings), func(f objectives.Finding) bool { return f.Key == "" })
	if len(listed) == 0 && r.Value == nil {
		listed = r.Findings
	}
	own := make([][]objectives.Finding, len(u.files))
	for _, f := range listed {
		i, isOwn := slices.BinarySearch(u.files, f.File)
		if isOwn {
			f.File = ""
		} else {
			i = 0
		}
		own[i] = append(own[i], f)
	}
	for i, c := range u.cells {
		c.Result = r
		c.Findings, c.told = own[i], len(own[i]) == 0 && (i > 0 || len(listed) > 0)
		if i > 0 {
			c.OldFindings = 0
		}
	}
}
