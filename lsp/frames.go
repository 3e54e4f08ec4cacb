package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"regexp"
	"strconv"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

const (
	maxFrameBytes = 64 << 20
	// edgeBytes of an oversized frame are searched, at each end, for its id and its document.
	edgeBytes = 4096
	// methodRefused stands in for a frame that was too large to read.
	methodRefused = "goal/refused"
)

var (
	contentLength = regexp.MustCompile(`(?i)content-length:\s*(\d+)\s*$`)
	requestID     = regexp.MustCompile(`^-?\d{1,18}$|^"`)
	idField       = regexp.MustCompile(`^\{(?:\s*"\w+"\s*:\s*"[^"]*"\s*,)*\s*"id"\s*:\s*(\d{1,18}|"[\w-]*")`)
	uriField      = regexp.MustCompile(`"uri"\s*:\s*("[^"]*")`)
)

// frames stands between the editor and the JSON-RPC library, which ends the connection at the first frame that it dislikes.
// It hands on only frames that the library will take: mended where that is safe, and otherwise dropped.
type frames struct {
	in *bufio.Reader
	io.Writer
	hangUp func()
	ready  bytes.Buffer
	// oversized is the length of a frame whose refusal has gone out, and whose body is still to be skipped.
	oversized int64
}

func newFrames(in io.Reader, out io.Writer, hangUp func()) *frames {
	return &frames{in: bufio.NewReader(in), Writer: out, hangUp: hangUp}
}

func (f *frames) Close() error { return nil }

func (f *frames) Read(p []byte) (int, error) {
	for f.ready.Len() == 0 {
		body, err := f.next()
		if err != nil {
			f.hangUp()
			return 0, io.EOF
		}
		if f.ready = (bytes.Buffer{}); body != nil {
			fmt.Fprintf(&f.ready, "Content-Length: %d\r\n\r\n%s", len(body), body)
		}
	}
	return f.ready.Read(p)
}

func (f *frames) next() ([]byte, error) {
	if f.oversized > 0 {
		return f.skip()
	}
	length, err := f.header()
	if err != nil {
		return nil, err
	}
	if length > maxFrameBytes {
		f.oversized = length
		return refusal(nil, refusedFrame{Bytes: length}), nil
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(f.in, body); err != nil {
		return nil, err
	}
	if body, err = mend(body); err != nil {
		slog.Warn("a message was dropped", "err", err)
	}
	return body, nil
}

// header reads up to the blank line that follows a length, and passes over anything else.
func (f *frames) header() (int64, error) {
	length := int64(-1)
	for {
		line, err := f.in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return 0, err
		}
		if match := contentLength.FindSubmatch(line); match != nil {
			length, _ = strconv.ParseInt(string(match[1]), 10, 64) // Too many digits give the largest length.
		} else if length >= 0 && len(bytes.TrimSpace(line)) == 0 {
			return length, nil
		}
	}
}

// skip passes over an oversized body, and makes up a message that says which request and document it was about.
func (f *frames) skip() ([]byte, error) {
	middle := f.oversized - 2*edgeBytes
	f.oversized = 0
	var edges bytes.Buffer
	for i, part := range []io.Writer{&edges, io.Discard, &edges} {
		if _, err := io.CopyN(part, f.in, []int64{edgeBytes, middle, edgeBytes}[i]); err != nil {
			return nil, err
		}
	}
	var id json.RawMessage
	if match := idField.FindSubmatch(edges.Bytes()); match != nil {
		id = match[1]
	}
	var about refusedFrame
	if match := uriField.FindSubmatch(edges.Bytes()); match != nil {
		_ = json.Unmarshal(match[1], &about.URI) // Without it, no document is marked.
	}
	return refusal(id, about), nil
}

type envelope struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *wireError      `json:"error,omitempty"`
}

type wireError struct {
	Code    int32  `json:"code"`
	Message string `json:"message"`
}

// mend rewrites a message in the one form that the library accepts.
func mend(body []byte) ([]byte, error) {
	var e envelope
	if err := json.Unmarshal(body, &e); err != nil {
		return nil, err
	}
	if string(e.ID) == "null" {
		e.ID = nil
	}
	if e.ID != nil && !requestID.Match(e.ID) || e.ID == nil && e.Method == "" {
		return nil, fmt.Errorf("it has no usable id or method (id %s)", e.ID)
	}
	e.Version = "2.0"
	switch {
	case e.Method != "":
		e.Result, e.Error = nil, nil
		if len(e.Params) > 0 && e.Params[0] != '{' && e.Params[0] != '[' {
			e.Params = nil
		}
	case e.Error != nil:
		e.Params, e.Result = nil, nil
	case e.Result == nil:
		e.Params, e.Result = nil, json.RawMessage("null")
	default:
		e.Params = nil
	}
	return json.Marshal(e)
}

// A refusedFrame comes twice: with its size as soon as that is known, and with its document once it has been skipped.
type refusedFrame struct {
	Bytes int64  `json:"bytes,omitempty"`
	URI   string `json:"uri,omitempty"`
}

func refusal(id json.RawMessage, about refusedFrame) []byte {
	params, _ := json.Marshal(about)
	body, _ := json.Marshal(envelope{Version: "2.0", ID: id, Method: methodRefused, Params: params})
	return body
}

func (s *server) refused(params []byte) (any, error) {
	var about refusedFrame
	if err := json.Unmarshal(params, &about); err != nil {
		return nil, err
	}
	reason := fmt.Sprintf("a message over the limit of %d MiB was refused", maxFrameBytes>>20)
	if about.Bytes > 0 {
		s.say(protocol.MessageTypeWarning, reason)
	}
	s.loseSync(about.URI, errors.New(reason))
	return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, reason)
}
