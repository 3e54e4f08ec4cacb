package outside

var opencode = Preset{
	Name: "opencode", Title: "opencode",
	// With no title, it would ask the model for one.
	arguments: "run --format json --title goal-lsp",
	// By default it runs any command unasked.
	env:       []string{"OPENCODE_DISABLE_PROJECT_CONFIG=1", `OPENCODE_PERMISSION={"bash":"deny","webfetch":"deny"}`},
	askingEnv: []string{`OPENCODE_PERMISSION={"*":"deny","bash":"deny","edit":"deny","webfetch":"deny"}`},
	login: []string{
		"$XDG_DATA_HOME/opencode", "~/.local/share/opencode", "$XDG_STATE_HOME/opencode", "~/.local/state/opencode",
		"$XDG_CONFIG_HOME/opencode", "~/.config/opencode",
	},
	settings: []string{".opencode", "opencode.json", "opencode.jsonc"},
	rules: []rule{
		{when: fields{"type": "tool_use"}, tool: "part.tool", on: []string{"part.state.input.filePath", "part.state.input.command"}},
		{when: fields{"type": "text"}, says: "part.text"},
		{when: fields{"type": "error"}, fails: "[error.data.statusCode,error.data.message]"},
		{
			when:  fields{"type": "step_finish"},
			input: []string{"part.tokens.input", "part.tokens.cache.write"}, output: []string{"part.tokens.output", "part.tokens.reasoning"},
		},
	},
	install: "npm install -g opencode-ai",
	logIn:   "run `opencode auth login`",
}
