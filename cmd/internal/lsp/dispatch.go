package lsp

import (
	"encoding/json"
	"slices"

	"github.com/flowvet/flowvet/rules/source"
)

func (s *server) handle(m *message) {
	switch {
	case m.fault != nil:
		s.reply(m.ID, nil, m.fault)
		if m.dropped != nil && s.phase == running {
			s.loseText(m.droppedURI())
		}
	case m.Method == nil: // the answer to a request of ours, none of which has a result
	case m.ID == nil:
		s.guard(func() { s.notification(*m.Method, m.Params) })
	default:
		var result any
		failure := fault(codeInternalError, internalError)
		s.guard(func() { result, failure = s.request(*m.Method, m.Params) })
		s.reply(m.ID, result, failure)
	}
}

func (s *server) request(method string, params json.RawMessage) (any, *responseError) {
	switch {
	case s.phase == starting && method == "initialize":
		return answer(params, s.initialize)
	case s.phase == starting:
		return nil, fault(codeNotInitialized, "the first request must be initialize")
	case s.phase == shutDown:
		return nil, fault(codeInvalidRequest, "the server is shut down")
	}
	switch method {
	case "initialize":
		return nil, fault(codeInvalidRequest, "the server is initialized already")
	case "shutdown":
		s.phase = shutDown
		return nil, nil
	case "textDocument/codeAction":
		return answer(params, s.codeActions)
	case "textDocument/codeLens":
		return answer(params, s.codeLenses)
	case "textDocument/completion":
		return answer(params, s.completions)
	case "completionItem/resolve":
		return answer(params, s.describeCompletion)
	case "textDocument/definition":
		return answer(params, s.declaration)
	case "textDocument/references":
		return answer(params, s.references)
	case "textDocument/hover":
		return answer(params, s.hover)
	}
	return nil, fault(codeMethodNotFound, "there is no method %s", source.Quote(method))
}

func answer[P, R any](raw json.RawMessage, handler func(P) R) (any, *responseError) {
	var params P
	if err := json.Unmarshal(raw, &params); err != nil {
		return nil, fault(codeInvalidParams, "the params are malformed: %v", err)
	}
	return handler(params), nil
}

func (s *server) notification(method string, params json.RawMessage) {
	s.exited = method == "exit"
	if s.phase != running {
		return
	}
	var err error
	switch method {
	case "initialized":
		s.registerWatcher()
	case "textDocument/didOpen":
		err = accept(params, s.didOpen)
	case "textDocument/didChange":
		err = accept(params, s.didChange)
	case "textDocument/didSave":
		err = accept(params, s.didSave)
	case "textDocument/didClose":
		err = accept(params, s.didClose)
	case "workspace/didChangeWatchedFiles":
		err = accept(params, s.didChangeWatchedFiles)
	case "workspace/didChangeWorkspaceFolders":
		err = accept(params, s.didChangeFolders)
	}
	if err != nil {
		s.log(method + " was ignored, as its params are malformed: " + err.Error())
	}
}

func accept[P any](raw json.RawMessage, handler func(P)) error {
	var params P
	err := json.Unmarshal(raw, &params)
	if err == nil {
		handler(params)
	}
	return err
}

func (s *server) initialize(p initializeParams) map[string]any {
	s.phase, s.client, s.encoding = running, p.Capabilities, utf16Units
	if i := slices.IndexFunc(s.client.General.PositionEncodings, encoding.known); i >= 0 {
		s.encoding = s.client.General.PositionEncodings[i]
	}
	options, _ := p.Options.(map[string]any) // Lua sends an empty table as a list
	s.openFilesOnly = options["openFilesOnly"] == true
	if len(p.WorkspaceFolders) == 0 {
		p.WorkspaceFolders = []workspaceFolder{{p.RootURI}}
	}
	s.addFolders(p.WorkspaceFolders)
	s.pollAfter(0)
	const incremental = 2
	capabilities := map[string]any{
		"positionEncoding":   s.encoding,
		"textDocumentSync":   map[string]any{"openClose": true, "change": incremental, "save": true},
		"completionProvider": map[string]any{"triggerCharacters": triggerCharacters, "resolveProvider": true},
		"codeLensProvider":   map[string]any{},
		"referencesProvider": true,
		"definitionProvider": true,
		"hoverProvider":      true,
		"workspace":          map[string]any{"workspaceFolders": map[string]any{"supported": true, "changeNotifications": true}},
	}
	if s.client.TextDocument.CodeAction.Literals != nil {
		capabilities["codeActionProvider"] = map[string]any{"codeActionKinds": []string{kindQuickFix, kindFixAll}}
	}
	return map[string]any{"capabilities": capabilities, "serverInfo": map[string]string{"name": "flowvet", "version": s.Version}}
}

// registerWatcher asks for every path, since a folder that is deleted is one event, under its own name.
func (s *server) registerWatcher() {
	if !s.client.Workspace.WatchedFiles.DynamicRegistration {
		return
	}
	registration := map[string]any{
		"id": "files", "method": "workspace/didChangeWatchedFiles",
		"registerOptions": map[string]any{"watchers": []any{map[string]string{"globPattern": "**/*"}}},
	}
	s.send(map[string]any{"id": "watch", "method": "client/registerCapability", "params": map[string]any{"registrations": []any{registration}}})
}
