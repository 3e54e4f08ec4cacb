// Package hook puts goal-lsp inside a coding agent: it edits the agent's settings, and answers its events.
//
// A session's first event records the project. When the agent wants to stop, what has changed since then goes
// through the same survey as `check --since`, and through the screens that know a weakened test.
package hook

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A moment is a point in an agent's session at which it calls the hook.
type moment int

const (
	start moment = iota
	prompt
	stop
	// reload comes before an agent takes up settings that were changed during the session. Most agents do neither.
	reload
	moments
)

// An Agent is one coding agent's way with hooks.
type Agent struct {
	Name, Title string
	// Next says what the user must still do or know once the hook is installed.
	Next string

	// project is relative to the root, and user to the agent's own folder.
	project, user place
	// folder is the agent's own. It lies in the home folder, unless folderVariable names another.
	folder, folderVariable string
	// switches turn hooks off without removing them.
	switches []offSwitch
	// comments means that the settings may hold comments.
	comments bool
	// header holds the members that a new file starts with.
	header string

	events [moments]string
	// marks are the fields that tell the events apart, where they carry no name.
	marks [moments]string
	// entry is one hook in the settings, as a format for its command and its timeout.
	// The timeout is a count of unit, under timeoutKey.
	entry, timeoutKey string
	unit              time.Duration
	// patience is how long the agent waits for a hook that sets no timeout.
	patience time.Duration

	// block is the reply that sends the agent back to work, as a format for the reason. proceed lets a prompt through.
	block, proceed string
}

// A place is a settings file. Where an agent would call the hook from two files, from tells those calls apart.
type place struct{ file, from string }

// An offSwitch is a JSON pointer into the settings, and a part of the value that turns the hook off.
type offSwitch struct {
	pointer, value string
	// local is another file of the project in which it works too.
	local string
	// layered means that the agent merges its settings files, so that the user's can turn off the project's hook.
	// The nearest file that says true or false then decides.
	layered bool
}

const (
	nestedEntry = `{"hooks": [{"type": "command", "command": %s, "timeout": %d}]}`
	decision    = `{"decision": "block", "reason": %s}`
	seeHistory  = "It documents no way for a hook to address you, so read `goal-lsp history` for what was let through."
)

// Agents lists those that the hook can be installed in.
var Agents = []Agent{
	{
		Name: "claude", Title: "Claude Code",
		project: place{file: ".claude/settings.json"}, user: place{file: "settings.json"},
		folder: ".claude", folderVariable: "CLAUDE_CONFIG_DIR",
		switches: []offSwitch{{pointer: "/disableAllHooks", value: "true", local: ".claude/settings.local.json", layered: true}},
		events:   [moments]string{"SessionStart", "UserPromptSubmit", "Stop", "ConfigChange"},
		entry:    nestedEntry, timeoutKey: "timeout", unit: time.Second, patience: 10 * time.Minute,
		block: decision,
	},
	{
		Name: "codex", Title: "Codex",
		Next:    "Codex skips a hook in silence until you approve it: start `codex` here, trust the project, and trust the hooks when it asks you to review them.",
		project: place{file: ".codex/hooks.json"}, user: place{"hooks.json", "codex-user"},
		folder: ".codex", folderVariable: "CODEX_HOME",
		events: [moments]string{"SessionStart", "UserPromptSubmit", "Stop"},
		entry:  nestedEntry, timeoutKey: "timeout", unit: time.Second, patience: 10 * time.Minute,
		block: decision,
	},
	{
		Name: "gemini", Title: "Gemini CLI",
		Next:    "Gemini CLI runs a project's hooks only in a folder that you have trusted.",
		project: place{file: ".gemini/settings.json"}, user: place{file: "settings.json"},
		folder: ".gemini", comments: true,
		switches: []offSwitch{
			{pointer: "/hooksConfig/enabled", value: "false", layered: true},
			{pointer: "/hooksConfig/disabled", value: "goal-lsp", layered: true},
		},
		events: [moments]string{"SessionStart", "BeforeAgent", "AfterAgent"},
		entry:  nestedEntry, timeoutKey: "timeout", unit: time.Millisecond, patience: time.Minute,
		block: decision,
	},
	{
		Name: "copilot", Title: "GitHub Copilot", Next: seeHistory,
		project: place{".github/hooks/goal-lsp.json", "copilot"}, user: place{"hooks/goal-lsp.json", "copilot-user"},
		folder: ".copilot", folderVariable: "COPILOT_HOME", header: `"version": 1`,
		switches: []offSwitch{{pointer: "/disableAllHooks", value: "true"}},
		events:   [moments]string{"sessionStart", "userPromptSubmitted", "agentStop"},
		marks:    [moments]string{"source", "prompt", "stopReason"},
		entry:    `{"type": "command", "command": %s, "timeoutSec": %d}`, timeoutKey: "timeoutSec", unit: time.Second, patience: 30 * time.Second,
		block: decision,
	},
	{
		Name: "cursor", Title: "Cursor", Next: seeHistory,
		project: place{".cursor/hooks.json", "cursor"}, user: place{"hooks.json", "cursor-user"},
		folder: ".cursor", header: `"version": 1`,
		events: [moments]string{"sessionStart", "beforeSubmitPrompt", "stop"},
		// With its default loop_limit, Cursor would not call the hook for the stop that is let go.
		entry: `{"command": %s, "timeout": %d, "loop_limit": 8}`, timeoutKey: "timeout", unit: time.Second, patience: time.Minute,
		block: `{"followup_message": %s}`, proceed: `{"continue": true}`,
	},
}

// Names lists the agents by name.
func Names() (names []string) {
	for _, a := range Agents {
		names = append(names, a.Name)
	}
	return names
}

// Find returns the agent of that name.
func Find(name string) (Agent, error) {
	for _, a := range Agents {
		if a.Name == name {
			return a, nil
		}
	}
	return Agent{}, fmt.Errorf("there is no hook for %q; choose one of %s", name, strings.Join(Names(), ", "))
}

// InProject is the agent's settings file for one root.
func (a Agent) InProject(root string) Settings {
	return Settings{filepath.Join(root, a.project.file), a, a.project.from}
}

// ForUser is the agent's settings file for all of the user's projects.
func (a Agent) ForUser() (Settings, error) {
	folder := os.Getenv(a.folderVariable)
	home, err := os.UserHomeDir()
	if err != nil && folder == "" {
		return Settings{}, err
	}
	return Settings{filepath.Join(cmp.Or(folder, filepath.Join(home, a.folder)), a.user.file), a, a.user.from}, nil
}

// settingsFor lists the files from which any agent may call the hook in that root.
func settingsFor(root string) (all []Settings) {
	for _, a := range Agents {
		all = append(all, a.InProject(root))
		if user, err := a.ForUser(); err == nil {
			all = append(all, user)
		}
	}
	return all
}
