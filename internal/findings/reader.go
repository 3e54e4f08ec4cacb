// Package findings reads what test runners, compilers and linters print and report. It gives each failure an identity
// that survives an edit of the code, and says whether the list of failures is complete.
package findings

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"goal-lsp/internal/evidence"
)

// A Command is what a [Reader] may know of the command whose output it reads.
type Command struct {
	Script string
	// Folder is the folder in which the command runs, for files such as its Makefile. It may be nil.
	Folder fs.FS
	// Resolve maps a path as printed to the project files that it might mean, the likeliest first.
	// It is also offered text that is no path, and must then answer with none.
	Resolve func(printed string) []string
}

// A Reading is what a command's output and reports showed.
type Reading struct {
	evidence.Evidence
	// NoTests marks a recognised runner that ran no test at all.
	NoTests bool
	// Places lists the other project lines that the output points at, such as stack frames.
	Places []Place
	// Files lists the project files that the output points into, in order.
	Files []string
}

// A Place is a line that the output points at, with what it says there.
type Place struct {
	File    string
	Line    int
	Message string
}

// A tool reads the lines of one test runner or build tool.
type tool interface {
	// read is offered each line that no other tool has taken, and reports whether the line is this tool's.
	read(t *tally, l *line) bool
}

// newTools lists the tools in the order in which a line is offered to them. The one that took the last line goes first.
func newTools() []tool {
	return []tool{
		&makeTool{}, &npmScript{},
		&goTest{}, &pytest{}, &unittest{}, &jest{}, &vitest{}, &tap{}, &nodeSpec{}, &cargo{},
		&maven{}, &gradle{}, &mocha{}, &rspec{}, &minitest{}, &phpunit{}, &dotnet{}, &googleTest{},
		&pythonCrash{}, &nodeCrash{}, &interpreter{}, &diagnostics{},
	}
}

const (
	// maxLine is how much of a line is read. The fingerprint covers all of it, in pieces of maxPiece.
	maxLine  = 2000
	maxPiece = 64 << 10
)

// A Reader reads one execution's combined output as it streams, in bounded memory, and then its reports.
// It belongs to one goroutine at a time.
type Reader struct {
	tally   *tally
	tools   []tool
	current tool

	// partial is the line that has not ended yet, and continued says that its first piece was already read.
	partial   []byte
	continued bool
	// line is the last line, and raw is how it was printed. A line that repeats is parsed only once.
	line line
	raw  string
	// ignored counts how often in a row that line has come with no tool taking it. After three, none is asked.
	ignored int

	lineHash, fingerprint uint64
}

// NewReader returns a reader for one execution of the command.
func NewReader(command Command) *Reader {
	return &Reader{tally: newTally(command), tools: newTools()}
}

// Write takes the next part of the output. It never fails.
func (r *Reader) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		room := rest[:min(len(rest), maxPiece-len(r.partial))]
		end := bytes.IndexByte(room, '\n')
		if end < 0 {
			r.partial, rest = append(r.partial, room...), rest[len(room):]
			if len(r.partial) == maxPiece {
				r.take(r.partial)
				r.partial, r.continued = r.partial[:0], true
			}
			continue
		}
		if len(r.partial) == 0 {
			r.take(rest[:end])
		} else {
			r.take(append(r.partial, rest[:end]...))
		}
		r.partial, r.continued, rest = r.partial[:0], false, rest[end+1:]
	}
	return len(p), nil
}

func (r *Reader) take(raw []byte) {
	if string(raw) != r.raw {
		r.raw, r.ignored = string(raw), 0
		text := plain(r.raw)
		r.lineHash = hash(evidence.Steady(strings.TrimSpace(text)))
		if r.line = (line{text: clip(text, maxLine)}); len(raw) > maxLine {
			// A part of a string would keep the whole alive.
			r.line.text = strings.Clone(r.line.text)
		}
	}
	// A sum does not depend on the order of the lines.
	r.fingerprint += r.lineHash
	if r.continued || r.ignored > 2 || r.tally.full() {
		return
	}
	if r.ignored == 0 {
		r.tally.locate(&r.line)
	}
	if r.offer(&r.line) {
		r.ignored = 0
	} else {
		r.ignored++
	}
	r.tally.mention(&r.line)
}

func (r *Reader) offer(l *line) bool {
	if r.current != nil && r.current.read(r.tally, l) {
		return true
	}
	asked := r.current
	r.current = nil
	for _, next := range r.tools {
		if next != asked && next.read(r.tally, l) {
			// The general reader of diagnostics takes only what every other tool leaves.
			if _, general := next.(*diagnostics); !general {
				r.current = next
			}
			return true
		}
	}
	return false
}

// flush reads a last line that has no newline.
func (r *Reader) flush() {
	if len(r.partial) > 0 {
		r.take(r.partial)
		r.partial = nil
	}
}

// Finish returns what was seen, given how the command ended. It is called once.
func (r *Reader) Finish(exit int, timedOut bool) Reading {
	r.flush()
	r.tally.exit = exit
	// The tools that run others come first in the list, and need to know how those ended.
	for _, each := range slices.Backward(r.tools) {
		if last, ok := each.(interface{ finish(t *tally) }); ok {
			last.finish(r.tally)
		}
	}
	reading := r.tally.conclude(timedOut)
	reading.Fingerprint = fmt.Sprintf("%016x", r.fingerprint)
	return reading
}

func plain(raw string) string {
	if strings.IndexByte(raw, '\x1b') >= 0 {
		raw = ansi.Strip(raw)
	}
	return strings.TrimRight(strings.TrimPrefix(raw, "\ufeff"), " \t\r")
}

// hash is FNV-1a with its bits mixed once more, so that sums of similar lines differ. An empty line adds nothing.
func hash(text string) uint64 {
	if text == "" {
		return 0
	}
	h := uint64(14695981039346656037)
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * 1099511628211
	}
	h = (h ^ h>>32) * 0x9e3779b97f4a7c15
	return h ^ h>>29
}
