package llm

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

var errGarbled = errors.New("sent a reply that is not valid JSON")

// An eventReader rewrites a reply as one "data:" line an event. It drops keep-alives, joins events of several lines,
// passes a plain JSON reply as a single event, and turns an error event into a *fault.
type eventReader struct {
	io.Closer
	body    *bufio.Reader
	onEvent func()
	pending bytes.Buffer
}

func newEventReader(body io.ReadCloser, onEvent func()) *eventReader {
	return &eventReader{Closer: body, body: bufio.NewReader(body), onEvent: onEvent}
}

func (r *eventReader) Read(p []byte) (int, error) {
	if r.pending.Len() == 0 {
		event, err := r.next()
		if err != nil {
			return 0, err
		}
		if string(event) == "[DONE]" {
			return 0, io.EOF
		}
		r.onEvent()
		if f := faultIn(event); f != nil {
			return 0, f
		}
		if event = bytes.TrimSpace(event); !bytes.HasPrefix(event, []byte("{")) || !json.Valid(event) {
			return 0, errGarbled
		}
		// The space keeps go-openai from taking an event that starts with "error":null for a failure.
		r.pending.WriteString("data: { ")
		r.pending.Write(bytes.ReplaceAll(event[1:], []byte("\n"), nil))
		r.pending.WriteByte('\n')
	}
	return r.pending.Read(p)
}

func (r *eventReader) next() ([]byte, error) {
	var event []byte
	for {
		line, err := r.body.ReadBytes('\n')
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		if len(event) == 0 && len(line) > 0 && (line[0] == '{' || line[0] == '[') {
			rest, err := io.ReadAll(r.body)
			return append(line, rest...), err
		}
		if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			first := len(event) == 0
			event = append(event, bytes.TrimSpace(data)...)
			// Not every server leaves a blank line between events.
			if first && (json.Valid(event) || string(event) == "[DONE]") {
				return event, nil
			}
		}
		if err != nil && !json.Valid(event) {
			return nil, err
		}
		if len(event) > 0 && (len(line) == 0 || err != nil) {
			return event, nil
		}
	}
}
