package outside

import "goal-lsp/internal/lazyregexp"

// Aider has no events, and exits 0 when its model fails.
var aider = Preset{
	Name: "aider", Title: "Aider",
	arguments: `--message-file "$GOAL_PROMPT" --yes-always --no-pretty --no-fancy-input --no-auto-commits --no-dirty-commits ` +
		"--no-gitignore --no-auto-lint --no-auto-test --no-suggest-shell-commands --no-detect-urls --no-check-update " +
		"--no-show-release-notes --no-show-model-warnings --chat-history-file /dev/null --input-history-file /dev/null",
	asking: "--chat-mode ask --no-git --dry-run",
	// It breaks its lines at the terminal's width.
	env:      []string{"COLUMNS=10000", "PYTHONUNBUFFERED=1"},
	login:    []string{"~/.aider"},
	settings: []string{".aider.conf.yml", ".aider.model.settings.yml", ".aider.model.metadata.json", ".env"},
	rules: []rule{
		{line: lazyregexp.New(`^litellm\.\w+Error: .*`), retries: "0", fails: "0"},
		{line: lazyregexp.New(`^Retrying in .*|^The API provider.*`), idles: true},
		{line: lazyregexp.New(`^Applied (edit) to (.*)`), tool: "1", on: []string{"2"}},
		{line: lazyregexp.New(`^Tokens: ([\d.]+k?) sent.* ([\d.]+k?) received`), input: []string{"1"}, output: []string{"2"}, recovers: true},
		{line: lazyregexp.New(`^(?:Aider v|Model: |Main model: |Weak model: |Git repo: |Repo-map: )`), restarts: true},
		{line: anyLine, adds: "0"},
	},
	install: "python -m pip install aider-install && aider-install",
	logIn:   "set the key of its model, in the environment or in ~/.aider.conf.yml",
}
