package outside

import (
	"cmp"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/text"
)

const (
	// maxSaid bounds an agent's message. Its end is kept.
	maxSaid = 256 << 10
	// lastLines is how much of stderr explains a failure.
	lastLines = 5
)

// A rule says what one kind of line in an agent's output means. It is for the JSON events that have all the fields of
// when, and then its strings are gjson paths. Or it is for the text that matches line, and they are numbers of groups.
// An event follows every rule that fits it, and a text only the first.
type rule struct {
	when fields
	line *lazyregexp.Regexp

	// says is a whole message, and adds is a piece of one. With restarts, what came before was no part of it.
	says, adds string
	restarts   bool
	// tool is what the agent uses, on the first of on that has a value.
	tool string
	on   []string
	// fails is a fault that ends the call, unless a line that recovers follows. After one that it retries, it goes on.
	fails, retries string
	recovers       bool
	// idles marks a line that shows no progress.
	idles bool
	// The tokens of input and of output add up. Cached is the part of the input that came from a cache.
	input, output []string
	cached        string
}

type fields map[string]string

var anyLine = lazyregexp.New(`(?s).*`)

// plainRules are for an agent of which nothing is known: all that it prints is its message.
var plainRules = []rule{{line: anyLine, adds: "0"}}

// A transcript is what an agent's output has told so far. Its streams may be written concurrently.
type transcript struct {
	rules []rule
	// isPlain means that the agent has no preset, so that any line is a sign of progress.
	isPlain bool
	// These are called with a sign of progress, with what the agent now does, and with a fault that it retries.
	progressed func()
	doing      func(activity string)
	retrying   func(fault string)

	mu            sync.Mutex
	said          string
	failed, retry string
	complaints    []string
	input, output int
}

// A stream is the agent's stdout or stderr. It takes whole lines.
type stream struct {
	*transcript
	isStderr bool
}

func (s stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for line := range strings.Lines(string(p)) {
		s.read(line)
	}
	return len(p), nil
}

func (s stream) read(line string) {
	if s.isStderr && strings.TrimSpace(line) != "" {
		s.complaints = append(s.complaints[max(0, len(s.complaints)+1-lastLines):], text.OneLine(line, 300))
	}
	isEvent := !s.isStderr && strings.HasPrefix(line, "{") && gjson.Valid(line)
	isProgress := s.isPlain || !s.isStderr
	for _, r := range s.rules {
		value := r.match(line, isEvent)
		if value == nil || s.isStderr && r.retries == "" {
			continue
		}
		isProgress = isProgress && r.retries == "" && !r.idles
		if s.follow(r, value); r.line != nil {
			break
		}
	}
	if s.isPlain && strings.TrimSpace(line) != "" {
		s.doing(line)
	}
	if isProgress {
		s.retry = ""
		s.progressed()
	}
}

// match returns a function that gives the line's value at a path, or nil if the rule is not for the line.
func (r rule) match(line string, isEvent bool) func(path string) string {
	if r.line != nil {
		groups := r.line.FindStringSubmatch(line)
		if groups == nil {
			return nil
		}
		return func(group string) string {
			if n, err := strconv.Atoi(group); err == nil {
				return groups[n]
			}
			return ""
		}
	}
	for path, want := range r.when {
		if !isEvent || gjson.Get(line, path).String() != want {
			return nil
		}
	}
	return func(path string) string {
		if path == "" {
			return ""
		}
		return flatten(gjson.Get(line, path))
	}
}

// flatten joins the values of a list with spaces.
func flatten(value gjson.Result) string {
	if !value.IsArray() {
		return value.String()
	}
	var parts []string
	for _, part := range value.Array() {
		parts = append(parts, flatten(part))
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

func (t *transcript) follow(r rule, value func(path string) string) {
	if tool := value(r.tool); tool != "" {
		var subject string
		for _, path := range r.on {
			subject = cmp.Or(subject, value(path))
		}
		t.doing(activity(tool, subject))
		// What an agent says before it uses a tool is not its last word. A line of text tells of the tool afterwards.
		r.restarts = r.line == nil
	}
	if r.restarts {
		t.said = ""
	}
	t.said = cmp.Or(value(r.says), t.said) + value(r.adds)
	t.said = t.said[max(0, len(t.said)-maxSaid):]
	if r.recovers {
		t.failed = ""
	}
	if r.fails != "" {
		t.failed = cmp.Or(value(r.fails), "it gave no reason")
	}
	if fault := value(r.retries); fault != "" {
		t.retry = fault
		t.doing("retrying: " + fault)
		t.retrying(fault)
	}
	for _, path := range r.input {
		t.input += tokens(value(path))
	}
	t.input = max(0, t.input-tokens(value(r.cached)))
	for _, path := range r.output {
		t.output += tokens(value(path))
	}
}

// tokens reads a count such as "1200" or "1.2k". Anything else is none.
func tokens(count string) int {
	digits, isThousands := strings.CutSuffix(count, "k")
	n, _ := strconv.ParseFloat(digits, 64)
	if isThousands {
		n *= 1000
	}
	return int(max(0, n))
}

// verbs word the agents' tools, by their names in lower case.
var verbs = map[string]string{
	"read": "reading", "read_file": "reading", "read_many_files": "reading",
	"edit": "editing", "write": "editing", "write_file": "editing", "replace": "editing", "file_change": "editing", "apply_patch": "editing",
	"bash": "running", "command_execution": "running", "run_shell_command": "running",
	"grep": "searching", "glob": "searching", "grep_search": "searching", "list_directory": "searching",
}

func activity(tool, subject string) string {
	return cmp.Or(verbs[strings.ToLower(tool)], "using "+tool) + " " + subject
}
