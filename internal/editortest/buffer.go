package editortest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
)

// A Buffer is an open file.
type Buffer struct {
	URI string

	editor *Editor
	path   string
	// bom is kept from the server and put back on saving.
	bom     string
	text    string
	version int
}

// A Diagnostic is one that a server published.
type Diagnostic struct {
	Range    Range  `json:"range"`
	Severity int    `json:"severity,omitempty"`
	Source   string `json:"source"`
	Code     string `json:"code,omitempty"`
	Message  string `json:"message"`
}

// A Command is what an action or a lens does.
type Command struct {
	Title     string   `json:"title"`
	Command   string   `json:"command"`
	Arguments []Fields `json:"arguments"`
}

// An Action is a code action.
type Action struct {
	Title, Kind string
	Command     Command
}

// Open opens a file under the root, or returns the buffer that has it. A missing file is empty.
func (e *Editor) Open(path string) (*Buffer, error) { return e.OpenURI(e.URI(path)) }

// OpenURI is Open for a URI, which is sent as it is spelled.
func (e *Editor) OpenURI(uri string) (b *Buffer, err error) {
	e.update(func() {
		if b = e.buffers[uri]; b == nil {
			b, err = e.load(uri)
		}
	})
	return b, err
}

func (e *Editor) load(uri string) (*Buffer, error) {
	parsed, err := url.Parse(uri)
	if err != nil {
		return nil, err
	}
	saved, err := os.ReadFile(parsed.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text := strings.TrimPrefix(string(saved), "\ufeff")
	b := &Buffer{URI: uri, editor: e, path: parsed.Path, bom: string(saved[:len(saved)-len(text)]), text: text, version: 1}
	if e.options.Neovim {
		b.version = 0
		b.text = cmp.Or(text, "\n")
	}
	e.buffers[uri] = b
	b.report("textDocument/didOpen", Fields{"textDocument": Fields{"uri": uri, "languageId": "", "version": b.version, "text": b.text}})
	return b, nil
}

func (b *Buffer) isUnreported() bool {
	suffix := b.editor.options.Unreported
	return suffix != "" && strings.HasSuffix(b.path, suffix)
}

// report is called under the mutex.
func (b *Buffer) report(method string, params Fields) {
	if !b.isUnreported() {
		b.editor.queue(Fields{"method": method, "params": params})
	}
}

// Text returns what the buffer holds.
func (b *Buffer) Text() string {
	b.editor.mu.Lock()
	defer b.editor.mu.Unlock()
	return b.text
}

// Type replaces a range, as one incremental change.
func (b *Buffer) Type(at Range, text string) (err error) {
	b.editor.update(func() { err = b.change(TextEdit{at, text}) })
	return err
}

// Replace types over the first place that holds old. With an empty old, that is the start.
func (b *Buffer) Replace(old, text string) (err error) {
	b.editor.update(func() {
		if start := strings.Index(b.text, old); start < 0 {
			err = fmt.Errorf("the buffer does not hold %q", old)
		} else {
			err = b.change(TextEdit{Range{PositionAt(b.text, start), PositionAt(b.text, start+len(old))}, text})
		}
	})
	return err
}

func (b *Buffer) change(edit TextEdit) error {
	edited, err := Apply(b.text, []TextEdit{edit})
	if err != nil {
		return err
	}
	b.text = edited
	if b.version++; b.version == 1 && b.editor.options.Neovim {
		b.version = 3
	}
	b.report("textDocument/didChange", Fields{
		"textDocument":   Fields{"uri": b.URI, "version": b.version},
		"contentChanges": []Fields{{"range": edit.Range, "text": edit.NewText}},
	})
	return nil
}

// Save writes the file and tells the server.
func (b *Buffer) Save() error {
	if err := os.WriteFile(b.path, []byte(b.bom+b.Text()), 0o644); err != nil {
		return err
	}
	b.editor.update(func() { b.report("textDocument/didSave", b.params()) })
	return nil
}

// Close drops the buffer without saving it.
func (b *Buffer) Close() { b.editor.update(b.close) }

func (b *Buffer) close() {
	delete(b.editor.buffers, b.URI)
	b.report("textDocument/didClose", b.params())
}

func (b *Buffer) params() Fields { return Fields{"textDocument": Fields{"uri": b.URI}} }

// Diagnostics returns what was last published for the buffer.
func (b *Buffer) Diagnostics() []Diagnostic { return b.editor.Diagnostics(b.URI) }

// Actions asks for the code actions at a range. It passes on the diagnostics that start on its lines, then the others.
func (b *Buffer) Actions(at Range, others ...Diagnostic) (actions []Action, err error) {
	here := slices.DeleteFunc(append([]Diagnostic{}, b.Diagnostics()...), func(d Diagnostic) bool {
		return d.Range.Start.Line < at.Start.Line || d.Range.Start.Line > at.End.Line
	})
	params := b.params()
	params["range"], params["context"] = at, Fields{"diagnostics": append(here, others...), "triggerKind": 1}
	err = b.editor.Call("textDocument/codeAction", params, &actions)
	return actions, err
}

// Lenses asks for the commands of the code lenses.
func (b *Buffer) Lenses() ([]Command, error) {
	var lenses []struct{ Command Command }
	err := b.editor.Call("textDocument/codeLens", b.params(), &lenses)
	var commands []Command
	for _, lens := range lenses {
		commands = append(commands, lens.Command)
	}
	return commands, err
}

// Hover asks for the hover's text at a position, which is "" when there is none.
func (b *Buffer) Hover(at Position) (string, error) {
	var hover struct{ Contents struct{ Value string } }
	params := b.params()
	params["position"] = at
	err := b.editor.Call("textDocument/hover", params, &hover)
	return hover.Contents.Value, err
}

// Command executes a command whose argument is the fields and the buffer's "uri".
func (b *Buffer) Command(name string, fields Fields, answer any) error {
	argument := Fields{"uri": b.URI}
	maps.Copy(argument, fields)
	return b.editor.Execute(Command{Command: name, Arguments: []Fields{argument}}, answer)
}

// Execute executes a command, and treats its answer as [Editor.Call] does.
func (e *Editor) Execute(c Command, answer any) error {
	return e.Call("workspace/executeCommand", Fields{"command": c.Command, "arguments": c.Arguments}, answer)
}
