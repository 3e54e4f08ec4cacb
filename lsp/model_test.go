package lsp_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"goal-lsp/internal/modeltest"
)

// patience bounds every wait. It is reached only when something is broken.
const patience = 30 * time.Second

// A model's generator answers from a queue, of which the last reply repeats.
// Its judge finds every criterion met unless add subtracts, and prefers the shorter of two versions.
type model struct {
	*modeltest.Server
	t testing.TB

	mu    sync.Mutex
	queue []*reply
}

// A reply is a generator's file or, if it has a fence or is blocked, all that the generator says. A held one is sent only once it is released.
type reply struct {
	t                        testing.TB
	file                     string
	asked, released, dropped chan struct{}
}

func newModel(t testing.TB) *model {
	m := &model{t: t}
	m.Server = modeltest.New(m.answer)
	t.Cleanup(m.Close)
	return m
}

func (m *model) writes(files ...string) {
	for _, file := range files {
		m.holds(file).release()
	}
}

func (m *model) holds(file string) *reply {
	r := &reply{m.t, file, make(chan struct{}, 1), make(chan struct{}), make(chan struct{}, 1)}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.queue = append(m.queue, r)
	return r
}

func (r *reply) release()      { close(r.released) }
func (r *reply) awaitRequest() { r.t.Helper(); receive(r.t, "the request to the model", r.asked) }
func (r *reply) awaitHangUp()  { r.t.Helper(); receive(r.t, "the request to be dropped", r.dropped) }

func receive(t testing.TB, what string, event <-chan struct{}) {
	t.Helper()
	select {
	case <-event:
	case <-time.After(patience):
		t.Fatalf("waited %v for %s", patience, what)
	}
}

func signal(event chan<- struct{}) {
	select {
	case event <- struct{}{}:
	default:
	}
}

// prompts lists what the generator has been asked.
func (m *model) prompts() (all []string) {
	for _, request := range m.Requests() {
		if request.Model == "generator" {
			all = append(all, request.User)
		}
	}
	return all
}

func (m *model) answer(request modeltest.Request) modeltest.Response {
	switch request.Model {
	case "judge":
		verdicts, _ := json.Marshal(judge(request.User))
		return modeltest.Response{Text: string(verdicts)}
	case "reviewer":
		return modeltest.Response{Text: "Look at the operator."}
	}
	turn := len(m.prompts()) - 1
	m.mu.Lock()
	queue := m.queue
	m.mu.Unlock()
	if len(queue) == 0 {
		return modeltest.Response{Text: "BLOCKED: the script has no reply"}
	}
	r := queue[min(turn, len(queue)-1)]
	signal(r.asked)
	select {
	case <-r.released:
	case <-request.Context.Done():
		signal(r.dropped)
	}
	if strings.Contains(r.file, "```") || strings.HasPrefix(r.file, "BLOCKED:") {
		return modeltest.Response{Text: r.file}
	}
	return modeltest.Response{Text: "```\n" + r.file + "```"}
}

var (
	criterionLine = regexp.MustCompile(`(?m)^- (\S+/\S+):`)
	versions      = regexp.MustCompile(`(?s)Version A:(.*)Version B:(.*)Reply with`)
)

func judge(prompt string) fields {
	if both := versions.FindStringSubmatch(prompt); both != nil {
		better := "A"
		if len(both[2]) < len(both[1]) {
			better = "B"
		}
		return fields{"reason": "It is shorter.", "meaning_kept": true, "better": better}
	}
	verdict, reason, quote := "met", "It adds.", "add() {"
	if strings.Contains(prompt, "\n  echo $(($1 - $2))") {
		verdict, reason, quote = "unmet", "It subtracts.", "echo $(($1 - $2))"
	}
	// The criteria that are asked about are the last list in the prompt.
	asked := prompt[:strings.LastIndex(prompt, "\n\nReply with JSON")]
	var verdicts []fields
	for _, line := range criterionLine.FindAllStringSubmatch(asked[strings.LastIndex(asked, "\n\n"):], -1) {
		verdicts = append(verdicts, fields{"id": line[1], "reason": reason, "quote": quote, "verdict": verdict})
	}
	return fields{"verdicts": verdicts}
}
