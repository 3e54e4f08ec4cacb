package agenttest

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
)

// Each answer reports this usage.
const (
	InputTokens  = 100
	OutputTokens = 20
)

// A Step is one answer of the scripted model. One with several fields set writes, then runs, then says, in an answer each.
// When the steps run out, the model says "Done.". A last step that fails or hangs repeats instead, since agents retry.
type Step struct {
	Write  map[string]string // Whole files, by their path from the agent's folder. Codex ends each with a newline.
	Shell  string            // A command for the agent's shell tool.
	Say    string            // A text, which ends the turn.
	Status int               // An HTTP error in the provider's words: 401 is a bad key, and 429 is out of quota.
	Hang   bool              // The server never answers.
}

// A kind is what differs between agents: how each is set up, and the protocol of its model.
type kind interface {
	program() string // Its path under node_modules.
	setup(url string) setup
	headless(prompt string) []string
	// aside answers a call that is no part of the conversation, and reports whether it was one.
	aside(w http.ResponseWriter, path string, body []byte) bool
	// answer streams a step that has one of Write, Shell and Say. No other answer has its id.
	answer(w http.ResponseWriter, id string, step Step)
	failure(status int) object
}

type setup struct {
	env            []string
	file, settings string // A file under the home folder, and its text.
}

type object = map[string]any

// Script replaces the steps that are left.
func (a *Agent) Script(steps ...Step) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.steps = nil
	for _, step := range steps {
		for _, part := range []Step{{Write: step.Write}, {Shell: step.Shell}, {Say: step.Say}, {Status: step.Status, Hang: step.Hang}} {
			if len(part.Write) > 0 || part.Shell != "" || part.Say != "" || part.fails() {
				a.steps = append(a.steps, part)
			}
		}
	}
}

// Requests returns the bodies that the model received, one for each answer. Side calls are left out.
func (a *Agent) Requests() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.requests)
}

// Refused returns the hosts beyond loopback that the agent asked its proxy for. It reached none of them.
func (a *Agent) Refused() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.refused)
}

func (s Step) fails() bool { return s.Status != 0 || s.Hang }

func (s Step) paths() []string { return slices.Sorted(maps.Keys(s.Write)) }

func (a *Agent) listen() {
	a.model = httptest.NewServer(http.HandlerFunc(a.serve))
	a.proxy = httptest.NewServer(http.HandlerFunc(a.refuse))
}

func (a *Agent) refuse(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.refused = append(a.refused, r.Host)
	http.Error(w, "tests have no network", http.StatusForbidden)
}

func (a *Agent) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || a.kind.aside(w, r.URL.Path, body) {
		return
	}
	switch step, id := a.next(body); {
	case step.Hang:
		select {
		case <-r.Context().Done():
		case <-a.closed:
		}
	case step.Status != 0:
		w.Header().Set("X-Should-Retry", "false")
		reply(w, step.Status, a.kind.failure(step.Status))
	default:
		w.Header().Set("Content-Type", "text/event-stream")
		a.kind.answer(w, id, step)
	}
}

func (a *Agent) next(body []byte) (step Step, id string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.requests = append(a.requests, string(body))
	id = fmt.Sprintf("%04d", len(a.requests))
	if len(a.steps) == 0 {
		return Step{Say: "Done."}, id
	}
	step = a.steps[0]
	if len(a.steps) > 1 || !step.fails() {
		a.steps = a.steps[1:]
	}
	return step, id
}

func reply(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, encode(body))
}

// event sends a server-sent event whose data repeats its name as "type", as Anthropic's and OpenAI's do.
func event(w io.Writer, name string, data object) {
	data["type"] = name
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", name, encode(data))
}

func encode(value object) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
