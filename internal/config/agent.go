package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"goal-lsp/internal/outside"
)

// An Agent is the user's choice of a coding agent as the generator. At most one field is set.
type Agent struct {
	// Name names one of [outside.Presets], and Command is a shell command that starts any other agent.
	Name, Command string
}

// IsSet reports whether an agent was chosen.
func (a Agent) IsSet() bool { return a != Agent{} }

func (a Agent) validate() error {
	switch {
	case a.Name != "" && a.Command != "":
		return errors.New("agent and agent_command are both set: remove one")
	case a.Name != "" && !slices.Contains(outside.Names(), a.Name):
		return fmt.Errorf("agent must be one of %s, not %q: start any other with agent_command", strings.Join(outside.Names(), ", "), a.Name)
	}
	return nil
}

// resolveAgent lets the strongest source that chooses a generator decide. One that names a model and no agent chooses the model.
func resolveAgent(weakestFirst []Layer) Agent {
	var chosen Agent
	for _, layer := range weakestFirst {
		main := layer.overlay(layer.Generator)
		// Other programs read OPENAI_BASE_URL too, so it says nothing of what the user wants here.
		if layer.Agent.IsSet() || main.Model != "" || main.BaseURL != "" && !layer.isEnvironment {
			chosen = layer.Agent
		}
	}
	return chosen
}
