package text

import (
	"path"
	"strings"
)

// Fence returns a run of backticks that no line of the text can close.
func Fence(s string) string {
	longest, run := 2, 0
	for _, c := range []byte(s) {
		if run++; c != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", longest+1)
}

// Fenced quotes a text so that nothing inside it can close the quotation. The name's extension gives the language.
func Fenced(name, body string) string {
	mark := Fence(body)
	return mark + strings.TrimPrefix(path.Ext(name), ".") + "\n" + strings.TrimSuffix(body, "\n") + "\n" + mark
}
