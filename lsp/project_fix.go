package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"goal-lsp/internal/batch"
	"goal-lsp/internal/runner"
	"goal-lsp/internal/survey"
	"goal-lsp/internal/words"
	"goal-lsp/objectives"
)

// maxJobs keeps a slip from filling the disk with mirrors.
const maxJobs = 256

type fixArguments struct {
	Pursue    oneOrMore         `json:"pursue,omitempty"`
	Paths     oneOrMore         `json:"paths,omitempty"`
	Limit     int               `json:"limit,omitempty"`
	Jobs      int               `json:"jobs,omitempty"`
	Retry     bool              `json:"retry,omitempty"`
	Budget    objectives.Budget `json:"budget,omitzero"`
	Total     objectives.Budget `json:"total,omitzero"`
	Confirmed bool              `json:"confirmed,omitempty"`
}

// A proposal is a batch that waits for the user to choose its code action. Its arguments hold it to its plan.
type proposal struct {
	title string
	args  fixArguments
}

type progressNotice struct {
	rootTarget
	Progress batch.Progress `json:"progress"`
	Message  string         `json:"message"`
}

type fixedNotice struct {
	rootTarget
	Run      int64         `json:"run"`
	Report   batch.Report  `json:"report"`
	Offered  bool          `json:"offered"`
	Message  string        `json:"message"`
	Next     []runner.Step `json:"next"`
	Declined bool          `json:"declined,omitempty"`
	Error    string        `json:"error,omitempty"`
}

func (s *server) fixWorkspace(c call, args fixArguments) (any, error) {
	p := c.project
	if args.Limit < 0 || args.Jobs < 0 || args.Jobs > maxJobs {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, `bad argument: "limit" is at least 1, and "jobs" is from 1 to %d`, maxJobs)
	}
	if err := p.board.Admit(c.ctx, args.Pursue, true); err != nil {
		return nil, err
	}
	return nil, p.begin(fixing, func(j *job) { p.fix(j, args, c.uri) })
}

func (p *project) fix(j *job, args fixArguments, spelled string) {
	ctx, abandon := context.WithCancel(p.working)
	defer abandon()
	p.change(p.home, func(*state) { p.abandon, p.proposal = abandon, nil })
	l := &batchListener{project: p, job: j, args: args, about: p.target(spelled)}
	l.Progress(batch.Progress{Stage: "checking"})
	var reporting sync.WaitGroup
	reporting.Go(func() { l.keepReporting(ctx) })
	result, err := p.runner.Fix(ctx, runner.FixRequest{
		Root: p.home.file.Root, Paths: args.Paths, Pursue: args.Pursue, Limit: args.Limit, Jobs: cmp.Or(args.Jobs, defaultJobs),
		Retry: args.Retry, Budget: args.Budget, Total: args.Total, Halt: j.ctx.Done(), Listener: l,
	})
	abandon()
	reporting.Wait()
	var proposed *proposal
	p.change(p.home, func(*state) { p.batch, p.abandon, proposed = nil, nil, p.proposal })

	notice := fixedNotice{rootTarget: l.about, Run: result.Report.Run, Report: result.Report, Offered: result.Changed, Next: result.Next()}
	severity, message := batchConclusion(result)
	switch {
	case proposed != nil:
		notice.Declined, message = true, fmt.Sprintf("To go on, choose the code action “%s” in the objective's file.", proposed.title)
	case errors.Is(err, runner.ErrDeclined), errors.Is(err, runner.ErrStopped), errors.Is(err, context.Canceled):
		notice.Declined, message = true, "Nothing was started."
	case err != nil:
		notice.Error = explain(err)
		severity, message = protocol.MessageTypeError, "Not started: "+notice.Error+"."
	case result.Changed && !p.editor.plugin:
		message += " The code actions in the objective's file can preview or apply it."
	}
	if err != nil {
		notice.Report.Files, notice.Report.Warnings = []batch.File{}, []string{}
	}
	notice.Message = plainLine(withBothEnds(message))
	p.conclude(j, severity, notice.Message)
	p.tell("goal/workspaceFixed", notice)
}

func batchConclusion(result runner.FixResult) (protocol.MessageType, string) {
	report := result.Report
	headline := report.Headline()
	severity, message := protocol.MessageTypeInfo, strings.ToUpper(headline[:1])+headline[1:]+"."
	switch groups := report.Groups(); {
	case errors.Is(result.Cause, runner.ErrStopped):
		message = "Stopped: " + headline + "."
	case result.Cause != nil:
		severity, message = protocol.MessageTypeWarning, message+" It ended early: "+explain(result.Cause)+"."
	case len(groups) > 0:
		severity, message = protocol.MessageTypeWarning, fmt.Sprintf("%s %s: %d.", message, groups[0].Title, len(groups[0].Files))
	}
	if result.Changed {
		message += " The change is ready to review."
	}
	return severity, message
}

// A batchListener asks the user about a batch, and tells the editor how it goes.
type batchListener struct {
	*project
	job   *job
	args  fixArguments
	about rootTarget
}

func (l *batchListener) Surveying(now survey.Progress) {
	l.Progress(batch.Progress{Stage: surveyLine(now)})
}

func (l *batchListener) Progress(now batch.Progress) {
	if now.Live == nil {
		now.Live = []batch.Live{}
	}
	l.change(l.home, func(*state) { l.batch = &now })
}

func (*batchListener) Ended(batch.File) {}

// keepReporting sends the latest progress a few times a second, so that a slow editor never holds the batch up.
func (l *batchListener) keepReporting(ctx context.Context) {
	ticker := time.NewTicker(settleTime)
	defer ticker.Stop()
	for told := new(batch.Progress); ctx.Err() == nil; {
		var now *batch.Progress
		if l.change(l.home, func(*state) { now = l.batch }); now != told {
			told = now
			l.job.report(now.String())
			l.tell("goal/workspaceProgress", progressNotice{l.about, *now, now.String()})
			l.projectChanged(l.home.file.Root)
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}

// Planned asks whether to spend that much. An editor that cannot ask, such as Helix, gets a code action for the answer.
func (l *batchListener) Planned(plan batch.Plan) bool {
	if l.args.Confirmed {
		return true
	}
	l.Progress(batch.Progress{Stage: "waiting for your answer"})
	const yes = "Fix"
	chosen, err := l.client.ShowMessageRequest(l.job.ctx, &protocol.ShowMessageRequestParams{
		Type: protocol.MessageTypeInfo, Message: "Goal: " + plan.String(), Actions: []protocol.MessageActionItem{{Title: yes}, {Title: "Cancel"}},
	})
	if err != nil && l.job.ctx.Err() == nil {
		args := l.args
		args.Confirmed, args.Limit, args.Total.Calls, args.Total.Tokens = true, plan.Files, plan.Calls, plan.Tokens
		title := fmt.Sprintf("Yes, fix %s, for at most %s and %s", words.Count(plan.Files, "file"), words.Count(plan.Calls, "model call"), words.Count(plan.Tokens, "token"))
		l.change(l.home, func(*state) { l.proposal = &proposal{title, args} })
	}
	return err == nil && chosen != nil && chosen.Title == yes
}
