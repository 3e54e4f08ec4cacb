package lsp

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"goal-lsp/internal/lazyregexp"
)

const (
	// methodRefused stands in for a frame that could not be read.
	methodRefused = "goal/refused"
	// edgeBytes of an oversized frame are searched, at each end, for what it was about.
	edgeBytes = 4096

	stringFields = `(?:\s*,?\s*"\w+"\s*:\s*"[^"]*")*`
	idField      = `\s*"id"\s*:\s*(0|[1-9]\d{0,17}|"[\w-]*")\s*`
)

var (
	tooLarge = fmt.Sprintf("a message over the limit of %d MiB was refused", maxFrameBytes>>20)

	// outerID finds an id that has only plain fields between it and one of the outermost braces.
	outerID     = lazyregexp.New(`^\s*\{` + stringFields + `\s*,?` + idField + `,|,` + idField + stringFields + `\s*\}\s*$`)
	methodField = lazyregexp.New(`"method"\s*:\s*"([^"]*)"`)
	syncMethod  = lazyregexp.New(`did(Open|Change)$`)
	uriField    = lazyregexp.New(`"uri"\s*:\s*("[^"]*")`)
)

// A refusedFrame takes the place of a frame, so that the server hears of it in order.
type refusedFrame struct {
	Reason string
	// Warn is for an oversized frame, which the user is told of before it has been skipped.
	Warn      bool
	Malformed bool
	// URI is the document whose text the frame carried.
	URI string
}

// refusalOfFrame salvages which request an unreadable frame was, or which document it changed.
func refusalOfFrame(body []byte, about refusedFrame) []byte {
	method := methodField.FindSubmatch(body)
	if method == nil {
		return about.message(nil)
	}
	if match := uriField.FindSubmatch(body); match != nil && syncMethod.Match(method[1]) {
		_ = json.Unmarshal(match[1], &about.URI) // Without it, no document is marked.
	}
	if match := outerID.FindSubmatch(body); match != nil {
		return about.message(slices.Concat(match[1:]...))
	}
	return about.message(nil)
}

func (about refusedFrame) message(id json.RawMessage) []byte {
	params, _ := json.Marshal(about)
	body, _ := json.Marshal(envelope{Version: "2.0", ID: id, Method: methodRefused, Params: params})
	return body
}

func (s *server) refused(params []byte, isCall bool) error {
	var about refusedFrame
	if err := json.Unmarshal(params, &about); err != nil {
		return jsonrpc2.ErrMethodNotFound
	}
	if about.Warn {
		s.say(protocol.MessageTypeWarning, about.Reason)
	}
	s.loseSync(about.URI, errors.New(about.Reason))
	if !about.Malformed {
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, about.Reason)
	}
	refusal := jsonrpc2.NewError(jsonrpc2.ParseError, about.Reason)
	if isCall {
		return refusal
	}
	// It may have been a request, and JSON-RPC answers such a one with a null id.
	_, err := s.stream.Write(s.root, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, refusal))
	return err
}
