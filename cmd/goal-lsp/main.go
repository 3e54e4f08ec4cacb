// Command goal-lsp works on a file until it meets its objective, from the command line or as a language server.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"goal-lsp/internal/report"
	"goal-lsp/internal/runner"
)

// The exit codes, beside 0 for success.
const (
	exitNotMet    = 1
	exitRefused   = 2
	exitFailed    = 3
	exitCancelled = 130
)

// An exit ends the program with a code of its own. Its cause, if it has one, is printed.
type exit struct {
	code  int
	cause error
}

func (e exit) Error() string { return fmt.Sprintf("exit status %d", e.code) }

func main() {
	// A write to a closed pipe then returns an error, and a run can end in good order. Ignoring the signal
	// would do that too, but checks would inherit it.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	c := &cli{stdout: report.NewScreen(os.Stdout), stderr: report.NewScreen(os.Stderr)}
	err := c.rootCommand().Execute()
	end := classify(cmp.Or(lostOutput(c.stdout.Err()), err))
	if end.cause != nil {
		c.stderr.Error(end.cause)
	}
	os.Exit(end.code)
}

// lostOutput passes over a closed pipe, whose reader has all that it wanted.
func lostOutput(err error) error {
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return exit{exitFailed, fmt.Errorf("%w: send the output somewhere else", err)}
}

// classify takes an error for a refusal of the user's input unless it says otherwise.
func classify(err error) exit {
	end, chosen := errors.AsType[exit](err)
	switch {
	case chosen, err == nil:
		return end
	case runner.IsFault(err):
		return exit{exitFailed, err}
	}
	return exit{exitRefused, err}
}
