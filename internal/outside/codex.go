package outside

var codex = Preset{
	Name: "codex", Title: "Codex",
	arguments: "exec --json --skip-git-repo-check --ephemeral",
	editing:   "--sandbox workspace-write -",
	// Without its sandbox, its commands would have the network and the keys, so it gets to run none.
	unnested: "--sandbox danger-full-access --disable shell_tool -",
	asking:   "--sandbox read-only --disable shell_tool -",
	login:    []string{"$CODEX_HOME", "~/.codex"},
	settings: []string{".codex", ".agents"},
	rules: []rule{
		{when: fields{"type": "error"}, retries: "message"},
		{when: fields{"type": "item.started"}, tool: "item.type", on: []string{"item.changes.0.path", "item.command"}},
		{when: fields{"type": "item.completed", "item.type": "agent_message"}, says: "item.text"},
		{when: fields{"type": "turn.failed"}, fails: "error.message"},
		{
			when:  fields{"type": "turn.completed"},
			input: []string{"usage.input_tokens"}, cached: "usage.cached_input_tokens", output: []string{"usage.output_tokens"},
		},
	},
	install: "npm install -g @openai/codex",
	logIn:   "run `codex login`",
}
