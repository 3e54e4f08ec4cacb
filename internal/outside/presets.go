// Package outside runs a coding agent, such as Claude Code, as a program of its own. What differs between agents is
// data: each has a [Preset].
package outside

import (
	"os/exec"
	"slices"
)

// A Preset is all that goal-lsp knows of one agent.
type Preset struct {
	// Name is the value of the `agent` setting, and the name of the program. Title is what its makers call it.
	Name, Title string
}

// Presets are the agents that can be chosen by name.
var Presets = []Preset{
	{Name: "claude", Title: "Claude Code"},
	{Name: "codex", Title: "Codex"},
	{Name: "gemini", Title: "Gemini CLI"},
	{Name: "opencode", Title: "opencode"},
	{Name: "aider", Title: "Aider"},
}

// Names lists the presets' names.
func Names() []string {
	var names []string
	for _, preset := range Presets {
		names = append(names, preset.Name)
	}
	return names
}

// Installed lists the presets whose program is on PATH. It starts none of them.
func Installed() []Preset {
	return slices.DeleteFunc(slices.Clone(Presets), func(preset Preset) bool {
		_, err := exec.LookPath(preset.Name)
		return err != nil
	})
}

// Marker is the variable that is 1 for any agent that goal-lsp starts.
const Marker = "GOAL_LSP_AGENT"
