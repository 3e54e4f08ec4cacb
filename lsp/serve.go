// Package lsp is the language server, and the only package that knows the protocol.
// URIs, UTF-16 columns and JSON-RPC stop here; what lies below works with paths, lines and texts.
package lsp

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"goal-lsp/internal/config"
	"goal-lsp/internal/runner"
)

// Options configure a server.
type Options struct {
	Version string
	// Settings completes the editor's settings with those of every other source.
	Settings func(editor config.Layer) (config.Settings, error)
}

// ErrNoShutdown means that the editor sent exit without shutdown, for which the protocol prescribes exit code 1.
var ErrNoShutdown = errors.New("the editor sent exit without shutdown")

var errEditorGone = errors.New("the editor was closed or reloaded")

// exitGrace is how long runs get to record their end. They need far less, unless the editor has stopped reading.
const exitGrace = 5 * time.Second

// Serve speaks LSP until the editor exits or hangs up, or ctx ends. Every run and check ends with it.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	s := &server{
		options: options, documents: map[string]*document{}, outdated: map[*document]bool{}, moves: map[string]string{},
		projects: map[string]*project{}, wake: make(chan struct{}, 1), renamed: make(chan struct{}),
	}
	close(s.renamed)
	s.root, s.exit = context.WithCancelCause(ctx)
	defer s.exit(nil)
	working, stopWorking := context.WithCancelCause(context.WithoutCancel(s.root))
	s.working, s.stopWorking = working, func() { stopWorking(errEditorGone) }
	context.AfterFunc(s.root, s.stopWorking)

	// The library stops writing once it has read the end of its input, so that is held back until every request has its answer.
	connected, disconnect := context.WithCancel(context.WithoutCancel(ctx))
	defer disconnect()
	s.stream = jsonrpc2.NewStream(newFrames(in, out, func() { s.exit(nil); <-connected.Done() }))
	s.conn = jsonrpc2.NewConn(s.stream, jsonrpc2.WithCodec(codec{}))
	s.client = protocol.ClientDispatcher(s.conn)
	s.conn.Go(connected, s.handler())
	select {
	case <-s.root.Done():
	case <-s.conn.Done():
		s.exit(nil)
	}

	s.mu.Lock()
	s.phase = shutDown
	s.mu.Unlock()
	if !endInTime(&s.requests, &s.jobs) {
		return errors.New("the editor stopped reading, or a run did not end in time and will show as interrupted")
	}
	var err error
	if s.runner != nil {
		err = s.runner.Close()
	}
	if errors.Is(context.Cause(s.root), ErrNoShutdown) {
		return errors.Join(ErrNoShutdown, err)
	}
	return err
}

func endInTime(groups ...*sync.WaitGroup) bool {
	ended := make(chan struct{})
	go func() {
		for _, group := range groups {
			group.Wait()
		}
		close(ended)
	}()
	select {
	case <-ended:
		return true
	case <-time.After(exitGrace):
		return false
	}
}

type server struct {
	protocol.UnimplementedServer
	options Options
	stream  jsonrpc2.Stream
	conn    jsonrpc2.Conn
	client  protocol.Client

	// root ends when the editor is gone, and working already at shutdown.
	root, working context.Context
	exit          context.CancelCauseFunc
	stopWorking   context.CancelFunc
	// requests counts those that have no answer yet, and jobs the work in the background. Neither grows after shutdown.
	requests, jobs sync.WaitGroup

	// These are set once, by initialize.
	runner *runner.Runner
	editor editor

	// looking is held while verdicts are compared with the project.
	looking sync.Mutex

	// mu guards what follows, and every document's state. It is never held while sending.
	mu        sync.Mutex
	phase     phase
	folders   []string
	documents map[string]*document
	// projects holds, by root, those that are followed as a whole.
	projects map[string]*project
	// strays are the paths that the editor has open and that could not be placed when it opened them.
	strays []string
	// outdated documents wait for their diagnostics; wake tells the publisher.
	outdated map[*document]bool
	wake     chan struct{}
	tokens   int
	// diskEvent is when the editor last said that a file was written.
	diskEvent time.Time
	// keystroke is when the user last changed a buffer.
	keystroke time.Time
	// moves maps the old path of each file that was renamed during its run to the new one.
	moves map[string]string
	// renamed is closed once the last rename that the editor reported has been followed.
	renamed chan struct{}

	// publishing keeps an older set of diagnostics from overtaking a newer one.
	publishing sync.Mutex
}

// background runs a job that Serve waits for. It reports false, and runs nothing, once the server is shutting down.
func (s *server) background(job func()) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase == shutDown {
		return false
	}
	s.jobs.Go(func() { surviving(job) })
	return true
}

// surviving keeps a panic in the job from ending the server.
func surviving(job func()) {
	defer func() {
		if cause := recover(); cause != nil {
			logPanic(cause)
		}
	}()
	job()
}

func logPanic(cause any) { slog.Error("panic", "cause", cause, "stack", string(debug.Stack())) }
