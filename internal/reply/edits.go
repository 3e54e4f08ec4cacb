package reply

import (
	"slices"
	"strconv"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/text"
)

const (
	searchMarker  = "<<<<<<< SEARCH"
	dividerMarker = "======="
	replaceMarker = ">>>>>>> REPLACE"
)

// EditFormat shows a model one search/replace block.
const EditFormat = searchMarker + "\nwhole lines, copied exactly, that occur once in the file\n" +
	dividerMarker + "\nthe lines to put in their place\n" + replaceMarker

// markerLike also matches markers that are misspelt.
var markerLike = lazyregexp.New(`^(?:[<>]{5,9}(?:\s+[A-Za-z]+)?|[<>]{3,}\s*(?:SEARCH|REPLACE).*)\s*$`)

func isMarker(line, marker string) bool { return strings.TrimRight(line, " \t\n") == marker }
func isSearchMarker(line string) bool   { return isMarker(line, searchMarker) }

// SupportsEdits reports whether every line of current can be quoted in a
// search/replace block without being read as a marker.
func SupportsEdits(current string) bool {
	for line := range strings.Lines(current) {
		if isMarker(line, dividerMarker) || markerLike.MatchString(line) {
			return false
		}
	}
	return true
}

// holdsEdits reports whether the first search marker starts an edit. One that
// is further into a fenced block than a line for the file's name is content.
func holdsEdits(reply []string) bool {
	var fences fenceState
	depth := 0 // lines into the open block, counting its fence
	for _, line := range reply {
		switch {
		case isSearchMarker(line):
			return depth <= 2
		case !fences.step(line):
			depth = 0
		case !isBlank(line):
			depth++
		}
	}
	return false
}

// unindentEdits moves blocks that are indented, as in a list, to the margin. A file that has such markers of its own
// would be misread, so a reply about one is left as it is.
func unindentEdits(reply []string, current string) []string {
	if lineSet(current)[searchMarker] {
		return reply
	}
	out := slices.Clone(reply)
	start := -1
	for i, line := range reply {
		switch marker := strings.TrimSpace(line); {
		case marker == searchMarker && start < 0:
			start = i
		case start >= 0 && (marker == replaceMarker || i == len(reply)-1):
			unindent(out[start : i+1])
			start = -1
		}
	}
	return out
}

// unindent takes the indent of a block's first marker from all its lines or, if some lack it, from its markers alone.
func unindent(block []string) {
	indent := indentOf(block[0])
	shared := !slices.ContainsFunc(block, func(line string) bool { return !isBlank(line) && !strings.HasPrefix(line, indent) })
	for i, line := range block {
		line = strings.TrimPrefix(line, indent)
		if shared || isMarker(line, dividerMarker) || markerLike.MatchString(line) {
			block[i] = line
		}
	}
}

type edit struct{ search, replace []string }

// lead is the index of the first line of the search that has text, or -1.
func (e edit) lead() int {
	return slices.IndexFunc(e.search, func(line string) bool { return !isBlank(line) })
}

// endedLines ends the last line too, so that it matches a block's line.
func endedLines(current string) []string { return text.Lines(strings.TrimSuffix(current, "\n") + "\n") }

func parseEdits(reply []string) ([]edit, error) {
	markers := [...]string{searchMarker, dividerMarker, replaceMarker}
	var edits []edit
	due, start := 0, 0 // the next marker, and the line after the last one
	for i, line := range reply {
		if !isMarker(line, dividerMarker) && !markerLike.MatchString(line) {
			continue
		}
		if !isMarker(line, markers[due]) {
			return nil, refuse(screenMarkers, "the reply has %q where %q is due; write each marker once, exactly as shown",
				text.OneLine(line, 40), markers[due])
		}
		switch markers[due] {
		case dividerMarker:
			edits = append(edits, edit{search: reply[start:i]})
		case replaceMarker:
			edits[len(edits)-1].replace = reply[start:i]
		}
		due, start = (due+1)%len(markers), i+1
	}
	if due != 0 {
		return nil, refuse(screenTruncation, "the last search/replace block ends before its %q line; send complete blocks", markers[due])
	}
	return edits, nil
}

