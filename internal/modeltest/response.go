package modeltest

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
)

const runesPerChunk = 64

type object = map[string]any

func (r Response) write(w http.ResponseWriter, request Request) {
	contentType, body := r.render(request)
	w.Header().Set("Content-Type", contentType)
	for name, values := range r.Header {
		w.Header()[http.CanonicalHeaderKey(name)] = values
	}
	w.WriteHeader(cmp.Or(r.Status, http.StatusOK))
	_, _ = io.WriteString(w, body) // The client is free to hang up.
	if r.Cut {
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}
}

func (r Response) render(request Request) (contentType, body string) {
	const document, stream = "application/json", "text/event-stream"
	switch {
	case json.Valid([]byte(r.Body)):
		return document, r.Body
	case r.Body != "":
		return stream, r.Body
	case r.Status >= http.StatusBadRequest:
		return document, encode(object{"error": object{"message": cmp.Or(r.Text, http.StatusText(r.Status))}})
	case request.Params["stream"] == true:
		return stream, r.events(request)
	}
	choice := object{"index": 0, "message": object{"role": "assistant", "content": r.Text}, "finish_reason": cmp.Or(r.Finish, "stop")}
	return document, encode(object{"object": "chat.completion", "model": request.Model, "choices": []object{choice}, "usage": r.usage(request)})
}

func (r Response) events(request Request) string {
	var events strings.Builder
	send := func(usage object, choices ...object) {
		chunk := object{"object": "chat.completion.chunk", "model": request.Model, "choices": append([]object{}, choices...), "usage": usage}
		events.WriteString("data: " + encode(chunk) + "\n\n")
	}
	for piece := range slices.Chunk([]rune(r.Text), runesPerChunk) {
		send(nil, object{"index": 0, "delta": object{"content": string(piece)}})
	}
	if !r.Cut {
		send(nil, object{"index": 0, "delta": object{}, "finish_reason": cmp.Or(r.Finish, "stop")})
		send(r.usage(request))
		events.WriteString("data: [DONE]\n\n")
	}
	return events.String()
}

// usage counts a token for every four bytes.
func (r Response) usage(request Request) object {
	prompt, completion := (len(request.System)+len(request.User)+3)/4, (len(r.Text)+3)/4
	return object{"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}
}

func encode(value object) string {
	data, _ := json.Marshal(value) // Strings, numbers and maps of them always encode.
	return string(data)
}
