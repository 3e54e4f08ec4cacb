// Package report renders runs, verdicts and diffs for people and for pipes.
//
// What a model, a check or a file says is data: it reaches a terminal only without its control sequences.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"
	"golang.org/x/term"
)

// A Screen is one output stream. Colour, wrapping and live progress are for terminals only.
// It is not safe for concurrent use.
type Screen struct {
	w io.Writer
	// terminal streams are guarded against control sequences; the live ones among them understand ours.
	terminal, live, colour bool
	// width is the number of columns, or 0 for lines of any length.
	width func() int
	err   error
}

// NewScreen returns the screen for a standard stream. It honours NO_COLOR and TERM=dumb.
func NewScreen(f *os.File) *Screen {
	terminal := term.IsTerminal(int(f.Fd()))
	live := terminal && os.Getenv("TERM") != "dumb"
	width := func() int {
		columns, _, _ := term.GetSize(int(f.Fd())) // A pipe has none.
		return max(columns, 0)
	}
	return &Screen{w: f, terminal: terminal, live: live, colour: live && os.Getenv("NO_COLOR") == "", width: width}
}

// Err returns the first error in writing. Nothing is written after it.
func (s *Screen) Err() error { return s.err }

// JSON prints one document.
func (s *Screen) JSON(value any) error {
	var document strings.Builder
	encoder := json.NewEncoder(&document)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	s.Text(document.String())
	return nil
}

// Text prints a file's text: byte for byte to a pipe, and with its control characters spelled out on a terminal.
func (s *Screen) Text(raw string) {
	if !s.terminal {
		s.write(raw)
		return
	}
	for line := range strings.Lines(raw) {
		s.write(visible(line) + "\n")
	}
}

// Say prints a message, unwrapped, so that each of its lines stays one line.
func (s *Screen) Say(format string, args ...any) {
	for line := range strings.Lines(fmt.Sprintf(format, args...)) {
		s.write(visible(line) + "\n")
	}
}

// Error prints why a command ended.
func (s *Screen) Error(err error) {
	for line := range strings.Lines(err.Error()) {
		s.write(s.paint("goal-lsp:", color.FgRed, color.Bold) + " " + visible(line) + "\n")
	}
}

// A Step is something that the user can do next.
type Step struct{ Purpose, Command string }

// Steps prints each command beside its purpose, on one line that can be copied.
func (s *Screen) Steps(steps ...Step) {
	if len(steps) == 0 {
		return
	}
	widest := 0
	for _, step := range steps {
		widest = max(widest, ansi.StringWidth(visible(step.Purpose)))
	}
	s.write("\n")
	for _, step := range steps {
		s.write(fmt.Sprintf("%-*s  %s\n", widest+1, visible(step.Purpose)+":", s.paint(visible(step.Command), color.FgCyan)))
	}
}

func (s *Screen) write(out string) {
	if s.err == nil {
		_, s.err = io.WriteString(s.w, out)
	}
}

func (s *Screen) paint(said string, attributes ...color.Attribute) string {
	if !s.colour || said == "" {
		return said
	}
	style := color.New(attributes...)
	style.EnableColor()
	return style.Sprint(said)
}

func (s *Screen) faint(said string) string { return s.paint(said, color.Faint) }

// narrowest is the least room in which wrapping still helps.
const narrowest = 20

// hang prints the body after the head, and wraps it to stay clear of the head's columns.
func (s *Screen) hang(head, body string) {
	indent := ansi.StringWidth(head)
	if room := s.width() - indent; room >= narrowest {
		body = strings.ReplaceAll(ansi.Wrap(body, room, ""), "\n", "\n"+strings.Repeat(" ", indent))
	}
	s.write(strings.TrimRight(head+body, " ") + "\n")
}
