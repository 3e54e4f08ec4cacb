package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"goal-lsp/internal/workspace"
)

// maxEventBytes leaves room for a long prompt, which an event quotes.
const maxEventBytes = 32 << 20

// An Event is one call from an agent. Its zero value is one that the hook has no use for.
type Event struct {
	Name, Session string
	// Folders are where the agent works.
	Folders []string
	// From tells apart two settings files that both call the hook.
	From string
	// Received is when the call came.
	Received time.Time
}

// ReadEvent reads one JSON object, and does not wait for the input to end.
func ReadEvent(input io.Reader) (Event, error) {
	var fields map[string]any
	decoded := transform.NewReader(io.LimitReader(input, maxEventBytes), unicode.BOMOverride(transform.Nop))
	if err := json.NewDecoder(decoded).Decode(&fields); err != nil {
		return Event{}, fmt.Errorf("stdin holds no JSON object of at most %d MiB (%w); an agent sends one, once `goal-lsp hook install` has set it up", maxEventBytes>>20, err)
	}
	field := func(name string) string {
		value, _ := fields[name].(string)
		return value
	}
	e := Event{Received: time.Now(), Name: field("hook_event_name"), Session: cmp.Or(field("conversation_id"), field("session_id"), field("sessionId"))}
	for _, a := range Agents {
		for m, mark := range slices.Backward(a.marks[:]) {
			if _, has := fields[mark]; has && mark != "" && e.Name == "" {
				e.Name = a.events[m]
			}
		}
	}
	roots, _ := fields["workspace_roots"].([]any)
	for _, root := range roots {
		e.Folders = append(e.Folders, fmt.Sprint(root))
	}
	if len(e.Folders) == 0 {
		e.Folders = []string{cmp.Or(field("cwd"), ".")}
	}
	switch status := field("status"); {
	case e.Name == "":
		return Event{}, errors.New("the event on stdin has no hook_event_name")
	case status == "aborted", status == "error": // Cursor reports a turn that was cut short as a stop.
		return Event{}, nil
	}
	return e, nil
}

// sender finds an agent that has an event of this name. Those that share a name share its meaning and its reply.
func (e Event) sender() (a Agent, m moment, known bool) {
	for _, a := range Agents {
		if i := slices.Index(a.events[:], e.Name); i >= 0 && e.Name != "" {
			return a, moment(i), true
		}
	}
	return Agent{}, 0, false
}

// Matters reports whether the hook has anything to do.
func (e Event) Matters() bool {
	_, _, known := e.sender()
	return known
}

// Timeout is how long the agent will wait for the reply, by the settings that made it call.
func (e Event) Timeout() time.Duration {
	sender, m, _ := e.sender()
	var limits []time.Duration
	// Claude Code names the folder whose settings it read, which need not be the root or the working folder.
	for _, root := range slices.Compact([]string{workspace.Root(e.Folders[0], ""), cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), e.Folders[0])}) {
		for _, s := range settingsFor(root) {
			if s.agent.events[m] == e.Name && s.from == e.From {
				limits = append(limits, s.timeouts(m)...)
			}
		}
	}
	if len(limits) == 0 {
		return sender.patience
	}
	return slices.Min(limits)
}

// A Reply is the hook's answer. Its zero value lets the agent go on, and says nothing.
type Reply struct {
	// Block, if set, sends the agent back to work with this reason.
	Block string
	// Message is for the user.
	Message string
}

// Fault is the reply when the hook itself could not work. It never holds the agent back.
func Fault(err error) Reply {
	return Reply{Message: "goal-lsp could not check this: " + line(err.Error())}
}

// Encode puts a reply in the form that the event's sender reads.
func (e Event) Encode(r Reply) string {
	a, m, _ := e.sender()
	switch {
	case r.Block != "":
		return fmt.Sprintf(a.block, quoted(r.Block))
	case r.Message != "":
		return fmt.Sprintf(`{"systemMessage": %s}`, quoted(r.Message))
	case m == prompt && a.proceed != "":
		return a.proceed
	}
	return "{}"
}

func quoted(s string) []byte {
	literal, _ := json.Marshal(s) // A string always marshals.
	return literal
}
