package findings

import (
	"cmp"
	"slices"
	"strings"

	"goal-lsp/internal/evidence"
	"goal-lsp/internal/lazyregexp"
)

const (
	maxDetail      = 400
	maxDetailLines = 3
	maxPlaces      = 12
)

// A failure is a failed test or a crash. It gathers its detail and its places as the lines about it go by.
// Its methods do nothing on nil, which stands for lines that belong to no failure.
type failure struct {
	// test is set for a failed test, and key for a crash.
	test evidence.Test
	key  string
	// whole names the test of which this one is a part, where a report would name only that.
	whole string
	// title starts the message.
	title, detail string
	detailLines   int
	printed       *transcript
	// places starts with where it failed; the rest led there. Home is the file to fall back on.
	places  []place
	home    place
	unbuilt bool
}

var address = lazyregexp.New(`\b0x[0-9a-fA-F]{6,}\b`)

func newTest(suite, name string) evidence.Test {
	if strings.Contains(name, "0x") {
		name = address.ReplaceAllString(name, "0x")
	}
	return evidence.Test{Suite: strings.Clone(suite), Name: strings.Clone(name)}
}

func failedTest(suite, name string) *failure {
	test := newTest(suite, name)
	return &failure{test: test, title: test.Name}
}

// in records the file that defines the test.
func (f *failure) in(file place) *failure {
	f.home = file
	if f.key == "" && file.namesakes() == nil {
		f.test.File = file.file()
	}
	return f
}

// say adds a line to the detail, which keeps the first few.
func (f *failure) say(text string) {
	if text = strings.TrimSpace(text); f != nil && text != "" && f.detailLines < maxDetailLines {
		f.detail = strings.Clone(clip(strings.TrimSpace(f.detail+" "+text), maxDetail))
		f.detailLines++
	}
}

// sayOnly replaces the detail, and lets nothing be added to it.
func (f *failure) sayOnly(text string) {
	if f != nil {
		f.detail, f.detailLines = strings.Clone(clip(strings.TrimSpace(text), maxDetail)), maxDetailLines
	}
}

// endDetail lets nothing be added to the detail.
func (f *failure) endDetail() {
	if f != nil {
		f.detailLines = maxDetailLines
	}
}

// calledFrom adds a place that led to those before it.
func (f *failure) calledFrom(at place) {
	if f != nil && at.found() && len(f.places) < maxPlaces {
		f.places = append(f.places, at)
	}
}

// reached adds a place that is nearer to the fault than those before it.
func (f *failure) reached(at place) {
	if f != nil && at.found() {
		f.places = slices.Insert(f.places[:min(len(f.places), maxPlaces-1)], 0, at)
	}
}

// stackLine reads a line of a report whose message comes first, and whose stack starts at the fault.
func (f *failure) stackLine(t *tally, l *line) {
	if f == nil {
		return
	}
	t.transcribe(f, l.text)
	f.calledFrom(l.place)
	if f.detailLines < maxDetailLines && stackStart.MatchString(l.text) {
		f.endDetail()
	}
	f.say(l.text)
}

var stackStart = lazyregexp.New(`^\s*(>? *\d+ ?\||at |❯ |- Expected|\+ expected|# \S+:\d|Stack Trace:)`)

func (f *failure) message() string {
	if f.title == "" {
		return f.detail
	}
	return f.title + ": " + cmp.Or(f.detail, "failed")
}

func (f *failure) finding() evidence.Finding {
	at := f.home
	if len(f.places) > 0 {
		at = f.places[0]
	}
	found := evidence.Finding{
		Kind: evidence.Crash, Key: f.key, Message: f.message(), Detail: f.printed.String(), Unbuilt: f.unbuilt,
		File: at.file(), Line: at.line, Namesakes: at.namesakes(),
	}
	if f.key == "" {
		found.Kind, found.Test = evidence.FailedTest, f.test
	}
	return found
}
