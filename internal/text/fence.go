package text

import "strings"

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
