package editortest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
)

// A Message is a request, a notification or an answer.
type Message struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *Error
}

// An Error is a server's refusal of a request.
type Error struct {
	Code    int
	Message string
	Data    json.RawMessage
}

func (e *Error) Error() string { return fmt.Sprintf("%s (%d)", e.Message, e.Code) }

// Frame puts a header on a body.
func Frame(body string) []byte {
	return fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

// Send queues any bytes for the server.
func (e *Editor) Send(data []byte) { e.update(func() { e.outbox = append(e.outbox, data) }) }

// Notify queues a notification.
func (e *Editor) Notify(method string, params any) {
	e.update(func() { e.queue(Fields{"method": method, "params": params}) })
}

// Call sends a request and decodes its answer, unless result is nil. A refusal is an [*Error].
func (e *Editor) Call(method string, params, result any) error {
	var id int
	e.update(func() {
		e.calls++
		id = e.calls
		e.queue(Fields{"id": id, "method": method, "params": params})
	})
	return e.Answer(strconv.Itoa(id), result)
}

// Answer waits for the answer whose id has this JSON text, and treats it as [Editor.Call] does.
func (e *Editor) Answer(id string, result any) error {
	var answer Message
	err := e.await("the answer to request "+id, func() (came bool) {
		answer, came = e.answers[id]
		delete(e.answers, id)
		return came
	})
	switch {
	case err != nil:
		return err
	case answer.Error != nil:
		return answer.Error
	case result == nil:
		return nil
	}
	return json.Unmarshal(answer.Result, result)
}

// queue is called under the mutex, which keeps changes in the order they were made.
func (e *Editor) queue(message Fields) {
	if message["jsonrpc"] = "2.0"; message["params"] == nil {
		delete(message, "params")
	}
	body, err := json.Marshal(message)
	if err != nil {
		panic(err) // The script is wrong.
	}
	e.outbox = append(e.outbox, Frame(string(body)))
}

// write has a goroutine of its own, so that the editor goes on reading while the server is not.
func (e *Editor) write(toServer io.WriteCloser) {
	defer toServer.Close()
	for {
		e.mu.Lock()
		frames, news, last := e.outbox, e.news, e.hungUp || e.lost != nil
		e.outbox = nil
		e.mu.Unlock()
		for _, frame := range frames {
			if _, err := toServer.Write(frame); err != nil {
				return
			}
		}
		if last {
			return
		}
		<-news
	}
}

func (e *Editor) read(fromServer io.Reader) {
	in := textproto.NewReader(bufio.NewReader(fromServer))
	for {
		message, err := readMessage(in)
		if err != nil {
			e.update(func() { e.lost = err })
			_, _ = io.Copy(io.Discard, fromServer) // A server that broke the framing must still be able to end.
			return
		}
		e.receive(message)
	}
}

func readMessage(in *textproto.Reader) (message Message, err error) {
	header, err := in.ReadMIMEHeader()
	if err != nil {
		return message, err
	}
	length, err := strconv.ParseUint(header.Get("Content-Length"), 10, 31)
	if err != nil {
		return message, err
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(in.R, body); err != nil {
		return message, err
	}
	err = json.Unmarshal(body, &message)
	return message, err
}

func (e *Editor) receive(m Message) {
	willing := m.Method != "workspace/applyEdit" || e.willEdit()
	e.update(func() {
		if m.Method == "" {
			e.answers[string(m.ID)] = m
			return
		}
		e.messages = append(e.messages, m)
		answer := func(result any) { e.queue(Fields{"id": m.ID, "result": result}) }
		switch {
		case m.Method == "textDocument/publishDiagnostics":
			var params struct {
				URI         string
				Diagnostics []Diagnostic
			}
			if err := json.Unmarshal(m.Params, &params); err != nil {
				e.lost = err
			}
			e.diagnostics[params.URI] = params.Diagnostics
		case !willing, m.Method == "workspace/applyEdit" && e.options.IgnoresEdits:
			answer(Fields{"applied": willing})
		case m.Method == "workspace/applyEdit":
			e.applyEdit(m.Params, func(applied bool) { answer(Fields{"applied": applied}) })
		case m.Method == "window/showDocument":
			answer(Fields{"success": true})
		case m.Method == "window/showMessageRequest" && e.options.CannotAsk:
			e.queue(Fields{"id": m.ID, "error": Fields{"code": -32601, "message": "Method not found"}})
		case m.Method == "window/showMessageRequest" && e.choice != "":
			answer(Fields{"title": e.choice})
		case m.ID != nil:
			answer(nil)
		}
	})
}
