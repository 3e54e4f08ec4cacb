// Package survey evaluates team objectives on many files at once, and changes nothing.
//
// It decides patterns and schemas, then runs each distinct command once, then asks the judge. Given a ref, it
// evaluates the merge base too, but only where something is unmet, and only what is new since then fails.
package survey

import (
	"context"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"goal-lsp/internal/check"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/words"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// A Request says what to evaluate.
type Request struct {
	// Root is absolute, with links resolved.
	Root string
	// Paths are files and folders, absolute or relative to the root. None means the whole root.
	Paths []string
	// Since is a ref: only files that differ from its merge base are evaluated.
	Since string
	// Recorded, if set, is the base. Since is then only its name.
	Recorded *Recorded
	// Staged evaluates git's index in place of the working tree. Since is then HEAD, unless it is given.
	Staged bool
	// GoalsFrom is a ref whose objectives and schemas stand in for the working tree's.
	GoalsFrom string
	Shard     Shard
	NoJudge   bool
	Jobs      int
	// Wants, if it is set, chooses the criteria to evaluate.
	Wants func(objectives.Objective, objectives.Criterion) bool
	// Progress may be nil. It is called by one goroutine at a time.
	Progress func(Progress)
}

// Progress counts the work of one stage.
type Progress struct {
	Stage       Stage
	Done, Total int
}

// Activity says what the stage does as a whole, such as "running 3 commands".
func (p Progress) Activity() string {
	switch p.Stage {
	case Running:
		return "running " + words.Count(p.Total, "command")
	case Measuring:
		return "taking " + words.Count(p.Total, "measure")
	case Judging:
		return "judging " + words.Count(p.Total, "file")
	default:
		return "reading " + words.Count(p.Total, "file")
	}
}

// A Stage is one kind of work.
type Stage int

// The stages, in order.
const (
	Reading Stage = iota
	Running
	Measuring
	Judging
)

// A Host lends a survey what only the user's settings can give.
type Host struct {
	// Engine becomes the survey's own.
	Engine *check.Engine
	// Approve refuses objectives whose commands may not run.
	Approve func([]objectives.Objective) error
	// MayRun, if set, keeps one criterion's command from running, with the reason. The others still run.
	MayRun func(objectives.Objective) error
	// Edited holds the buffers that stand in for their files.
	Edited tree.Change
	// Saw, if it is set, is given each command's result as a whole, from any goroutine.
	Saw func(check.Question, objectives.Result)
	// Judge returns the checked results with the judged criteria added, which are unknown on error.
	Judge func(ctx context.Context, file workspace.File, clean string, objs []objectives.Objective, checked []objectives.Result) ([]objectives.Result, error)
}

type survey struct {
	Request
	Host
	// now is what is evaluated: the working tree, or else the index, which is nil without Staged.
	now   fs.FS
	index *workspace.Index
	// base is nil without Since.
	base    *base
	targets []*target

	mu     sync.Mutex
	scopes map[string][]objectives.Objective
	report Report
	// judgeFaults counts the judge's errors in a row.
	judgeFaults atomic.Int32
}

// Run evaluates the request. Its errors are refusals, or the end of ctx; what could not work is in the report.
// When ctx ends, the report holds what was decided until then.
func Run(ctx context.Context, req Request, host Host) (Report, error) {
	s := &survey{Request: req, Host: host, now: workspace.File{Root: req.Root}.FS(), scopes: map[string][]objectives.Objective{}}
	if err := s.plan(ctx); err != nil {
		return Report{}, err
	}
	s.inspect(ctx)
	s.runCommands(ctx)
	s.judge(ctx)
	if ctx.Err() != nil {
		for _, t := range s.targets {
			t.closeCells(objectives.Unknown, context.Cause(ctx).Error())
		}
	}
	return s.conclude(), ctx.Err()
}

// each works through the items on that many goroutines, until ctx ends.
func each[T any](ctx context.Context, s *survey, stage Stage, jobs int, items []T, work func(T)) {
	progress := Progress{Stage: stage, Total: len(items)}
	advance := func(by int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if progress.Done += by; s.Progress != nil && progress.Total > 0 && ctx.Err() == nil {
			s.Progress(progress)
		}
	}
	advance(0)
	var group errgroup.Group
	group.SetLimit(max(1, jobs))
	for _, item := range items {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			work(item)
			advance(1)
			return nil
		})
	}
	_ = group.Wait() // Work has no error: faults go in the report.
}

// fault records, once, something that could not work.
func (s *survey) fault(err error) { s.note(&s.report.Faults, err.Error()) }

func (s *survey) note(list *[]string, notes ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, note := range notes {
		if at, known := slices.BinarySearch(*list, note); !known {
			*list = slices.Insert(*list, at, note)
		}
	}
}
