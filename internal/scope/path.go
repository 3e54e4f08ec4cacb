package scope

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"goal-lsp/internal/lazyregexp"
)

const (
	maxPathBytes = 1024
	maxNameBytes = 255
)

// These patterns match lower-case paths, since some file systems ignore case.
var (
	gitFolder     = lazyregexp.New(`(?:^|/)(?:\.git|git~1|\.hg|\.svn|\.jj)(?:/|$)`)
	goalsFolder   = lazyregexp.New(`(?:^|/)\.goals(?:/|$)`)
	agentSettings = lazyregexp.New(`(?:^|/)(?:\.(?:claude|codex|gemini|opencode|cursor|windsurf|continue|roo|kiro|agents|vscode|idea|zed|` +
		`clinerules|cursorrules|windsurfrules|aider[^/]*|mcp\.json|claude\.json|nvim\.lua|nvimrc|exrc)|opencode\.jsonc?|` +
		`\.github/(?:copilot-instructions\.md|instructions|hooks|agents|prompts))(?:/|$)|^(?:claude|agents|gemini)\.md$`)
)

// agentNotes matches in capitals only, since docs/agents.md is an ordinary page.
var agentNotes = lazyregexp.New(`(?:^|/)(?:CLAUDE|AGENTS|GEMINI)(?:\.local|\.override)?\.md$`)

// IsSettings reports whether a file holds objectives, or the settings of a coding agent or an editor. Notes for an agent may not count.
func IsSettings(file string) bool {
	file = strings.ToLower(file)
	return goalsFolder.MatchString(file) || agentSettings.MatchString(file)
}

// RefusePath refuses a path that no run may write, whatever the project holds. It admits any other.
func RefusePath(file string) Answer {
	lower := strings.ToLower(file)
	switch {
	case !isPlain(file):
		return Answer{Refused: fmt.Sprintf("%.200q is not a plain path inside the project; write it from the root, with / and without \"..\".", file)}
	case gitFolder.MatchString(lower):
		return Never(file, "belongs to version control")
	case goalsFolder.MatchString(lower):
		return Never(file, "is among the objectives")
	case agentSettings.MatchString(lower), agentNotes.MatchString(file):
		return Never(file, "holds the settings of a coding agent or an editor")
	}
	return Answer{}
}

// isPlain also refuses what Windows or macOS would read as another name: a drive or a stream, a name that ends in a
// dot or a space, and invisible characters.
func isPlain(file string) bool {
	isOdd := func(r rune) bool {
		return r == '\\' || r == ':' || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
	}
	isOddName := func(name string) bool {
		return len(name) > maxNameBytes || name == "~" || name != strings.TrimRight(name, ". ")
	}
	return fs.ValidPath(file) && len(file) <= maxPathBytes && !strings.ContainsFunc(file, isOdd) &&
		!slices.ContainsFunc(strings.Split(file, "/"), isOddName)
}
