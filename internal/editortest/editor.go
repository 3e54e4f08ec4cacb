// Package editortest is a scripted editor for tests and benchmarks: an LSP client with buffers.
// It shares no code with the server, so that a mistake in framing or positions cannot cancel itself out.
package editortest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"sync"
	"time"
)

// patience bounds every wait. It is reached only when something is broken.
const patience = 30 * time.Second

// Fields is a JSON object.
type Fields = map[string]any

// Options say what kind of editor it is.
type Options struct {
	// Root is the workspace folder. Paths are relative to it.
	Root string
	// Settings are sent as initializationOptions.
	Settings any
	// Plugin declares that the editor prompts and shows previews itself.
	Plugin bool
	// Neovim numbers a buffer 0, 3, 4 and so on, and gives an empty file one line. It checks only the first version
	// in an edit, and never version 0. It drops that change if it is stale, makes the others, and answers that it
	// applied them all. It reports the last part of an edit only after its answer.
	Neovim bool
	// IgnoresEdits answers that it applied an edit, and does nothing.
	IgnoresEdits bool
	// ReadOnly is a path at which an edit fails, with the changes before it already made.
	ReadOnly string
	// Unreported ends the names of the files that the server is not set up for, and so is never told of.
	Unreported string
	// CannotAsk answers window/showMessageRequest with an error, as Helix does.
	CannotAsk bool
	// Bare declares no capabilities at all.
	Bare bool
}

// An Editor is one connection to one server. It is safe for concurrent use.
type Editor struct {
	options Options
	// ended waits for the server and both of the connection's goroutines.
	ended func() error

	mu sync.Mutex
	// news is closed and replaced whenever what follows changes.
	news     chan struct{}
	outbox   [][]byte
	hungUp   bool
	lost     error
	calls    int
	answers  map[string]Message
	messages []Message
	// taken says, by method, how far Next has read.
	taken       map[string]int
	diagnostics map[string][]Diagnostic
	buffers     map[string]*Buffer
	beforeEdit  func() bool
	// choice is the user's answer to a question, or "" to dismiss it.
	choice string
}

// Connect runs a server in this process, over pipes.
func Connect(serve func(in io.Reader, out io.Writer) error, options Options) *Editor {
	serverIn, toServer := io.Pipe()
	fromServer, serverOut := io.Pipe()
	served := make(chan error, 1)
	go func() {
		served <- errors.Join(serve(serverIn, serverOut), serverIn.Close(), serverOut.Close())
	}()
	return attach(fromServer, toServer, func() error { return <-served }, options)
}

// Spawn starts a server as a process, on its stdin and stdout.
func Spawn(server *exec.Cmd, options Options) (*Editor, error) {
	toServer, inErr := server.StdinPipe()
	fromServer, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := server.Start(); err != nil {
		return nil, err
	}
	return attach(fromServer, toServer, server.Wait, options), nil
}

func attach(fromServer io.Reader, toServer io.WriteCloser, wait func() error, options Options) *Editor {
	e := &Editor{
		options: options, news: make(chan struct{}), answers: map[string]Message{}, taken: map[string]int{},
		diagnostics: map[string][]Diagnostic{}, buffers: map[string]*Buffer{},
	}
	var pumps sync.WaitGroup
	pumps.Go(func() { e.write(toServer) })
	pumps.Go(func() { e.read(fromServer) })
	e.ended = sync.OnceValue(func() error { pumps.Wait(); return wait() })
	return e
}

// Initialize makes the handshake and returns the server's answer.
func (e *Editor) Initialize() (answer json.RawMessage, err error) {
	workspaceEdit := Fields{"documentChanges": true, "resourceOperations": []string{"create", "rename", "delete"}}
	if e.options.Neovim {
		delete(workspaceEdit, "documentChanges")
	}
	capabilities := Fields{
		"workspace":    Fields{"applyEdit": true, "workspaceEdit": workspaceEdit, "codeLens": Fields{"refreshSupport": true}},
		"window":       Fields{"workDoneProgress": true, "showDocument": Fields{"support": true}},
		"experimental": Fields{"goal": Fields{"plugin": e.options.Plugin}},
	}
	if e.options.Bare {
		clear(capabilities)
	}
	params := Fields{"processId": nil, "rootUri": e.URI("."), "capabilities": capabilities, "initializationOptions": e.options.Settings}
	if e.options.Neovim {
		params["clientInfo"] = Fields{"name": "Neovim"}
	}
	if err := e.Call("initialize", params, &answer); err != nil {
		return nil, err
	}
	e.Notify("initialized", Fields{})
	return answer, nil
}

// Quit sends shutdown and exit, and returns what the server ended with.
func (e *Editor) Quit() error {
	if err := e.Call("shutdown", nil, nil); err != nil {
		return errors.Join(err, e.HangUp())
	}
	e.Notify("exit", nil)
	return e.Wait()
}

// HangUp closes the server's input after what is already queued, and returns what the server ended with.
func (e *Editor) HangUp() error {
	e.update(func() { e.hungUp = true })
	return e.Wait()
}

// Wait returns what the server ended with, once it has ended.
func (e *Editor) Wait() error {
	if err := e.await("the server to end", func() bool { return e.lost != nil }); err != nil {
		return err
	}
	return e.ended()
}

// Await waits until the condition holds. It is tried again after every message and every change to a buffer.
func (e *Editor) Await(name string, holds func() bool) error {
	deadline := time.NewTimer(patience)
	defer deadline.Stop()
	for {
		e.mu.Lock()
		news, lost := e.news, e.lost
		e.mu.Unlock()
		if holds() {
			return nil
		}
		if lost != nil {
			return fmt.Errorf("waiting for %s: the connection ended: %w", name, lost)
		}
		select {
		case <-news:
		case <-deadline.C:
			return fmt.Errorf("waited %v for %s", patience, name)
		}
	}
}

// await is Await for a condition on the editor's own state.
func (e *Editor) await(name string, holds func() bool) error {
	return e.Await(name, func() bool {
		e.mu.Lock()
		defer e.mu.Unlock()
		return holds()
	})
}

func (e *Editor) update(change func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change()
	close(e.news)
	e.news = make(chan struct{})
}

// Messages lists the server's notifications and requests in the order they came: all, or those of the given methods.
func (e *Editor) Messages(methods ...string) []Message {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(e.messages), func(m Message) bool {
		return len(methods) > 0 && !slices.Contains(methods, m.Method)
	})
}

// Next waits for the method's first message that it has not yet returned, and decodes its parameters unless params is nil.
func (e *Editor) Next(method string, params any) error {
	var next Message
	err := e.await(method, func() bool {
		for i := e.taken[method]; i < len(e.messages); i++ {
			if e.taken[method] = i + 1; e.messages[i].Method == method {
				next = e.messages[i]
				return true
			}
		}
		return false
	})
	if err != nil || params == nil {
		return err
	}
	return json.Unmarshal(next.Params, params)
}

// Diagnostics returns what was last published for a URI.
func (e *Editor) Diagnostics(uri string) []Diagnostic {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.diagnostics[uri]
}

// Choose sets the action that the user picks whenever the server asks. With "", the question is dismissed.
func (e *Editor) Choose(title string) { e.update(func() { e.choice = title }) }

// Forget drops the messages so far, so that a long test can measure the server's memory and not its own.
func (e *Editor) Forget() {
	e.update(func() {
		e.messages = nil
		clear(e.taken)
	})
}
