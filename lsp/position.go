package lsp

import (
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"goal-lsp/internal/text"
)

// A protocol position is a line from 0 and a column in UTF-16 units. Below this package, lines count from 1 and offsets are bytes.

// positionOffset returns the byte offset of a position. One past the end of its line, or of the text, means that end.
func positionOffset(content string, at protocol.Position) int {
	offset := 0
	for range at.Line {
		next := strings.IndexByte(content[offset:], '\n')
		if next < 0 {
			return len(content)
		}
		offset += next + 1
	}
	line, _, ended := strings.Cut(content[offset:], "\n")
	if body, crlf := strings.CutSuffix(line, "\r"); ended && crlf && (at.Character != utf16Length(line) || !hasMixedEndings(content)) {
		line = body
	}
	units := uint32(0)
	for i, r := range line {
		if units += uint32(utf16.RuneLen(r)); units > at.Character {
			return offset + i
		}
	}
	return offset + len(line)
}

// hasMixedEndings marks a text in which Neovim shows each CR as a character, and so counts it.
func hasMixedEndings(content string) bool {
	return strings.Count(content, "\r\n") < strings.Count(content, "\n")
}

func utf16Length(s string) uint32 {
	units := 0
	for _, r := range s {
		units += utf16.RuneLen(r)
	}
	return uint32(units)
}

// lineRange covers a line, counted from 1, less its indent. A line that is not there means the nearest that is.
func lineRange(lines []string, line int) protocol.Range {
	if len(lines) == 0 {
		return protocol.Range{}
	}
	index := min(max(line, 1), len(lines)) - 1
	content := strings.TrimRight(lines[index], "\r\n")
	indent := len(content) - len(strings.TrimLeft(content, " \t"))
	return protocol.Range{
		Start: protocol.Position{Line: uint32(index), Character: uint32(indent)},
		End:   protocol.Position{Line: uint32(index), Character: utf16Length(content)},
	}
}

// applyEdits makes edits as an editor does: the last first, each at whatever its range now covers.
func applyEdits(content string, edits []protocol.TextEdit) string {
	for _, edit := range slices.Backward(edits) {
		start, end := positionOffset(content, edit.Range.Start), positionOffset(content, edit.Range.End)
		content = content[:min(start, end)] + edit.NewText + content[max(start, end):]
	}
	return content
}

// textEdits turns one text into another, a hunk of lines at a time.
// It leaves a shared final newline out of the comparison, since Neovim adds a blank line for an edit that reaches past it.
func textEdits(from, to string) []protocol.TextEdit {
	for _, ending := range []string{"\r\n", "\n"} {
		if strings.HasSuffix(from, ending) && strings.HasSuffix(to, ending) {
			if shorter, other := from[:len(from)-len(ending)], to[:len(to)-len(ending)]; !strings.HasSuffix(shorter, "\r") && !strings.HasSuffix(other, "\r") {
				from, to = shorter, other
			}
			break
		}
	}
	lines := text.Lines(from)
	lineStart := func(index int) protocol.Position {
		if index > 0 && index == len(lines) && !strings.HasSuffix(from, "\n") {
			return protocol.Position{Line: uint32(index - 1), Character: utf16Length(lines[index-1])}
		}
		return protocol.Position{Line: uint32(index)}
	}
	var edits []protocol.TextEdit
	for _, h := range text.Diff(from, to) {
		edits = append(edits, protocol.TextEdit{
			Range:   protocol.Range{Start: lineStart(h.Start), End: lineStart(h.End)},
			NewText: strings.Join(h.New, ""),
		})
	}
	return edits
}
