package outside

import "goal-lsp/internal/lazyregexp"

var gemini = Preset{
	Name: "gemini", Title: "Gemini CLI",
	// It edits only in a folder that it trusts. The copy holds none of the settings that trust would let in.
	arguments: "--output-format stream-json --skip-trust",
	editing:   "--approval-mode auto_edit",
	asking:    "--approval-mode default",
	login:     []string{"$GEMINI_CLI_HOME/.gemini", "~/.gemini"},
	settings:  []string{".gemini", ".agents", ".env"},
	rules: []rule{
		{line: lazyregexp.New(`^Attempt \d+ failed.*`), retries: "0"},
		{when: fields{"type": "tool_use"}, tool: "tool_name", on: []string{"parameters.file_path", "parameters.command"}},
		{when: fields{"type": "message", "role": "assistant"}, adds: "content"},
		{when: fields{"type": "result", "status": "error"}, fails: "error.message"},
		{
			when:  fields{"type": "result"},
			input: []string{"stats.input_tokens"}, cached: "stats.cached", output: []string{"stats.output_tokens"},
		},
	},
	install: "npm install -g @google/gemini-cli",
	logIn:   "run `gemini` and log in, or set GEMINI_API_KEY",
}
