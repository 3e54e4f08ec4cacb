// Package modeltest is a scripted OpenAI-compatible server on loopback, for tests and benchmarks.
package modeltest

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
)

// Model is the one model that the server lists. It answers to any name.
const Model = "scripted"

// A Request is a chat completion that a client asked for.
type Request struct {
	Model, System, User string
	// Params is the whole decoded body: temperature, response_format and the rest.
	Params map[string]any
	Header http.Header
	// Context ends when the client hangs up or the server closes.
	Context context.Context
}

// A Response is what the script answers.
type Response struct {
	Text string
	// Finish is the finish reason; "stop" by default.
	Finish string
	// Status is 200 by default. From 400 up, Text is sent as the error's message.
	Status int
	Header http.Header
	// Body is sent as it is, instead of Text.
	Body string
	// Cut drops the connection after the text, before the finish reason.
	Cut bool
}

// A Server answers chat completions from a script.
type Server struct {
	// URL is the base URL, which ends in /v1.
	URL string

	server *httptest.Server
	reply  func(Request) Response

	mu       sync.Mutex
	requests []Request
}

// New starts a server. Concurrent requests call reply concurrently.
func New(reply func(Request) Response) *Server {
	s := &Server{reply: reply}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", s.complete)
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, encode(object{"object": "list", "data": []object{{"id": Model, "object": "model"}}}))
	})
	s.server = httptest.NewServer(mux)
	s.URL = s.server.URL + "/v1"
	return s
}

// Close hangs up on every client and waits for the script to return.
func (s *Server) Close() {
	s.server.CloseClientConnections()
	s.server.Close()
}

// Requests lists the chat completions received so far, those in flight included.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Forget drops the requests so far.
func (s *Server) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = nil
}

func (s *Server) complete(w http.ResponseWriter, r *http.Request) {
	request, err := decode(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	s.requests = append(s.requests, request)
	s.mu.Unlock()
	s.reply(request).write(w, request)
}

func decode(r *http.Request) (Request, error) {
	// net/http notices a hang-up only once the body has been read to its end.
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return Request{}, err
	}
	var body struct {
		Model    string
		Messages []struct{ Role, Content string }
	}
	if err := json.Unmarshal(data, &body); err != nil {
		return Request{}, err
	}
	request := Request{Model: body.Model, Header: r.Header, Context: r.Context()}
	for _, message := range body.Messages {
		if message.Role == "system" {
			request.System += message.Content
		} else {
			request.User += message.Content
		}
	}
	err = json.Unmarshal(data, &request.Params)
	return request, err
}
