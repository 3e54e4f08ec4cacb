package runner

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"

	"goal-lsp/agent"
	"goal-lsp/internal/check"
	"goal-lsp/internal/config"
	"goal-lsp/internal/generate"
	"goal-lsp/internal/llm"
	"goal-lsp/internal/outside"
	"goal-lsp/internal/reply"
	"goal-lsp/internal/scope"
	"goal-lsp/internal/shadow"
	"goal-lsp/internal/tree"
)

// agentTokensPerIteration replaces the default of the token budget. An agent makes many calls of its own for each of ours.
const agentTokensPerIteration = 1_000_000

// newAgent returns the coding agent that the settings choose, or nil.
func newAgent(s config.Settings) *outside.Agent {
	if !s.Agent.IsSet() {
		return nil
	}
	// The ledger holds the commands of hidden checks, and the settings may name a key.
	hidden := []string{s.Database, s.Database + "-wal", s.File}
	if folder := filepath.Dir(s.Database); filepath.Base(folder) == "goal-lsp" { // The log comes and goes.
		hidden = []string{folder, s.File}
	}
	return outside.New(s.Agent.Name, s.Agent.Command, outside.Options{Silence: s.RequestTimeout, Folders: s.AgentFolders, Hidden: hidden})
}

// isAgents reports whether the coding agent plays a role: it generates, and it does whatever has no endpoint.
// A key alone is no endpoint, since it is often the agent's own.
func (r *Runner) isAgents(role agent.Role) bool {
	endpoint := map[agent.Role]config.Model{agent.Reviewer: r.Settings.Reviewer, agent.Judge: r.Settings.Judge}[role]
	return r.agent != nil && endpoint.Model == "" && endpoint.BaseURL == ""
}

// A cast gives each role of one task to the coding agent or to a model. It is the task's [agent.Model] and [agent.Coder].
type cast struct {
	runner  *Runner
	checker *check.Checker
	// escaped lists the real files that changed while an unconfined agent ran, and warnings holds the faults that did
	// not end the run. A task makes one call at a time.
	escaped, warnings []string
	called            bool
	// stronger may be nil.
	stronger *cast
}

func (c *cast) Name(ctx context.Context, role agent.Role) (string, error) {
	if r := c.runner; r.isAgents(role) {
		return r.agent.Title, r.agent.Find()
	}
	return c.runner.model.Name(ctx, role)
}

// address tells the judge from any other of its name.
func (c *cast) address(ctx context.Context) (string, error) {
	if r := c.runner; r.isAgents(agent.Judge) {
		return r.agent.Identity(), nil
	}
	return c.runner.model.Address(ctx, agent.Judge)
}

func (c *cast) Complete(ctx context.Context, prompt agent.Prompt) (agent.Reply, error) {
	if !c.runner.isAgents(prompt.Role) {
		return c.runner.model.Complete(ctx, prompt)
	}
	response, err := c.call(ctx, prompt, nil)
	// A review is only advice, and a command that was written for editing may not be able to give any.
	if failure, ok := errors.AsType[*outside.Failure](err); ok && failure.Problem() == "" && prompt.Role == agent.Reviewer {
		slog.Debug("the agent gave no review", "cause", err)
		response.Text, err = "", nil
	}
	return response, err
}

func (c *cast) Edit(ctx context.Context, prompt agent.Prompt, files scope.Files, base tree.Change) (agent.Reply, generate.Work, error) {
	var work generate.Work
	lent, err := c.checker.Lend(ctx, files, base, &work)
	if err != nil {
		return agent.Reply{}, work, err
	}
	response, err := c.call(ctx, prompt, lent)
	work.Said = response.Text
	// An agent that fails in the end may still have left a candidate, or said why there is none.
	if failure, ok := errors.AsType[*outside.Failure](err); ok && failure.Problem() == "" && (len(work.Change) > 0 || reply.Blocked(work.Said) != "") {
		c.warnings, err = append(c.warnings, "What an attempt left was taken, though "+err.Error()+"."), nil
	}
	return response, work, err
}

func (c *cast) call(ctx context.Context, prompt agent.Prompt, lent *shadow.Copy) (agent.Reply, error) {
	k := c.checker
	answer, err := c.runner.agent.Run(ctx, outside.Call{Prompt: prompt, Root: k.Root, Shadow: k.Shadow, Copy: lent})
	c.escaped, c.called = append(c.escaped, answer.Escaped...), true
	return answer.Reply, err
}

// report lists what the user should know of the agent's calls.
func (c *cast) report() []string {
	var warnings []string
	if c.stronger != nil {
		warnings = c.stronger.report()
	}
	if !c.called {
		return warnings
	}
	warnings = append(slices.Compact(slices.Clone(c.warnings)), warnings...)
	if confined, why := c.runner.agentConfinement(); !confined {
		warnings = append(warnings, "The agent was not confined: "+why)
	}
	if len(c.escaped) > 0 {
		warnings = append(warnings, "These real files changed while the agent ran: "+listOf(c.escaped))
	}
	return warnings
}

func (r *Runner) agentConfinement() (confined bool, why string) {
	opts := r.shadowOptions()
	opts.Network = true
	return shadow.Confinement(opts)
}

// problemOf names the kind of a model's or an agent's error, for a report.
func problemOf(err error) string {
	if failure, ok := errors.AsType[*outside.Failure](err); ok {
		return failure.Problem()
	}
	return llm.Problem(err)
}
