package lsp

import "goal-lsp/internal/outside"

// agentsCommand is the one command that concerns no file.
const agentsCommand = "goal.agents"

// installedAgents lists the coding agents that this server could start. The editor may be on another machine.
func installedAgents() []fields {
	agents := []fields{}
	for _, preset := range outside.Installed() {
		agents = append(agents, fields{"name": preset.Name, "title": preset.Title})
	}
	return agents
}
