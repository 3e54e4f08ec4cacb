package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/config"
	"goal-lsp/internal/llm"
	"goal-lsp/internal/outside"
)

const (
	// probePatience leaves a local server the time to load its model.
	probePatience = 2 * time.Minute
	// roomyContext holds a 300-line file, its context and a rewrite of it.
	roomyContext = 8192
)

// A probe is a model that answered. Its label is empty for the generator, whose model the other roles share by default.
type probe struct {
	llm.Info
	label string
}

func (r *Runner) probeRoles(ctx context.Context) ([]probe, error) {
	var probes []probe
	var asked []config.Model
	for _, role := range []struct {
		agent.Role
		setting config.Model
		label   string
	}{
		{agent.Generator, r.Settings.Generator, ""},
		{agent.Reviewer, r.Settings.Reviewer, "the reviewer's "},
		{agent.Judge, r.Settings.Judge, "the judge's "},
	} {
		role.setting.Temperature = nil
		if r.isAgents(role.Role) || slices.Contains(asked, role.setting) || role.Role == agent.Reviewer && r.Settings.Review == "never" {
			continue
		}
		asked = append(asked, role.setting)
		limited, cancel := context.WithTimeout(ctx, probePatience)
		info, err := r.model.Probe(limited, role.Role)
		cancel()
		probes = append(probes, probe{info, role.label})
		if err != nil {
			return probes, err
		}
	}
	return probes, nil
}

func (d *doctor) agent(ctx context.Context) Diagnosis {
	r := d.runner
	if r.agent == nil {
		return Diagnosis{Status: OK, Detail: "no coding agent is chosen"}
	}
	limited, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	prompt := agent.Prompt{Role: agent.Reviewer, User: "Reply with the one word: ready"}
	_, err := r.agent.Run(limited, outside.Call{Prompt: prompt, Root: d.root, Shadow: r.project(d.root).shadow})
	switch confined, why := r.agentConfinement(); {
	case errors.Is(err, context.DeadlineExceeded):
		return Diagnosis{Status: Fail, Detail: fmt.Sprintf("%s gave no answer in %s", r.agent.Title, probePatience), Mend: "check that it works by itself"}
	case err != nil:
		return diagnose(Fail, err.Error(), "check that it works by itself")
	case !confined:
		found := diagnose(Warn, why, "use only an agent that you would let loose in the project")
		found.Detail = r.agent.Title + " answers, but is not confined: " + found.Detail
		return found
	}
	return Diagnosis{Status: OK, Detail: r.agent.Title + " answers, under bubblewrap"}
}

func (d *doctor) escalation(ctx context.Context) Diagnosis {
	r := d.runner.stronger
	if r == nil {
		return Diagnosis{Status: OK, Detail: "nothing is chosen to take over"}
	}
	own := &doctor{runner: r, root: d.root, probes: func() ([]probe, error) { return r.probeRoles(ctx) }}
	if r.agent != nil {
		return own.agent(ctx)
	}
	return own.model(ctx)
}

func (d *doctor) model(ctx context.Context) Diagnosis {
	// Whoever asks only about the model wants to know whether a run would get an answer.
	if d.runner.agent != nil && !slices.Contains(d.named, "agent") {
		if found := d.agent(ctx); found.Status == Fail {
			return found
		}
	}
	probes, err := d.probes()
	if len(probes) == 0 {
		return Diagnosis{Status: OK, Detail: "no endpoint is set, so " + d.runner.agent.Title + " also reviews and judges"}
	}
	if err == nil {
		var answers []string
		for _, p := range probes {
			answers = append(answers, fmt.Sprintf("%s%s answers at %s", p.label, p.Model, p.Endpoint))
		}
		return Diagnosis{Status: OK, Detail: strings.Join(answers, "; ")}
	}
	last := probes[len(probes)-1]
	found := diagnose(Fail, err.Error(), "check the model's name, address and key")
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		found.Detail = fmt.Sprintf("%s gave no answer in %s", cmp.Or(last.Endpoint, "the server"), probePatience)
		found.Mend = "check that the server is running and not overloaded"
	case errors.As(err, new(*agent.RetryError)):
		const tryAgain = "try again in a moment"
		found.Detail, found.Mend = strings.TrimSuffix(err.Error(), "; "+tryAgain), tryAgain+", and check the server if it lasts"
	}
	if last.label != "" {
		found.Detail = last.label + "model: " + found.Detail
	}
	return found
}

func (d *doctor) contextSize(context.Context) Diagnosis {
	probes, err := d.probes()
	if err != nil {
		return unchecked("the model did not answer", "mend the model first")
	}
	if len(probes) == 0 {
		return Diagnosis{Status: OK, Detail: d.runner.agent.Title + " manages its own"}
	}
	probes = slices.DeleteFunc(slices.Clone(probes), func(p probe) bool { return p.ContextTokens == 0 })
	if len(probes) == 0 {
		return Diagnosis{Status: OK, Detail: "the server does not say; a prompt that it refuses or cuts is reported"}
	}
	smallest := slices.MinFunc(probes, func(a, b probe) int { return a.ContextTokens - b.ContextTokens })
	detail := fmt.Sprintf("%s%s has %d tokens", smallest.label, smallest.Model, smallest.ContextTokens)
	if smallest.ContextTokens >= roomyContext {
		return Diagnosis{Status: OK, Detail: detail}
	}
	return Diagnosis{Status: Warn, Detail: detail + ", which fits only short files", Mend: fmt.Sprintf(
		"raise it to %d or more (Ollama: OLLAMA_CONTEXT_LENGTH; llama-server: --ctx-size), and context_tokens if you set it", roomyContext)}
}
