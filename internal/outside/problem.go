package outside

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/text"
)

// The kinds of failure that an editor can offer help with. They are the values of a report's `problem`.
const (
	problemMissing    = "no_agent"
	problemLoggedOut  = "logged_out"
	problemOutOfQuota = "out_of_quota"
	problemHung       = "timeout"
)

// A shell exits with these when it cannot start a program.
const (
	cannotExecute = 126
	notFound      = 127
)

var (
	loggedOut = lazyregexp.New(`(?i)\b401\b|unauthori[sz]ed|unauthenticated|authentication|auth method|not (?:logged|signed) in|logged out|` +
		`(?:/|\b)log ?in\b|sign in\b|api[ _-]?key|token (?:has )?(?:expired|been revoked)`)
	outOfQuota = lazyregexp.New(`(?i)\b429\b|quota|rate[ _-]?limit|usage limit|hit your (?:\w+ )?limit|limit reached|credit balance|` +
		`out of credits|insufficient (?:credits|balance|funds)|resource_exhausted`)
	readOnly = lazyregexp.New(`(?i)read-only file system|\bEROFS\b`)
)

// A Failure is a call that the agent did not complete. It reads "fault (the agent's words); next step".
type Failure struct {
	// kind is "" for a fault that goal-lsp does not know.
	kind, fault, words, next string
}

func (f *Failure) Error() string {
	if f.words == "" {
		return f.fault + "; " + f.next
	}
	return fmt.Sprintf("%s (%s); %s", f.fault, text.OneLine(f.words, 500), f.next)
}

// Problem names the kind of failure, for a report.
func (f *Failure) Problem() string { return f.kind }

func (a *Agent) missing(words string) *Failure {
	if a.command != "" {
		return &Failure{problemMissing, "the agent's command did not start", words, "install its program, or correct agent_command"}
	}
	return &Failure{problemMissing, a.Title + " is not installed", cmp.Or(words, "there is no "+a.Name+" on PATH"), "install it with `" + a.install + "`"}
}

// refusal recognises an agent's words for a login or a quota, or returns nil.
func (a *Agent) refusal(words string) *Failure {
	switch {
	case outOfQuota.MatchString(words):
		return &Failure{problemOutOfQuota, a.Title + " is out of quota", words, "wait until the limit resets, raise it, or choose another agent or a model"}
	case loggedOut.MatchString(words):
		return &Failure{problemLoggedOut, a.Title + " is not logged in", words, a.logIn}
	}
	return nil
}

// hung explains a call that made no progress for that long.
func (a *Agent) hung(t *transcript, silence time.Duration) *Failure {
	if known := a.refusal(t.retry); known != nil {
		return known
	}
	if t.retry != "" {
		return &Failure{problemHung, fmt.Sprintf("%s did nothing but retry for %s", a.Title, silence), t.retry, "check its connection to its model, and try again"}
	}
	return &Failure{problemHung, fmt.Sprintf("%s was silent for %s", a.Title, silence), t.lastWords(), "check that it works by itself, or raise request_timeout"}
}

// ended explains a call from which the agent exited. It returns nil if that went well.
func (a *Agent) ended(t *transcript, exitCode int) *Failure {
	words := t.lastWords()
	switch known := a.refusal(words); {
	case exitCode == 0 && t.failed == "":
		return nil
	case exitCode == notFound, exitCode == cannotExecute:
		return a.missing(words)
	case known != nil:
		return known
	}
	failure := &Failure{"", a.Title + " failed", words, "check that it works by itself"}
	if exitCode != 0 {
		failure.fault += fmt.Sprintf(" with exit status %d", exitCode)
	}
	if readOnly.MatchString(words) {
		failure.next = "if it must write outside the project, name that folder in the setting agent_folders"
	}
	return failure
}

// lastWords is the agent's own account of a failure.
func (t *transcript) lastWords() string {
	said := text.Lines(strings.TrimSpace(t.said))
	return cmp.Or(t.failed, strings.Join(t.complaints, " "), strings.Join(said[max(0, len(said)-lastLines):], ""))
}
