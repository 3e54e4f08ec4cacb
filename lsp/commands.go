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

// A command is a method, and what its "uri" may name.
type command struct {
	about   subject
	execute func(s *server, c call, argument []byte) (any, error)
}

type subject int

const (
	// aFile is followed to its new name if it has been renamed, and aFileAsNamed is not.
	aFile subject = iota
	aFileAsNamed
	aFileOrProject
	aProject
)

var commands = map[string]command{
	"goal.set":       on(aFile, (*server).set),
	"goal.update":    on(aFile, (*server).update),
	"goal.clear":     on(aFile, (*server).clear),
	"goal.status":    on(aFileAsNamed, (*server).statusCommand),
	"goal.share":     on(aFile, (*server).share),
	"goal.note":      on(aFile, (*server).note),
	"goal.trust":     on(aFileOrProject, (*server).trust),
	"goal.approvals": on(aFileOrProject, (*server).approvals),
	"goal.open":      on(aFile, (*server).open),
	"goal.run":       on(aFile, (*server).run),
	"goal.resume":    on(aFile, (*server).resume),
	"goal.stop":      on(aFile, (*server).stop),
	"goal.evaluate":  on(aFile, (*server).evaluate),
	"goal.preview":   on(aFile, (*server).preview),
	"goal.apply":     on(aFile, (*server).apply),
	"goal.discard":   on(aFile, (*server).discard),
	"goal.history":   on(aFile, (*server).history),
	"goal.restore":   on(aFile, (*server).restore),
	"goal.report":    on(aFileOrProject, (*server).report),

	"goal.workspaceStatus":  on(aProject, (*server).workspaceStatus),
	"goal.checkWorkspace":   on(aProject, (*server).checkWorkspace),
	"goal.fixWorkspace":     on(aProject, (*server).fixWorkspace),
	"goal.stopWorkspace":    on(aProject, (*server).stopWorkspace),
	"goal.previewWorkspace": on(aProject, (*server).previewWorkspace),
	"goal.applyWorkspace":   on(aProject, (*server).applyWorkspace),
	"goal.discardWorkspace": on(aProject, (*server).discardWorkspace),
}

func commandNames() []string {
	return append([]string{agentsCommand}, slices.Sorted(maps.Keys(commands))...)
}

// on makes a command that decodes its argument into the type that its method takes.
func on[T any](about subject, method func(*server, call, T) (any, error)) command {
	return command{about, func(s *server, c call, argument []byte) (any, error) {
		var args T
		if err := json.Unmarshal(argument, &args); err != nil {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "bad argument: %s", explainArgument(err))
		}
		return method(s, c, args)
	}}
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
	command, known := commands[params.Command]
	if !known {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "there is no command %q", params.Command)
	}
	var target struct{ URI string }
	if len(params.Arguments) != 1 || json.Unmarshal(params.Arguments[0], &target) != nil || target.URI == "" {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, `%s takes one object, with the file's "uri"`, params.Command)
	}
	s.awaitRenames()
	c, err := s.callOf(ctx, command.about, target.URI)
	if err != nil {
		return nil, refusalOf(err)
	}
	if c.project == nil {
		defer s.outdate(c.document) // Even a refusal may follow a change: goal.set keeps an objective whose run cannot start.
	}
	answer, err := command.execute(s, c, plainJSON(params.Arguments[0]))
	if errors.As(err, new(*runner.UntrustedError)) {
		return nil, s.approvalRefusal(ctx, c.document, err)
	}
	if err != nil {
		return nil, refusalOf(err)
	}
	return json.Marshal(answer)
}

// callOf finds what a command is about.
func (s *server) callOf(ctx context.Context, about subject, spelled string) (c call, err error) {
	c = call{ctx: ctx, uri: spelled}
	switch {
	case about == aProject, about == aFileOrProject && isFolder(spelled):
		if c.project, err = s.projectAt(spelled); err == nil {
			c.document = c.project.home
		}
	case about == aFileAsNamed:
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

// plainJSON rewrites a value without the escapes that YAML does not have, such as surrogate pairs.
// Objectives and settings are read as YAML even when they come as JSON.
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
