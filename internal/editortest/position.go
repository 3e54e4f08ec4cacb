package editortest

import (
	"strings"
	"unicode/utf16"
)

// A Position is a line and a UTF-16 column, both from 0.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// A Range runs from Start up to End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Line is the empty range at the start of a line, counted from 1.
func Line(n int) Range { return Range{Position{n - 1, 0}, Position{n - 1, 0}} }

// PositionAt returns the position of a byte offset.
func PositionAt(text string, offset int) Position {
	before := text[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return Position{strings.Count(before, "\n"), len(utf16.Encode([]rune(line)))}
}

// offsetOf is stricter than any real editor: it accepts only a position that the text has.
func offsetOf(text string, at Position) (offset int, exists bool) {
	lines := strings.SplitAfter(text, "\n")
	if at.Line < 0 || at.Line >= len(lines) {
		return 0, false
	}
	line, ended := strings.CutSuffix(lines[at.Line], "\n")
	if ended {
		line = strings.TrimSuffix(line, "\r")
	}
	units := utf16.Encode([]rune(line))
	if at.Character < 0 || at.Character > len(units) {
		return 0, false
	}
	head := string(utf16.Decode(units[:at.Character]))
	return len(strings.Join(lines[:at.Line], "")) + len(head), strings.HasPrefix(line, head)
}
