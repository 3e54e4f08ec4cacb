package lsp

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"goal-lsp/internal/survey"
	"goal-lsp/internal/words"
	"goal-lsp/objectives"
)

// defaultJobs is low because each command that runs beside another needs its own mirror of the project.
const defaultJobs = 4

type checkArguments struct{ Pursue oneOrMore }

type checkedNotice struct {
	rootTarget
	Summary  string          `json:"summary"`
	Message  string          `json:"message"`
	Files    int             `json:"files"`
	Unmet    int             `json:"unmet"`
	Findings []findingAnswer `json:"findings"`
	Warnings []string        `json:"warnings"`
	Error    string          `json:"error,omitempty"`
	Stopped  bool            `json:"stopped,omitempty"`
}

// begin starts a job on the whole project, unless one is under way.
func (p *project) begin(kind jobKind, work func(*job)) error {
	p.starting.Lock()
	defer p.starting.Unlock()
	switch now := p.snapshot(p.home); {
	case now.job(fixing) != nil:
		return errors.New("the project is being fixed already: wait for that, or stop it")
	case now.job(evaluating) != nil:
		return errors.New("the project is being checked already: wait for that, or stop it")
	case now.job(delivering) != nil:
		return errors.New("a batch is being applied: wait for that, or stop it")
	}
	defer p.touch()
	return p.spawn(p.home, kind, work)
}

// conclude takes a job off the project, and gives its last word to an editor with no plugin.
func (p *project) conclude(j *job, severity protocol.MessageType, message string) {
	j.forget()
	p.touch()
	j.end(message)
	if !p.editor.plugin {
		p.say(severity, message)
	}
}

func (s *server) checkWorkspace(c call, args checkArguments) (any, error) {
	p := c.project
	if err := p.board.Admit(c.ctx, args.Pursue, false); err != nil {
		return nil, err
	}
	return nil, p.begin(evaluating, func(j *job) { p.check(j, args.Pursue, c.uri) })
}

func (p *project) check(j *job, pursue []string, spelled string) {
	j.report("checking")
	var pace pacer
	checked, err := p.board.Check(j.ctx, pursue, defaultJobs, func(now survey.Progress) {
		if pace.allows(now.Done == 0) {
			j.report(surveyLine(now))
		}
	})
	if err == nil {
		p.handOut(pursue)
	}
	p.mark()
	overview := p.board.Overview()
	backlog := overview.Backlog(pursue...)
	notice := checkedNotice{
		rootTarget: p.target(spelled), Summary: backlog.String(), Files: checked.Files, Unmet: backlog.Files,
		Findings: p.findings(overview, pursue), Warnings: append([]string{}, checked.Warnings...),
	}
	severity, message := protocol.MessageTypeInfo, fmt.Sprintf("Checked %s: %s.", words.Count(checked.Files, "file"), backlog)
	switch {
	case err != nil && j.ctx.Err() != nil:
		notice.Stopped, message = true, "The check was stopped."
	case err != nil:
		notice.Error = explain(err)
		severity, message = protocol.MessageTypeError, "Not checked: "+notice.Error+"."
	case len(checked.Faults) > 0:
		notice.Error = plainLine(strings.Join(checked.Faults, "; "))
		severity, message = protocol.MessageTypeError, message+" Not all of it could work: "+checked.Faults[0]+"."
	}
	notice.Message = plainLine(withBothEnds(message))
	p.conclude(j, severity, notice.Message)
	p.tell("goal/workspaceChecked", notice)
}

// handOut makes what a check has just said the verdicts of the open documents.
func (p *project) handOut(pursue []string) {
	var changed []*document
	for _, d := range p.allDocuments() {
		if now := p.snapshot(d); d.file.Root != p.home.file.Root || !now.open || now.run() != nil {
			continue
		}
		team, _ := p.runner.Team(d.file)
		team = slices.DeleteFunc(team, func(o objectives.Objective) bool { return len(pursue) > 0 && !slices.Contains(pursue, o.Name) })
		changed = append(changed, p.replaceVerdicts(d, p.checkedVerdicts(d, team))...)
	}
	p.publishNow(changed...)
}

func surveyLine(now survey.Progress) string {
	return fmt.Sprintf("%s · %d done", now.Activity(), now.Done)
}

// A pacer keeps reports of progress from flooding the editor. It belongs to one goroutine at a time.
type pacer struct{ last time.Time }

func (p *pacer) allows(urgent bool) bool {
	if !urgent && time.Since(p.last) < settleTime {
		return false
	}
	p.last = time.Now()
	return true
}

type stopAnswer struct {
	Stopped bool `json:"stopped"`
}

// stopWorkspace answers at once, since a batch goes on to check what it has found. A second stop abandons that too.
func (s *server) stopWorkspace(c call, _ struct{}) (any, error) {
	p := c.project
	jobs := s.snapshot(p.home).jobs
	if len(jobs) == 0 {
		stopped, err := s.runner.Stop(c.ctx, p.home.file)
		return stopAnswer{stopped}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, j := range jobs {
		if j.ctx.Err() != nil && p.abandon != nil {
			p.abandon()
		}
		j.stop()
	}
	return stopAnswer{true}, nil
}
