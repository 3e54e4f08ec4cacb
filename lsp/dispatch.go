package lsp

import (
	"context"
	"errors"
	"log/slog"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// The protocol's error codes that the library does not apply by itself.
const (
	codeNotInitialized jsonrpc2.Code = -32002
	codeRequestFailed  jsonrpc2.Code = -32803
)

type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

// handler answers every request and survives every notification. The library drops the connection on a panic,
// and on any error from a notification.
func (s *server) handler() jsonrpc2.Handler {
	route := protocol.CancelHandler(s.router())
	return func(ctx context.Context, r *jsonrpc2.Request) (result any, err error) {
		isCall := r.IsCall()
		defer func() {
			if cause := recover(); cause != nil {
				logPanic(cause)
				result, err = nil, jsonrpc2.Errorf(jsonrpc2.InternalError, "internal error: %v", cause)
			}
			if err != nil && !isCall {
				slog.Debug("a notification was dropped", "err", err)
				err = nil
			}
		}()
		if r.Method() == methodRefused {
			return nil, s.refused(r.Params(), isCall)
		}
		if err := s.admit(r.Method(), isCall); err != nil {
			return nil, err
		}
		if !isCall {
			return route(s.root, r) // A notification's own context is pooled, and must not be kept.
		}
		defer context.AfterFunc(ctx, s.requests.Done) // The library ends it once the answer is written.
		result, err = route(ctx, r)
		return result, coded(err)
	}
}

// router keeps notifications inline, and so in order, and gives each request a goroutine.
func (s *server) router() jsonrpc2.Handler {
	typed := protocol.ServerHandler(s, nil)
	// The library's decoding of these loses the editor's spelling of a URI, or turns bad input into other input.
	untyped := map[string]func(params []byte) (any, error){
		protocol.MethodInitialize:            s.initialize,
		protocol.MethodTextDocumentDidOpen:   s.didOpen,
		protocol.MethodTextDocumentDidChange: s.didChange,
	}
	return func(ctx context.Context, r *jsonrpc2.Request) (any, error) {
		own := untyped[r.Method()]
		switch {
		case own != nil:
			if r.IsCall() {
				defer jsonrpc2.Async(ctx) // What follows initialize must find it done.
			}
			return own(r.Params())
		case r.IsCall():
			jsonrpc2.Async(ctx)
		}
		result, err := typed(ctx, r)
		if errors.Is(err, jsonrpc2.ErrParse) && len(r.Params()) == 0 {
			return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "%q is unknown, or needs parameters", r.Method())
		}
		return result, err
	}
}

// coded corrects the codes that the library gives to a cancelled request and to bad parameters.
func coded(err error) error {
	switch {
	case errors.Is(err, context.Canceled):
		return protocol.ErrRequestCancelled
	case errors.Is(err, jsonrpc2.ErrParse):
		return jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	return err
}
