package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"seq/lang/workspace"
)

// editor is what the editor has said that it can do.
type editor struct {
	utf8, snippets, watches, nestedSymbols, versionedEdits, preparesRename bool
	// These say where it shows Markdown.
	markdownHover, markdownCompletion, markdownSignature bool
}

func isSet(flag *bool) bool { return flag != nil && *flag }

func hasMarkdown(formats []protocol.MarkupKind) bool {
	return slices.Contains(formats, protocol.MarkupKindMarkdown)
}

func editorOf(can *protocol.ClientCapabilities) editor {
	var e editor
	e.utf8 = can.General != nil && slices.Contains(can.General.PositionEncodings, protocol.PositionEncodingKindUTF8)
	if text := can.TextDocument; text != nil {
		if text.Completion != nil && text.Completion.CompletionItem != nil {
			e.snippets = isSet(text.Completion.CompletionItem.SnippetSupport)
			e.markdownCompletion = hasMarkdown(text.Completion.CompletionItem.DocumentationFormat)
		}
		if text.SignatureHelp != nil && text.SignatureHelp.SignatureInformation != nil {
			e.markdownSignature = hasMarkdown(text.SignatureHelp.SignatureInformation.DocumentationFormat)
		}
		e.markdownHover = text.Hover != nil && hasMarkdown(text.Hover.ContentFormat)
		e.preparesRename = text.Rename != nil && isSet(text.Rename.PrepareSupport)
		e.nestedSymbols = text.DocumentSymbol != nil && isSet(text.DocumentSymbol.HierarchicalDocumentSymbolSupport)
	}
	if files := can.Workspace; files != nil {
		e.watches = files.DidChangeWatchedFiles != nil && isSet(files.DidChangeWatchedFiles.DynamicRegistration)
		e.versionedEdits = files.WorkspaceEdit != nil && isSet(files.WorkspaceEdit.DocumentChanges)
	}
	return e
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.initialized, s.editor = true, editorOf(&params.Capabilities)
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // Older editors send only this.
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	s.addFolders(folders)
	return &protocol.InitializeResult{
		ServerInfo:   protocol.ServerInfo{Name: "seq", Version: protocol.NewOptional(s.Version)},
		Capabilities: s.capabilities(),
	}, nil
}

func (s *server) capabilities() protocol.ServerCapabilities {
	yes := protocol.Boolean(true)
	can := protocol.ServerCapabilities{
		PositionEncoding: protocol.PositionEncodingKindUTF16,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes,
		},
		CompletionProvider:    &protocol.CompletionOptions{TriggerCharacters: []string{".", " ", `"`, "'", "{", "(", "+"}},
		SignatureHelpProvider: &protocol.SignatureHelpOptions{TriggerCharacters: []string{"(", ","}, RetriggerCharacters: []string{" ", ")"}},
		RenameProvider:        yes,
		CodeActionProvider: &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{
			protocol.CodeActionKindQuickFix, protocol.CodeActionKindRefactorExtract, protocol.CodeActionKindSourceFixAll,
		}},
		SemanticTokensProvider: &protocol.SemanticTokensOptions{Legend: legend, Full: yes},
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: yes},
		},

		HoverProvider: yes, DefinitionProvider: yes, ReferencesProvider: yes, DocumentHighlightProvider: yes, DocumentSymbolProvider: yes,
		WorkspaceSymbolProvider: yes, DocumentFormattingProvider: yes, FoldingRangeProvider: yes, InlayHintProvider: yes,
	}
	if s.editor.preparesRename {
		can.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
	}
	if s.editor.utf8 {
		can.PositionEncoding = protocol.PositionEncodingKindUTF8
	}
	if s.Run != nil {
		can.CodeLensProvider = &protocol.CodeLensOptions{}
		can.ExecuteCommandProvider.Commands = append(can.ExecuteCommandProvider.Commands, runCommand)
	}
	if s.List != nil {
		can.ExecuteCommandProvider.Commands = append(can.ExecuteCommandProvider.Commands, listCommand)
	}
	return can
}

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error {
	if s.editor.watches {
		s.background.Go(s.askToWatch)
	} else {
		s.startPolling()
	}
	return nil
}

func (s *server) Shutdown(context.Context) error {
	s.shutDown = true
	return nil
}

func (s *server) Exit(context.Context) error {
	if !s.shutDown {
		s.end(ErrNoShutdown)
	}
	s.end(nil)
	return nil
}

func (s *server) addFolders(folders []protocol.WorkspaceFolder) {
	for _, folder := range folders {
		s.loader.AddFolder(pathOf(folder.URI))
		s.folders = append(s.folders, pathOf(folder.URI))
	}
}

// DidChangeWorkspaceFolders starts afresh, since a loader cannot forget a folder.
func (s *server) DidChangeWorkspaceFolders(_ context.Context, params *protocol.DidChangeWorkspaceFoldersParams) error {
	for _, removed := range params.Event.Removed {
		s.folders = slices.DeleteFunc(s.folders, func(folder string) bool { return folder == pathOf(removed.URI) })
	}
	s.addFolders(params.Event.Added)
	s.loader = s.newLoader()
	s.changed("")
	return nil
}

// newLoader returns a loader that has read nothing yet, and knows the editor's folders and unsaved text.
func (s *server) newLoader() *workspace.Loader {
	loader := workspace.NewLoader(s.Registry)
	for _, folder := range s.folders {
		loader.AddFolder(folder)
	}
	for path, doc := range s.documents {
		loader.SetText(path, doc.text)
	}
	return loader
}
