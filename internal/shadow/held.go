package shadow

import (
	"context"
	"errors"
	"io/fs"

	"goal-lsp/internal/tree"
)

// A Held is one state of the project, kept in a mirror so that every command sees it whatever the user does meanwhile.
// It belongs to one goroutine at a time.
type Held struct{}

// Hold does no I/O. The first command takes a mirror and fixes the state: the project as it is then, with base laid over it.
func (s *Shadow) Hold(base tree.Change) *Held { return &Held{} }

// Run runs cmd on the held state with change laid over it. What earlier commands did there is undone first.
// An error means that the command could not run, or that ctx ended.
func (h *Held) Run(ctx context.Context, change tree.Change, cmd Command) (Outcome, error) {
	return Outcome{}, errors.ErrUnsupported
}

// FS is the mirror as the running or the last command has it. It follows no link out of the mirror.
// It may be called from a command's Output.
func (h *Held) FS() fs.FS { return nil }

// Side is the folder that [SideVariable] named for the last command.
func (h *Held) Side() fs.FS { return nil }

// Close gives the mirror back.
func (h *Held) Close() {}

// SideVariable names, in every command's environment, an empty folder outside the project that the command may write to.
const SideVariable = "GOAL_LSP_SIDE"

// PytestReport is the file of the side folder in which pytest leaves its JUnit XML, when a command has AskPytest.
const PytestReport = "pytest.xml"
