package outside

var claude = Preset{
	Name: "claude", Title: "Claude Code",
	arguments: "--print --output-format stream-json --verbose --include-partial-messages --no-session-persistence " +
		"--setting-sources user --strict-mcp-config",
	editing: "--permission-mode acceptEdits --tools Read,Edit,Write,Grep,Glob,Bash",
	asking:  "--permission-mode dontAsk --tools ''",
	// It may be started from inside another Claude Code, which it takes for a mistake.
	env:      []string{"CLAUDECODE="},
	login:    []string{"$CLAUDE_CONFIG_DIR", "~/.claude", "~/.claude.json"},
	settings: []string{".claude", ".mcp.json"},
	rules: []rule{
		{when: fields{"type": "system", "subtype": "api_retry"}, retries: "[error_status,error]"},
		{when: fields{"type": "assistant"}, tool: `message.content.#(type=="tool_use").name`, on: []string{
			`message.content.#(type=="tool_use").input.file_path`, `message.content.#(type=="tool_use").input.command`,
		}},
		{when: fields{"type": "result", "is_error": "false"}, says: "result"},
		{when: fields{"type": "result", "is_error": "true"}, fails: "[result,errors]"},
		{
			when:  fields{"type": "result"},
			input: []string{"usage.input_tokens", "usage.cache_creation_input_tokens"}, output: []string{"usage.output_tokens"},
		},
	},
	install: "npm install -g @anthropic-ai/claude-code",
	logIn:   "run `claude` and log in with /login, or set ANTHROPIC_API_KEY",
}
