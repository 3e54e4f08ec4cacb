package text

import (
	"strings"

	"goal-lsp/internal/lazyregexp"
)

var plainWord = lazyregexp.New(`^[\pL\pN_./+:,@%-]+$`)

// ShellWord makes a text one word of a shell command.
func ShellWord(s string) string {
	if plainWord.MatchString(s) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
