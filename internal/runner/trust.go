package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"goal-lsp/internal/store"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// A Command is a team objective's command, with the folder that it runs in.
type Command = store.Command

// An UntrustedError lists team commands that the user has not approved.
type UntrustedError struct{ Commands []Command }

func (e *UntrustedError) Error() string {
	var quoted []string
	for _, c := range e.Commands {
		quoted = append(quoted, fmt.Sprintf("%q", c.Text))
	}
	return fmt.Sprintf("this repository's objectives run commands that you have not approved (%s): approve them with `goal-lsp trust`, or pass --trust in CI",
		strings.Join(quoted, ", "))
}

func commandsOf(team []objectives.Objective) []Command {
	commands := []Command{}
	for _, o := range team {
		for _, script := range o.Commands() {
			if c := (Command{Dir: o.Dir(), Text: script}); o.Path != "" && !slices.Contains(commands, c) {
				commands = append(commands, c)
			}
		}
	}
	return commands
}

// Unapproved returns those of the objectives' commands that need the user's approval.
func (r *Runner) Unapproved(root string, objs []objectives.Objective) ([]Command, error) {
	commands := commandsOf(objs)
	if len(commands) == 0 {
		return commands, nil
	}
	approved, err := r.store.Approved(root)
	return slices.DeleteFunc(commands, func(c Command) bool { return slices.Contains(approved, c) }), err
}

// A TeamCommand is a command with the objective file that names it.
type TeamCommand struct {
	Command
	Source   string `json:"source"`
	Approved bool   `json:"approved"`
}

// TeamCommands lists the commands of [Runner.RootObjectives], and of the objectives in scope in dir even if git ignores them.
func (r *Runner) TeamCommands(ctx context.Context, root, dir string) ([]TeamCommand, objectives.Mistakes, error) {
	objs, mistakes, err := r.RootObjectives(ctx, root)
	if err != nil {
		return nil, nil, err
	}
	near, wrong := r.catalog.InScope(workspace.File{Root: root}.FS(), dir)
	mistakes = mistakes.And(wrong)
	objs = append(objs, near...)
	waiting, err := r.Unapproved(root, objs)
	listed := []TeamCommand{}
	for _, o := range objs {
		for _, c := range commandsOf([]objectives.Objective{o}) {
			if entry := (TeamCommand{c, o.Path, !slices.Contains(waiting, c)}); !slices.Contains(listed, entry) {
				listed = append(listed, entry)
			}
		}
	}
	return listed, mistakes, err
}

func (r *Runner) requireTrust(root string, objs []objectives.Objective) error {
	commands, err := r.Unapproved(root, objs)
	if err == nil && len(commands) > 0 {
		err = &UntrustedError{commands}
	}
	return err
}

// Approve lets these commands run under the root. Pass exactly what the user was shown.
func (r *Runner) Approve(root string, commands []Command) error {
	return r.store.Approve(root, commands)
}

// ApprovalsStamp changes whenever the approvals under the root do.
func (r *Runner) ApprovalsStamp(root string) string { return fmt.Sprint(r.store.Approved(root)) }

// Revoke withdraws every approval under the root.
func (r *Runner) Revoke(root string) error { return r.store.Revoke(root) }
