package lsp

import (
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"
)

// These bound the search for an edit that went astray.
const (
	keystrokesInFlight = 32
	maxSeenBytes       = 64 << 20
)

// A pendingEdit watches a document's texts go by for the one that an edit should give.
type pendingEdit struct {
	from, expected string
	// result is the expected text as the editor reported it, and latest is the last text up to that one.
	result, latest string
	edits          []protocol.TextEdit
	// seen holds the first few other texts, up to the expected one. It is written under the server's mutex, while the edit is on its document.
	seen []sighting
	// landed is closed at the expected text, and moved at any text but the one that the edit was made for.
	landed, moved chan struct{}
	land, move    func()
}

// A sighting is one text of a document. It is whole if it ended a didChange, and so was no step within one change.
type sighting struct {
	text  string
	whole bool
}

func newPendingEdit(from, to string) *pendingEdit {
	e := &pendingEdit{from: from, latest: from, expected: withoutEndings(to), edits: textEdits(from, to), landed: make(chan struct{}), moved: make(chan struct{})}
	e.land, e.move = sync.OnceFunc(func() { close(e.landed) }), sync.OnceFunc(func() { close(e.moved) })
	return e
}

func (e *pendingEdit) observe(content string, whole bool) {
	if e == nil || e.hasLanded() {
		return
	}
	if e.latest = content; content == e.from {
		return
	}
	if withoutEndings(content) == e.expected {
		e.result = content
		e.land()
	}
	if len(e.seen) < keystrokesInFlight+2*len(e.edits) && len(e.seen)*len(content) < maxSeenBytes {
		e.seen = append(e.seen, sighting{content, whole})
	}
	e.move()
}

func (e *pendingEdit) hasLanded() bool {
	select {
	case <-e.landed:
		return true
	default:
		return false
	}
}

// strayed finds a text that the user typed, and a later one that is what the edit makes of it.
func (e *pendingEdit) strayed() (typed sighting, garbled string, found bool) {
	for i, typed := range e.seen[:min(len(e.seen), keystrokesInFlight)] {
		made, later := withoutEndings(applyEdits(typed.text, e.edits)), e.seen[i+1:]
		j := slices.IndexFunc(later, func(s sighting) bool { return withoutEndings(s.text) == made })
		if j < 0 || made == withoutEndings(typed.text) {
			continue
		}
		// The edit makes the same of every keystroke in a line that it replaces, and the last has them all.
		// A line that the edit itself makes of the user's is a step of the edit, and no keystroke.
		for _, next := range later[:min(j, keystrokesInFlight)] {
			if e.isTyping(typed.text+"\n"+made, next) && withoutEndings(applyEdits(next.text, e.edits)) == made {
				typed = next
			}
		}
		return typed, later[j].text, true
	}
	return sighting{}, "", false
}

// isTyping tells a keystroke from a part of the edit: it brings a line that neither the earlier text nor the edit has.
func (e *pendingEdit) isTyping(before string, after sighting) bool {
	known := map[string]bool{"": true}
	for line := range strings.SplitSeq(withoutEndings(before)+"\n"+e.expected, "\n") {
		known[line] = true
	}
	return after.whole && slices.ContainsFunc(strings.Split(withoutEndings(after.text), "\n"), func(line string) bool { return !known[line] })
}

// withoutEndings leaves out what editors change by themselves: line endings, and whether the last line has one.
func withoutEndings(content string) string {
	return strings.TrimSuffix(strings.ReplaceAll(content, "\r\n", "\n"), "\n")
}
