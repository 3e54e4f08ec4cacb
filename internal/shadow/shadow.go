// Package shadow runs commands on a candidate text without touching the working tree.
package shadow

import (
	"context"
	"errors"
	"time"
)

// Options are the user's settings for checks.
type Options struct {
	Cache    string   // goal-lsp's cache folder; mirrors live in its shadows folder
	Confine  bool     // use bubblewrap where it works
	Network  bool     // let confined commands reach the network
	Exclude  []string // doublestar globs left out of the mirror; without a slash, at any depth
	Secrets  []string // values withheld from commands and redacted from their output
	MaxBytes int64    // the largest tree that is mirrored; 0 means the default
}

// Command is one shell command to run in the mirror.
type Command struct {
	Script   string   // for sh -c
	Dir      string   // relative to the root
	Env      []string // extra NAME=value pairs
	Timeout  time.Duration
	Target   string // the file under test, relative to the root
	ReadBack bool   // return Target's content afterwards
}

// Outcome is what a command did.
type Outcome struct {
	ExitCode int
	TimedOut bool
	Output   string
	Text     string
	Hint     string
	Escaped  []string
}

// Shadow runs commands in mirrors of one root.
type Shadow struct{}

// New returns the shadow of root.
func New(root string, opts Options) *Shadow { return &Shadow{} }

// Run runs cmd in a mirror of the root with overlay laid over it.
func (s *Shadow) Run(ctx context.Context, overlay map[string]string, cmd Command) (Outcome, error) {
	return Outcome{}, errors.ErrUnsupported
}

// Missing returns the program of a simple command that the shell cannot find.
func (s *Shadow) Missing(ctx context.Context, cmd Command) (program string) { return "" }

// Confinement reports whether commands are confined and, if not, why.
func Confinement(opts Options) (confined bool, why string) { return false, "" }

// Prune removes mirrors that are no longer used.
func Prune(opts Options) error { return nil }