// applyEdits applies each block to the result of those before it, or none.
func applyEdits(reply []string, current string) (string, error) {
	edits, err := parseEdits(reply)
	if err != nil {
		return "", err
	}
	lines := endedLines(current)
	for i, e := range edits {
		if lines, err = e.apply(lines, i+1); err != nil {
			return "", err
		}
	}
	return strings.Join(lines, ""), nil
}

// apply makes the edit, which is block n of its reply.
func (e edit) apply(lines []string, n int) ([]string, error) {
	lead := e.lead()
	if lead < 0 {
		if !isBlank(strings.Join(lines, "")) {
			return nil, refuse(screenFormat, "block %d searches for nothing; quote the lines beside the change", n)
		}
		return slices.Clone(e.replace), nil
	}

	found := e.places(lines, lead)
	if search, numbered := splitNumbers(e.search); len(found) == 0 && numbered.all {
		replace, _ := splitNumbers(e.replace)
		return edit{search, replace}.apply(lines, n)
	}
	switch {
	case len(found) == 0:
		return nil, refuse(screenFormat, "block %d, which starts %q, matches nothing; copy whole lines exactly, with their indentation",
			n, text.OneLine(e.search[lead], 60))
	case len(found) > 1:
		return nil, refuse(screenFormat, "block %d matches at lines %s; quote more lines, so that it matches once", n, lineNumbers(found))
	}

	at := found[0]
	by := offsetBetween(e.search[lead], lines[at+lead])
	replacement := make([]string, len(e.replace))
	for i, line := range e.replace {
		var ok bool
		if replacement[i], ok = by.shift(line); !ok {
			return nil, refuse(screenFormat, "block %d is indented further than the file; copy its indentation exactly", n)
		}
	}
	return slices.Replace(lines, at, at+len(e.search), replacement...), nil
}

// places lists where the search matches exactly or, failing that, at another indent. Lead is its first line with text.
func (e edit) places(lines []string, lead int) []int {
	found := find(lines, len(e.search), func(window []string) bool { return slices.Equal(window, e.search) })
	if len(found) == 0 {
		found = find(lines, len(e.search), func(window []string) bool {
			return slices.EqualFunc(e.search, window, offsetBetween(e.search[lead], window[lead]).matches)
		})
	}
	return found
}

// findsItsLines reports whether the first block's search matches current, once or more.
func findsItsLines(reply []string, current string) bool {
	edits, err := parseEdits(reply)
	if err != nil || len(edits) == 0 {
		return false
	}
	e, lines := edits[0], endedLines(current)
	lead := e.lead()
	if lead < 0 {
		return false
	}
	_, err = e.apply(slices.Clone(lines), 1)
	return err == nil || len(e.places(lines, lead)) > 0
}

// createsFile reports whether the first block searches for nothing. Blocks that cannot be read count too, so that
// their own fault is the one reported.
func createsFile(reply []string) bool {
	edits, err := parseEdits(reply)
	return err != nil || len(edits) > 0 && isBlank(strings.Join(edits[0].search, ""))
}

// listedMatches is how many places of an ambiguous block are reported.
const listedMatches = 8

func find(lines []string, size int, matches func(window []string) bool) []int {
	var found []int
	for at := 0; at+size <= len(lines) && len(found) <= listedMatches; at++ {
		if matches(lines[at : at+size]) {
			found = append(found, at)
		}
	}
	return found
}

func lineNumbers(found []int) string {
	names := make([]string, len(found))
	for i, at := range found {
		names[i] = strconv.Itoa(at + 1)
	}
	if len(names) > listedMatches {
		names[listedMatches] = "more"
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

// An offset is the indentation to add to, or remove from, every line of a block.
type offset struct{ add, remove string }

func offsetBetween(quoted, actual string) offset {
	from, to := indentOf(quoted), indentOf(actual)
	if add, ok := strings.CutSuffix(to, from); ok {
		return offset{add: add}
	}
	return offset{remove: strings.TrimSuffix(from, to)}
}

func (o offset) shift(line string) (string, bool) {
	if isBlank(line) {
		return line, true
	}
	line, ok := strings.CutPrefix(line, o.remove)
	return o.add + line, ok
}

// matches ignores the spaces that end a line, which models rarely copy.
func (o offset) matches(quoted, actual string) bool {
	shifted, ok := o.shift(quoted)
	return ok && strings.TrimRight(shifted, " \t\n") == strings.TrimRight(actual, " \t\n")
}
