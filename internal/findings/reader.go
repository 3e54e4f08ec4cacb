package findings

import (
	"bytes"
	"io"
	"io/fs"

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

// A Reader reads one execution's combined output as it streams, in bounded memory, and then its reports.
// It belongs to one goroutine at a time.
type Reader struct {
	command Command
	output  bytes.Buffer
}

// NewReader returns a reader for one execution of the command.
func NewReader(command Command) *Reader { return &Reader{command: command} }

// Write takes the next part of the output. It never fails.
func (r *Reader) Write(p []byte) (int, error) { return r.output.Write(p) }

// Report takes a JUnit XML or SARIF report that the command wrote. One that cannot be read leaves the evidence incomplete.
func (r *Reader) Report(name string, content io.Reader) {}

// MissingReport notes that the command was to write a report of that name, and did not.
func (r *Reader) MissingReport(name string) {}

// Finish returns what was seen, given how the command ended.
func (r *Reader) Finish(exit int, timedOut bool) Reading {
	return Reading{Evidence: evidence.Evidence{Exit: exit, TimedOut: timedOut}}
}
