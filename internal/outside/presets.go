// Package outside runs a coding agent, such as Claude Code, as a program of its own. What differs between agents is
// data: each has a [Preset], in a file of its own.
package outside

import (
	"os/exec"
	"slices"
	"strings"
)

// Marker is the variable that is 1 for any agent that goal-lsp starts.
const Marker = "GOAL_LSP_AGENT"

// A Preset is all that goal-lsp knows of one agent.
type Preset struct {
	// Name is the value of the `agent` setting, and the name of the program. Title is what its makers call it.
	Name, Title string

	// Every call has arguments, and then either editing or asking, which gives no leave to write. All are shell text.
	arguments, editing, asking string
	// unnested replaces editing where the agent's own sandbox cannot start inside ours. It is empty if it needs none.
	unnested string
	// env holds NAME=value pairs for every call, and askingEnv holds more for asking.
	env, askingEnv []string
	// login names what stays writable under confinement, in the form that [place] reads.
	login []string
	// settings are the names, in lower case, of a repository's files and folders through which it would start programs.
	settings []string
	rules    []rule
	// install and logIn are the user's next steps.
	install, logIn string
}

// Presets are the agents that can be chosen by name.
var Presets = []Preset{claude, codex, gemini, opencode, aider}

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

func named(name string) (Preset, bool) {
	i := slices.IndexFunc(Presets, func(preset Preset) bool { return preset.Name == name })
	if i < 0 {
		return Preset{}, false
	}
	return Presets[i], true
}

// isSetting reports whether a path lies in the settings of any preset, since a command may start any of them.
func isSetting(rel string) bool {
	for name := range strings.SplitSeq(strings.ToLower(rel), "/") {
		if slices.ContainsFunc(Presets, func(preset Preset) bool { return slices.Contains(preset.settings, name) }) {
			return true
		}
	}
	return false
}
