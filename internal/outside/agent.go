package outside

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"goal-lsp/agent"
	"goal-lsp/internal/shadow"
	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
)

const (
	defaultSilence = 10 * time.Minute
	// refusedLogins is how often an agent may retry with a login that is refused. Once is usual, to renew a token.
	refusedLogins = 3
	activityRunes = 60
)

var errSilent = errors.New("the agent made no progress")

// An Agent is a coding agent that can be started. It is safe for concurrent use.
type Agent struct {
	Preset
	Options
	// command is the user's own, if the agent has no preset. Program is the words that name what starts.
	command string
	program []string
}

// Options are the user's settings for an agent.
type Options struct {
	// Silence is how long it may show no progress; 0 means ten minutes.
	Silence time.Duration
	// Folders stay writable beside its login, and Hidden files cannot be read.
	Folders, Hidden []string
}

// New returns the agent of a preset's name or, if that is none, of a shell command. It does no I/O.
func New(name, command string, opts Options) *Agent {
	if preset, ok := named(name); ok {
		return &Agent{Preset: preset, Options: opts, program: []string{name}}
	}
	a := &Agent{Options: opts, command: command, program: programOf(command)}
	a.Preset = Preset{Title: "the agent", rules: plainRules, logIn: "log in to it, and try again"}
	if len(a.program) > 0 {
		file := filepath.Base(a.program[len(a.program)-1])
		a.login = usualLogin(strings.TrimSuffix(file, filepath.Ext(file)))
	}
	return a
}

// Identity tells this agent from any other.
func (a *Agent) Identity() string { return "agent:" + a.Name + ":" + a.command }

// Find returns a [*Failure] if the agent is known to be missing. It starts nothing.
func (a *Agent) Find() error {
	if _, err := exec.LookPath(a.Name); a.command == "" && err != nil {
		return a.missing("")
	}
	return nil
}

// A Call is one request, in a fresh context.
type Call struct {
	Prompt agent.Prompt
	Root   string
	Shadow *shadow.Shadow
	// Copy is what the agent may edit. If that is nil it sees no file, and can write nothing.
	Copy *shadow.Copy
}

// An Answer is what became of a call. Its tokens are those that the agent reports, less what it read from a cache.
type Answer struct {
	agent.Reply
	// Escaped lists the real files that changed while an unconfined agent ran.
	Escaped []string
}

// Run makes a call, and returns what it cost even on error. A fault of the agent's is a [*Failure].
func (a *Agent) Run(ctx context.Context, call Call) (Answer, error) {
	if err := a.Find(); err != nil {
		return Answer{}, err
	}
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	silence := cmp.Or(a.Silence, defaultSilence)
	// The wait for a mirror, and the copying, are not the agent's silence.
	quiet := time.AfterFunc(silence, func() { stop(errSilent) })
	quiet.Stop()
	defer quiet.Stop()

	refused := 0
	t := &transcript{rules: a.rules, isPlain: a.command != "", doing: call.announce, progressed: func() { refused = 0; quiet.Reset(silence) }}
	t.retrying = func(fault string) {
		if known := a.refusal(fault); known != nil && known.kind == problemLoggedOut {
			if refused++; refused == refusedLogins {
				stop(known)
			}
		}
	}
	guest := a.guest(call, t)
	guest.Starting, guest.Exited = func() { quiet.Reset(silence) }, func() { quiet.Stop() }
	call.announce("waiting for " + a.Title)
	outcome, err := call.Shadow.Host(running, guest)

	answer := Answer{agent.Reply{Text: strings.TrimSpace(t.said), PromptTokens: t.input, CompletionTokens: t.output}, outcome.Escaped}
	switch cause := context.Cause(running); {
	case err == nil:
		if failure := a.ended(t, outcome.ExitCode); failure != nil {
			return answer, failure
		}
		return answer, nil
	case errors.Is(cause, errSilent):
		return answer, a.hung(t, silence)
	default:
		return answer, cmp.Or(cause, err)
	}
}

func (a *Agent) guest(call Call, t *transcript) shadow.Guest {
	g := shadow.Guest{
		Env:    slices.Concat([]string{Marker + "=1", "GOAL_ROLE=" + string(call.Prompt.Role)}, a.env),
		Prompt: strings.TrimSpace(call.Prompt.System+"\n\n"+call.Prompt.User) + "\n",
		Stdout: stream{t, false}, Stderr: stream{t, true},
		Own: a.own(call.Root), Writable: a.writable(), Hidden: a.Hidden,
	}
	mode := a.editing
	if call.Copy == nil {
		mode, g.Env = a.asking, append(g.Env, a.askingEnv...)
	} else {
		g.Copy = withoutSettings(*call.Copy)
	}
	if g.Script = a.script(mode); g.Copy != nil && a.unnested != "" {
		g.Unnested = a.script(a.unnested)
	}
	return g
}

func (a *Agent) script(mode string) string {
	return cmp.Or(a.command, strings.Join([]string{"exec", a.Name, a.arguments, mode}, " "))
}

// withoutSettings takes the agents' settings out of a copy, even those that an objective names as its context.
func withoutSettings(c shadow.Copy) *shadow.Copy {
	holds, base := c.Holds, maps.Clone(c.Base)
	maps.DeleteFunc(base, func(file string, _ tree.File) bool { return isSetting(file) })
	c.Holds, c.Base = func(rel string) bool { return holds(rel) && !isSetting(rel) }, base
	return &c
}

// announce tells of an activity in one short line, with paths from the root.
func (c Call) announce(activity string) {
	if c.Prompt.Doing != nil {
		c.Prompt.Doing(text.OneLine(strings.ReplaceAll(activity, c.Root+"/", ""), activityRunes))
	}
}
