package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clip shortens s to at most maxBytes by putting a marker in place of its
// middle. It cuts between lines, or between characters where a line is long.
func Clip(s string, maxBytes int) string {
	if len(s) <= maxBytes {
		return s
	}
	const marker = "[… %d bytes omitted …]\n"
	room := maxBytes - len(fmt.Sprintf("\n"+marker, len(s)))
	if room <= 0 {
		return s[:runeStart(s, max(maxBytes, 0), -1)]
	}
	head := s[:runeStart(s, room/2, -1)]
	if i := strings.LastIndexByte(head, '\n'); i >= len(head)/2 {
		head = head[:i+1]
	}
	from := runeStart(s, len(s)-(room-len(head)), +1)
	if i := strings.IndexByte(s[from-1:], '\n'); i >= 0 && i <= (len(s)-from)/2 {
		from += i
	}
	return terminated(head) + fmt.Sprintf(marker, from-len(head)) + s[from:]
}

// runeStart moves i in steps of +1 or -1 to the nearest start of a character.
func runeStart(s string, i, step int) int {
	for n := 1; n < utf8.UTFMax && i > 0 && i < len(s) && !utf8.RuneStart(s[i]); n++ {
		i += step
	}
	return i
}

// OneLine makes s safe to show on one line of at most maxRunes characters: it
// folds whitespace, drops control characters and ends a cut text with "…".
func OneLine(s string, maxRunes int) string {
	s = strings.Map(func(r rune) rune {
		if !unicode.IsSpace(r) && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, s)
	runes := []rune(strings.Join(strings.Fields(s), " "))
	switch {
	case len(runes) <= maxRunes:
		return string(runes)
	case maxRunes < 1:
		return ""
	}
	return strings.TrimRight(string(runes[:maxRunes-1]), " ") + "…"
}
