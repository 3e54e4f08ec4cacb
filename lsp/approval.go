package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"

	"goal-lsp/internal/runner"
	"goal-lsp/internal/text"
)

// approvalsAnswer lists all that a repository wants to run, so that the user is asked once.
type approvalsAnswer struct {
	Repository string            `json:"repository"`
	Commands   []awaitingCommand `json:"commands"`
}

type awaitingCommand struct {
	runner.Command
	Source    string `json:"source"`
	Objective string `json:"objective"`
}

func (s *server) awaiting(ctx context.Context, d *document) (approvalsAnswer, error) {
	all, _, err := s.runner.TeamCommands(ctx, d.file.Root, path.Dir(d.file.Path))
	answer := approvalsAnswer{Repository: filepath.Base(d.file.Root), Commands: []awaitingCommand{}}
	for _, c := range all {
		if !c.Approved {
			answer.Commands = append(answer.Commands, awaitingCommand{c.Command, c.Source, strings.TrimSuffix(path.Base(c.Source), path.Ext(c.Source))})
		}
	}
	return answer, err
}

func (a approvalsAnswer) commands() []runner.Command {
	all := []runner.Command{}
	for _, c := range a.Commands {
		if !slices.Contains(all, c.Command) {
			all = append(all, c.Command)
		}
	}
	return all
}

// title shows every command in full, since choosing the action is what approves them.
func (a approvalsAnswer) title() string {
	var names []string
	for _, c := range a.Commands {
		names = append(names, c.Objective)
	}
	return fmt.Sprintf("Approve %s for %s in %s", quoted(a.commands()), text.OneLine(strings.Join(slices.Compact(names), ", "), 80), text.OneLine(a.Repository, 40))
}

func (s *server) approvals(c call, _ struct{}) (any, error) { return s.awaiting(c.ctx, c.document) }

// approvalRefusal carries all of the repository's commands that await approval, so that a plugin can ask for it.
func (s *server) approvalRefusal(ctx context.Context, d *document, why error) error {
	waiting, err := s.awaiting(ctx, d)
	if err != nil {
		return refusalOf(err)
	}
	refusal := jsonrpc2.NewError(codeRequestFailed, explain(why))
	refusal.Data, _ = json.Marshal(fields{"repository": waiting.Repository, "unapproved": waiting.Commands})
	return refusal
}

// trust approves the commands that the user was shown or, when none are named, all of the root's.
func (s *server) trust(c call, args struct{ Commands []runner.Command }) (any, error) {
	if args.Commands == nil {
		waiting, err := s.awaiting(c.ctx, c.document)
		if err != nil {
			return nil, err
		}
		args.Commands = waiting.commands()
	}
	defer s.outdate(s.allDocuments()...)
	return fields{"approved": args.Commands}, s.runner.Approve(c.document.file.Root, args.Commands)
}
