package lsp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"goal-lsp/internal/runner"
)

// A call is one command on one document, or on a project as a whole.
type call struct {
	ctx      context.Context
	document *document
	// project is set for a command on the whole, whose document is then the project's home.
	project *project
	// uri is as the editor spelled it.
	uri string
}

type command func(s *server, c call, argument []byte) (any, error)

var commands = map[string]command{
	"goal.set":       taking((*server).set),
	"goal.update":    taking((*server).update),
	"goal.clear":     taking((*server).clear),
	"goal.status":    taking((*server).statusCommand),
	"goal.share":     taking((*server).share),
	"goal.note":      taking((*server).note),
	"goal.trust":     taking((*server).trust),
	"goal.approvals": taking((*server).approvals),
	"goal.open":      taking((*server).open),
	"goal.run":       taking((*server).run),
	"goal.resume":    taking((*server).resume),
	"goal.stop":      taking((*server).stop),
	"goal.evaluate":  taking((*server).evaluate),
	"goal.preview":   taking((*server).preview),
	"goal.apply":     taking((*server).apply),
	"goal.discard":   taking((*server).discard),
	"goal.history":   taking((*server).history),
	"goal.restore":   taking((*server).restore),
	"goal.report":    taking((*server).report),

	"goal.workspaceStatus":  taking((*server).workspaceStatus),
	"goal.checkWorkspace":   taking((*server).checkWorkspace),
	"goal.fixWorkspace":     taking((*server).fixWorkspace),
	"goal.stopWorkspace":    taking((*server).stopWorkspace),
	"goal.previewWorkspace": taking((*server).previewWorkspace),
	"goal.applyWorkspace":   taking((*server).applyWorkspace),
	"goal.discardWorkspace": taking((*server).discardWorkspace),
}

// takeFolders lists the commands on a file for which a folder will do too.
var takeFolders = []string{"goal.approvals", "goal.trust", "goal.report"}

func commandNames() []string {
	return append([]string{agentsCommand}, slices.Sorted(maps.Keys(commands))...)
}

// taking decodes a command's argument into the type that its method takes.
func taking[T any](method func(*server, call, T) (any, error)) command {
	return func(s *server, c call, argument []byte) (any, error) {
		var args T
		if err := json.Unmarshal(argument, &args); err != nil {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "bad argument: %s", explainArgument(err))
		}
		return method(s, c, args)
	}
}

// explainArgument names the field, where the decoder would name our types.
func explainArgument(err error) string {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return fmt.Sprintf("%q does not take this %s", strings.ToLower(mismatch.Field), mismatch.Value)
	}
	return explain(err)
}

func (s *server) ExecuteCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	if params.Command == agentsCommand {
		return json.Marshal(installedAgents())
	}
	execute := commands[params.Command]
	if execute == nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "there is no command %q", params.Command)
	}
	var target struct{ URI string }
	if len(params.Arguments) != 1 || json.Unmarshal(params.Arguments[0], &target) != nil || target.URI == "" {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, `%s takes one object, with the file's "uri"`, params.Command)
	}
	s.awaitRenames()
	c, err := s.callOf(ctx, params.Command, target.URI)
	if err != nil {
		return nil, refusalOf(err)
	}
	if c.project == nil {
		defer s.outdate(c.document) // Even a refusal may follow a change: goal.set keeps an objective whose run cannot start.
	}
	answer, err := execute(s, c, plainJSON(params.Arguments[0]))
	if errors.As(err, new(*runner.UntrustedError)) {
		return nil, s.approvalRefusal(ctx, c.document, err)
	}
	if err != nil {
		return nil, refusalOf(err)
	}
	return json.Marshal(answer)
}

// callOf finds what a command is about.
func (s *server) callOf(ctx context.Context, name, spelled string) (c call, err error) {
	c = call{ctx: ctx, uri: spelled}
	switch {
	case strings.Contains(strings.ToLower(name), "workspace"), slices.Contains(takeFolders, name) && isFolder(spelled):
		if c.project, err = s.projectAt(spelled); err == nil {
			c.document = c.project.home
		}
	case name == "goal.status":
		c.document, err = s.document(spelled)
	default:
		c.document, err = s.document(s.followMove(spelled))
	}
	return c, err
}

// refusalOf gives an error its code.
func refusalOf(err error) error {
	if errors.As(err, new(*jsonrpc2.Error)) || errors.Is(err, context.Canceled) {
		return err
	}
	return jsonrpc2.NewError(codeRequestFailed, explain(err))
}

// explain puts an error on one line, in an editor's terms.
func explain(err error) string {
	if untrusted, ok := errors.AsType[*runner.UntrustedError](err); ok {
		return fmt.Sprintf("this repository's objectives run commands that you have not approved (%s): approve them with the code action",
			quoted(untrusted.Commands))
	}
	return strings.ReplaceAll(err.Error(), "\n", "; ")
}

// plainJSON rewrites a value without the escapes that the YAML parser below does not take, such as surrogate pairs.
func plainJSON(data []byte) []byte {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // It was part of a valid message, or is absent and so null.
	plain, _ := json.Marshal(value)
	return plain
}

// fields is a JSON object in one of our own messages.
type fields map[string]any

// announce sends one of our own notifications about a document.
func (s *server) announce(method string, d *document, params fields) {
	params["uri"] = string(s.snapshot(d).uri)
	s.tell(method, params)
}

// tell sends one of our own notifications.
func (s *server) tell(method string, params any) {
	encoded, err := json.Marshal(params)
	if err != nil {
		panic(err) // They hold plain data.
	}
	s.notify(method, protocol.LSPAny(encoded))
}

// oneOrMore is a list for which a single string will do.
type oneOrMore []string

func (list *oneOrMore) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(list))
}
