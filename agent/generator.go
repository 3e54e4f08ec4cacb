package agent

import (
	"context"

	"goal-lsp/internal/generate"
	"goal-lsp/internal/scope"
	"goal-lsp/internal/tree"
)

// A Coder is a coding agent, which edits files where a [Model] replies with them. Like [Project], it is goal-lsp's own.
type Coder interface {
	// Name identifies the agent, or says why it cannot be started.
	Name(ctx context.Context, role Role) (string, error)
	// Edit has the agent work on a copy of the files with base laid over them. It returns what the call cost even on error.
	Edit(ctx context.Context, prompt Prompt, files scope.Files, base tree.Change) (Reply, generate.Work, error)
}

// escalateAfter is how many attempts in a row the first generator may lose.
const escalateAfter = 2

// generatorOf takes a coder that may be nil.
func (l *loop) generatorOf(model Model, coder Coder) generate.Generator {
	if coder != nil {
		return l.coderGenerator(coder)
	}
	return l.modelGenerator(model)
}

// escalateIfDue hands the run to the second generator. The first one's failings are not held against it.
func (l *loop) escalateIfDue() {
	if l.Escalate == nil || l.escalated || l.sinceWin < escalateAfter {
		return
	}
	l.generator, l.escalated = l.generatorOf(l.Escalate, l.EscalateCoder), true
	l.sinceWin, l.repeats, l.malformed, l.cutOff, l.copies = 0, 0, 0, false, false
}

// writerOf returns what generated an attempt.
func (l *loop) writerOf(a *attempt) Model {
	if a.Escalated {
		return l.Escalate
	}
	return l.Model
}

func (l *loop) modelGenerator(model Model) generate.Generator {
	return generate.Model{Ask: func(ctx context.Context, job generate.Job, prompt string) (string, bool, error) {
		response, err := l.askBesideControl(ctx, model, generatorPrompt(job, prompt))
		return response.Text, response.Truncated, err
	}}
}

func (l *loop) coderGenerator(coder Coder) generate.Generator {
	return generate.Agent{Work: func(ctx context.Context, job generate.Job, prompt string) (generate.Work, error) {
		call := &coderCall{Coder: coder, files: l.files, base: l.base.change}
		_, err := l.askBesideControl(ctx, call, generatorPrompt(job, prompt))
		return call.work, err
	}}
}

func generatorPrompt(job generate.Job, user string) Prompt {
	return Prompt{Role: Generator, System: job.System, User: user, ReplyTokens: job.ReplyTokens, Vary: job.Vary}
}

// A coderCall is one edit as a [Model], so that it goes through the meter like any other call.
type coderCall struct {
	Coder
	files scope.Files
	base  tree.Change
	work  generate.Work
}

func (c *coderCall) Complete(ctx context.Context, prompt Prompt) (response Reply, err error) {
	response, c.work, err = c.Edit(ctx, prompt, c.files, c.base)
	return response, err
}
