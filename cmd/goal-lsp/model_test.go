package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"goal-lsp/internal/modeltest"
)

type modelKey struct{}

// A model is a script's server. Each role has a model of its own name, with a queue of replies of which the last repeats.
type model struct {
	server            *modeltest.Server
	arrived, released chan struct{}

	mu       sync.Mutex
	queues   map[string][]reply
	previous map[string]reply
	holdNext bool
}

type reply struct {
	modeltest.Response
	held bool
}

func newModel() *model {
	m := &model{
		arrived: make(chan struct{}), released: make(chan struct{}),
		queues:   map[string][]reply{},
		previous: map[string]reply{"reviewer": {Response: modeltest.Response{Text: "Nothing to add."}}},
	}
	m.server = modeltest.New(m.answer)
	return m
}

func modelOf(ts *testscript.TestScript) *model { return ts.Value(modelKey{}).(*model) }

func (m *model) answer(request modeltest.Request) modeltest.Response {
	_, rest, _ := strings.Cut(request.User, "Goals for ")
	file, _, _ := strings.Cut(rest, ":")
	next, known := m.take(request.Model + " of " + file)
	if !known {
		next, known = m.take(request.Model)
	}
	if !known {
		return modeltest.Response{Status: http.StatusNotFound, Text: fmt.Sprintf("The model `%s` does not exist", request.Model)}
	}
	if next.held {
		select {
		case m.arrived <- struct{}{}:
		case <-request.Context.Done():
		}
		select {
		case <-m.released:
		case <-request.Context.Done():
		}
	}
	return next.Response
}

func (m *model) take(role string) (reply, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if queue := m.queues[role]; len(queue) > 0 {
		m.queues[role], m.previous[role] = queue[1:], reply{Response: queue[0].Response}
		return queue[0], true
	}
	again, known := m.previous[role]
	return again, known
}

func (m *model) queue(role string, response modeltest.Response) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.queues[role], m.holdNext = append(m.queues[role], reply{response, m.holdNext}), false
}

func (m *model) requests(role string) []modeltest.Request {
	var all []modeltest.Request
	for _, request := range m.server.Requests() {
		if request.Model == role {
			all = append(all, request)
		}
	}
	return all
}

// writes LINE... queues a generator's reply that holds a file of these lines.
func writes(ts *testscript.TestScript, _ bool, args []string) {
	modelOf(ts).queue("generator", modeltest.Response{Text: "```\n" + unescape(ts, strings.Join(args, `\n`)) + "\n```"})
}

// for FILE LINE... is writes for the prompts about one file.
func writesFor(ts *testscript.TestScript, _ bool, args []string) {
	modelOf(ts).queue("generator of "+args[0], modeltest.Response{Text: "```\n" + unescape(ts, strings.Join(args[1:], `\n`)) + "\n```"})
}

// rules REASON ID=VERDICT... queues a judge's reply.
func rules(ts *testscript.TestScript, _ bool, args []string) {
	var verdicts []map[string]string
	for _, arg := range args[1:] {
		id, verdict, _ := strings.Cut(arg, "=")
		verdicts = append(verdicts, map[string]string{"id": id, "reason": unescape(ts, args[0]), "quote": "add()", "verdict": verdict})
	}
	encoded, err := json.Marshal(map[string]any{"verdicts": verdicts})
	ts.Check(err)
	modelOf(ts).queue("judge", modeltest.Response{Text: string(encoded)})
}

// replies ROLE TEXT queues any reply.
func replies(ts *testscript.TestScript, _ bool, args []string) {
	modelOf(ts).queue(args[0], modeltest.Response{Text: unescape(ts, args[1])})
}

// refuses ROLE STATUS MESSAGE queues an error.
func refuses(ts *testscript.TestScript, _ bool, args []string) {
	status, err := strconv.Atoi(args[1])
	ts.Check(err)
	modelOf(ts).queue(args[0], modeltest.Response{Status: status, Text: args[2]})
}

// holds makes the reply that is queued next wait for await, and then for release or a hang-up.
func holds(ts *testscript.TestScript, _ bool, _ []string) {
	m := modelOf(ts)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.holdNext = true
}

const patience = time.Minute

// await waits until a held reply is asked for.
func await(ts *testscript.TestScript, _ bool, _ []string) {
	latest(ts)
	select {
	case <-modelOf(ts).arrived:
	case <-time.After(patience):
		ts.Fatalf("the held reply was never asked for")
	}
}

// release sends the held reply.
func release(ts *testscript.TestScript, _ bool, _ []string) {
	select {
	case modelOf(ts).released <- struct{}{}:
	case <-time.After(patience):
		ts.Fatalf("no reply is being held")
	}
}

// calls ROLE=N... requires the number of calls so far. A role that is not named must have had none.
func calls(ts *testscript.TestScript, _ bool, args []string) {
	m, total := modelOf(ts), 0
	for _, arg := range args {
		role, want, _ := strings.Cut(arg, "=")
		n := len(m.requests(role))
		if total += n; strconv.Itoa(n) != want {
			ts.Fatalf("%s was called %d times, want %s", role, n, want)
		}
	}
	if all := len(m.server.Requests()); all != total {
		ts.Fatalf("%d calls in all, want %d", all, total)
	}
}

// prompt ROLE N puts the role's Nth request on stdout: its Authorization header, then its prompt.
func prompt(ts *testscript.TestScript, _ bool, args []string) {
	requests := modelOf(ts).requests(args[0])
	n, err := strconv.Atoi(args[1])
	ts.Check(err)
	if n > len(requests) {
		ts.Fatalf("%s was called %d times", args[0], len(requests))
	}
	request := requests[n-1]
	_, err = fmt.Fprintf(ts.Stdout(), "Authorization: %s\n%s\n%s\n", request.Header.Get("Authorization"), request.System, request.User)
	ts.Check(err)
}
