package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"goal-lsp/internal/lazyregexp"
)

const maxFrameBytes = 64 << 20

var (
	contentLength = lazyregexp.New(`(?i)content-length:\s*(\d+)\s*$`)
	requestID     = lazyregexp.New(`^-?\d{1,18}$|^"`)
)

// frames stands between the editor and the JSON-RPC library, which ends the connection at the first frame that it dislikes.
// It hands on only frames that the library will take: mended where that is safe, and otherwise replaced by a refusal.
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
	if f.ready.Len() == 0 {
		body, err := f.next()
		if err != nil {
			f.hangUp()
			return 0, io.EOF
		}
		f.ready = bytes.Buffer{} // The last frame's room may be large.
		fmt.Fprintf(&f.ready, "Content-Length: %d\r\n\r\n%s", len(body), body)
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
		return refusedFrame{Reason: tooLarge, Warn: true}.message(nil), nil
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(f.in, body); err != nil {
		return nil, err
	}
	mended, err := mend(body)
	if err != nil {
		return refusalOfFrame(body, refusedFrame{Reason: "a message could not be read: " + err.Error(), Malformed: true}), nil
	}
	return mended, nil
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

// skip passes over an oversized body, and keeps only its two ends.
func (f *frames) skip() ([]byte, error) {
	middle := f.oversized - 2*edgeBytes
	f.oversized = 0
	var edges bytes.Buffer
	for i, part := range []io.Writer{&edges, io.Discard, &edges} {
		if _, err := io.CopyN(part, f.in, []int64{edgeBytes, middle, edgeBytes}[i]); err != nil {
			return nil, err
		}
	}
	return refusalOfFrame(edges.Bytes(), refusedFrame{Reason: tooLarge}), nil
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
		return nil, errors.New("it needs a method, or an id that is a string or a whole number")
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
