package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"seq/lsp/internal/assist"
)

// workspaceEdit names the version of each open file, if the editor can refuse an edit that comes too late.
func (s *server) workspaceEdit(changes ...assist.Change) *protocol.WorkspaceEdit {
	edit := &protocol.WorkspaceEdit{}
	if !s.editor.versionedEdits {
		edit.Changes = map[uri.URI][]protocol.TextEdit{}
	}
	for _, change := range changes {
		id, edits := s.uriOf(change.Source.Path), s.mapper(change.Source).edits(change.Edits)
		if !s.editor.versionedEdits {
			edit.Changes[id] = edits
			continue
		}
		versioned := &protocol.TextDocumentEdit{}
		versioned.TextDocument.URI = id
		if doc := s.documents[change.Source.Path]; doc != nil {
			versioned.TextDocument.Version = new(doc.version)
		}
		for i := range edits {
			versioned.Edits = append(versioned.Edits, &edits[i])
		}
		edit.DocumentChanges = append(edit.DocumentChanges, versioned)
	}
	return edit
}

// refusal is an error that editors show as it is, and not as a fault of the server.
func refusal(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
}

func (s *server) PrepareRename(ctx context.Context, params *protocol.PrepareRenameParams) (protocol.PrepareRenameResult, error) {
	view, m := s.view(params.TextDocument)
	name, err := view.Renamable(m.offset(params.Position))
	if err != nil {
		return nil, refusal(ctx, err)
	}
	return &protocol.PrepareRenamePlaceholder{Range: m.rangeOf(name.Span), Placeholder: name.Text}, nil
}

func (s *server) Rename(ctx context.Context, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	view, m := s.view(params.TextDocument)
	changes, err := view.Rename(ctx, m.offset(params.Position), params.NewName)
	if err != nil {
		return nil, refusal(ctx, err)
	}
	return s.workspaceEdit(changes...), nil
}

func (s *server) Formatting(_ context.Context, params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	view, m := s.view(params.TextDocument)
	return m.edits(view.Format()), nil
}

// wanted reports whether the editor asked for actions of a kind. Fixing everything must be asked for by name.
func wanted(kind assist.ActionKind, only []protocol.CodeActionKind) bool {
	return len(only) == 0 && kind != assist.FixAll || slices.ContainsFunc(only, func(asked protocol.CodeActionKind) bool {
		return strings.HasPrefix(string(kind)+".", string(asked)+".")
	})
}

func (s *server) CodeAction(_ context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	view, m := s.view(params.TextDocument)
	var offered []protocol.CommandOrCodeAction
	for _, action := range view.Actions(m.span(params.Range)) {
		if !wanted(action.Kind, params.Context.Only) {
			continue
		}
		converted := &protocol.CodeAction{
			Title: action.Title, Kind: new(protocol.CodeActionKind(action.Kind)), IsPreferred: new(action.Certain),
			Edit: s.workspaceEdit(assist.Change{Source: view.File.Source, Edits: action.Edits}),
		}
		if action.Diagnostic != nil {
			converted.Diagnostics = []protocol.Diagnostic{s.diagnostic(*action.Diagnostic)}
		}
		offered = append(offered, converted)
	}
	return offered, nil
}
