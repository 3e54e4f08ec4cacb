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

// exitGrace is how long runs get to record their end. They need far less, unless the editor has stopped reading.
const exitGrace = 5 * time.Second

// Serve speaks LSP until the editor exits or hangs up, or ctx ends. Every run and check ends with it.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	root, cancel := context.WithCancel(ctx)
	defer cancel()
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(newFrames(in, out, cancel)), jsonrpc2.WithCodec(codec{}))
	s := &server{
		options: options, root: root, exit: cancel, conn: conn, client: protocol.ClientDispatcher(conn),
		documents: map[string]*document{}, outdated: map[*document]bool{}, wake: make(chan struct{}, 1),
	}
	conn.Go(root, s.handler())
	select {
	case <-root.Done():
	case <-conn.Done():
		cancel()
	}

	s.mu.Lock()
	s.phase = shutDown
	s.mu.Unlock()
	ended := make(chan struct{})
	go func() { s.jobs.Wait(); close(ended) }()
	select {
	case <-ended:
	case <-time.After(exitGrace):
		return errors.New("a run did not end in time, and will show as interrupted")
	}
	if s.runner == nil {
		return nil
	}
	return s.runner.Close()
}

type server struct {
	protocol.UnimplementedServer
	options Options
	// root ends with the editor. Work that outlives a request derives from it.
	root   context.Context
	exit   context.CancelFunc
	conn   jsonrpc2.Conn
	client protocol.Client
	jobs   sync.WaitGroup

	// These are set once, by initialize.
	runner *runner.Runner
	editor editor

	// mu guards what follows, and every document's state. It is never held while sending.
	mu        sync.Mutex
	phase     phase
	folders   []string
	documents map[string]*document
	// outdated documents wait for their diagnostics; wake tells the publisher.
	outdated map[*document]bool
	wake     chan struct{}
	tokens   int

	// publishing keeps an older set of diagnostics from overtaking a newer one.
	publishing sync.Mutex
}

type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

// handler keeps notifications inline, and so in order, and gives each request a goroutine. The library's own
// server does neither, and drops the connection on any error from a notification.
func (s *server) handler() jsonrpc2.Handler {
	typed := protocol.ServerHandler(s, nil)
	// The library's decoding of these loses the editor's spelling of a URI, or turns bad input into other input.
	untyped := map[string]func(params []byte) (any, error){
		protocol.MethodInitialize:            s.initialize,
		protocol.MethodTextDocumentDidOpen:   s.didOpen,
		protocol.MethodTextDocumentDidChange: s.didChange,
		methodRefused:                        s.refused,
	}
	cancellable := protocol.CancelHandler(func(ctx context.Context, r *jsonrpc2.Request) (any, error) {
		own, refusal := untyped[r.Method()], s.admit(r.Method())
		switch {
		case !r.IsCall():
		case own != nil:
			defer jsonrpc2.Async(ctx) // What follows initialize must find it done.
		default:
			jsonrpc2.Async(ctx)
		}
		switch {
		case refusal != nil:
			return nil, refusal
		case own != nil:
			return own(r.Params())
		}
		return typed(ctx, r)
	})
	return func(ctx context.Context, r *jsonrpc2.Request) (result any, err error) {
		isCall := r.IsCall()
		defer func() {
			if cause := recover(); cause != nil {
				logPanic(cause)
				result, err = nil, jsonrpc2.Errorf(jsonrpc2.InternalError, "internal error: %v", cause)
			}
			if errors.Is(err, context.Canceled) {
				err = protocol.ErrRequestCancelled
			}
			if err != nil && !isCall {
				slog.Debug("a notification was dropped", "err", err)
				err = nil
			}
		}()
		if !isCall {
			ctx = s.root // A notification's own context is pooled, and must not be kept.
		}
		return cancellable(ctx, r)
	}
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
