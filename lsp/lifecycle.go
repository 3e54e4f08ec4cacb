package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"goal-lsp/internal/config"
	"goal-lsp/internal/runner"
)

type phase int

const (
	starting phase = iota
	serving
	shutDown
)

// editor is what the client can do.
type editor struct {
	versionedEdits, progress, lensRefresh bool
	// fileOperations means that an edit may create and delete files. It takes both, since one is the undoing of the other.
	fileOperations bool
	// emptyText is what the editor makes of an empty file. Neovim gives it one line.
	emptyText string
	// plugin means that the client prompts for objectives and shows previews itself.
	plugin bool
	// oldestVersion is the lowest version that the client checks an edit against. Neovim opens a buffer at 0, lets any
	// edit for 0 through, and numbers the first change above 1.
	oldestVersion int32
}

// admit enforces the lifecycle, in the order of arrival, and counts each request that it lets in.
func (s *server) admit(method string, isCall bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch isInitialize := method == protocol.MethodInitialize; {
	case isCall && (method == protocol.MethodExit || method == protocol.MethodCancelRequest),
		!isCall && (isInitialize || method == protocol.MethodShutdown):
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "only a request takes an id, and it needs one")
	case method == protocol.MethodExit:
	case s.phase == shutDown:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shut down")
	case s.phase == starting && !isInitialize:
		return jsonrpc2.NewError(codeNotInitialized, "send initialize first")
	case s.phase == serving && isInitialize:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	case method == protocol.MethodShutdown:
		s.phase = shutDown
	}
	if isCall {
		s.requests.Add(1)
	}
	return nil
}

type initializeParams struct {
	ClientInfo            struct{ Name string }
	RootURI               string
	WorkspaceFolders      []struct{ URI string }
	InitializationOptions json.RawMessage
	Capabilities          struct {
		Workspace struct {
			WorkspaceEdit struct {
				DocumentChanges    bool
				ResourceOperations []string
			}
			CodeLens struct{ RefreshSupport bool }
		}
		Window       struct{ WorkDoneProgress bool }
		Experimental struct{ Goal struct{ Plugin bool } }
	}
}

func (s *server) initialize(data []byte) (any, error) {
	// A field of the wrong type is passed over: Lua clients send [] for an empty object.
	var params initializeParams
	if err := json.Unmarshal(data, &params); err != nil && !errors.As(err, new(*json.UnmarshalTypeError)) {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	// Going on without the user's settings could send their code to another endpoint than they chose.
	layer, err := config.ParseLayer(plainJSON(params.InitializationOptions))
	if err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, "goal-lsp settings: "+err.Error())
	}
	settings, err := s.options.Settings(layer)
	if err != nil {
		return nil, jsonrpc2.NewError(codeRequestFailed, err.Error())
	}
	s.runner = runner.New(settings)
	s.runner.Edited = s.edited
	s.runner.Notify = func(sentence string) { s.say(protocol.MessageTypeWarning, sentence) }
	can := params.Capabilities
	operations := can.Workspace.WorkspaceEdit.ResourceOperations
	s.editor = editor{
		// Neovim takes versioned edits without saying so.
		versionedEdits: can.Workspace.WorkspaceEdit.DocumentChanges || len(operations) > 0,
		fileOperations: slices.Contains(operations, "create") && slices.Contains(operations, "delete"),
		progress:       can.Window.WorkDoneProgress,
		lensRefresh:    can.Workspace.CodeLens.RefreshSupport,
		plugin:         can.Experimental.Goal.Plugin,
	}
	if params.ClientInfo.Name == "Neovim" {
		s.editor.oldestVersion, s.editor.emptyText = 1, "\n"
	}
	s.addFolder(params.RootURI)
	for _, folder := range params.WorkspaceFolders {
		s.addFolder(folder.URI)
	}
	s.mu.Lock()
	s.phase = max(s.phase, serving)
	s.mu.Unlock()
	s.background(s.keepPublishing)

	return &protocol.InitializeResult{
		Capabilities: capabilities(),
		ServerInfo:   protocol.ServerInfo{Name: "goal-lsp", Version: protocol.NewOptional(s.options.Version)},
	}, nil
}

func capabilities() protocol.ServerCapabilities {
	everyFile := protocol.FileOperationFilter{Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**/*"}}
	return protocol.ServerCapabilities{
		PositionEncoding: protocol.PositionEncodingKindUTF16,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
		},
		CodeActionProvider: &protocol.CodeActionOptions{
			CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, protocol.CodeActionKindRefactorRewrite},
		},
		CodeLensProvider:       &protocol.CodeLensOptions{},
		HoverProvider:          protocol.Boolean(true),
		ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: commandNames()},
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: protocol.Boolean(true)},
			FileOperations: &protocol.FileOperationOptions{
				DidRename: protocol.FileOperationRegistrationOptions{Filters: []protocol.FileOperationFilter{everyFile}},
			},
		},
	}
}

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error {
	s.followFolders()
	return nil
}

// Shutdown ends every run before it answers, since some editors leave without sending exit.
func (s *server) Shutdown(context.Context) error {
	s.stopWorking()
	endInTime(&s.jobs) // Serve reports what is still going at the exit.
	return nil
}

func (s *server) Exit(context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase != shutDown {
		s.exit(ErrNoShutdown)
	}
	s.exit(nil)
	return nil
}

func (s *server) DidChangeWorkspaceFolders(_ context.Context, params *protocol.DidChangeWorkspaceFoldersParams) error {
	for _, folder := range params.Event.Added {
		s.addFolder(string(folder.URI))
	}
	defer s.followFolders()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, folder := range params.Event.Removed {
		s.folders = slices.DeleteFunc(s.folders, func(path string) bool { return path == folder.URI.FsPath() })
	}
	return nil
}

func (s *server) addFolder(spelled string) {
	if path, err := pathOf(spelled); err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.folders = append(s.folders, path)
	}
}
