package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"seq/lang/workspace"
	"seq/lsp/internal/assist"
)

// maxSymbols bounds the answer to a search of the workspace. The editor asks again as more is typed.
const maxSymbols = 500

func (s *server) Definition(ctx context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	view, m := s.view(params.TextDocument)
	places, err := view.Definition(ctx, m.offset(params.Position))
	locations := protocol.LocationSlice{}
	for _, place := range places {
		locations = append(locations, s.location(place))
	}
	return locations, err
}

func (s *server) References(ctx context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	view, m := s.view(params.TextDocument)
	references, err := view.References(ctx, m.offset(params.Position))
	var locations []protocol.Location
	for _, reference := range references {
		if params.Context.IncludeDeclaration || !reference.Declares {
			locations = append(locations, s.location(reference.Location))
		}
	}
	return locations, err
}

func (s *server) DocumentHighlight(_ context.Context, params *protocol.DocumentHighlightParams) ([]protocol.DocumentHighlight, error) {
	view, m := s.view(params.TextDocument)
	var highlights []protocol.DocumentHighlight
	for _, reference := range view.Highlights(m.offset(params.Position)) {
		kind := protocol.DocumentHighlightKindRead
		if reference.Declares {
			kind = protocol.DocumentHighlightKindWrite
		}
		highlights = append(highlights, protocol.DocumentHighlight{Range: m.rangeOf(reference.Span), Kind: kind})
	}
	return highlights, nil
}

var symbolKinds = map[assist.Kind]protocol.SymbolKind{
	assist.KindSequence: protocol.SymbolKindFunction, assist.KindVariable: protocol.SymbolKindVariable,
	assist.KindPage: protocol.SymbolKindObject, assist.KindConstant: protocol.SymbolKindConstant,
	assist.KindFunction: protocol.SymbolKindFunction,
}

func nestedSymbols(m *mapper, symbols []assist.Symbol) (nested protocol.DocumentSymbolSlice) {
	for _, symbol := range symbols {
		nested = append(nested, protocol.DocumentSymbol{
			Name: symbol.Text, Detail: &symbol.Detail, Kind: symbolKinds[symbol.Kind],
			Range: m.rangeOf(symbol.Whole), SelectionRange: m.rangeOf(symbol.Span), Children: nestedSymbols(m, symbol.Children),
		})
	}
	return nested
}

func flatSymbol(in uri.URI, m *mapper, symbol assist.Symbol, container string) protocol.SymbolInformation {
	return protocol.SymbolInformation{
		BaseSymbolInformation: protocol.BaseSymbolInformation{Name: symbol.Text, Kind: symbolKinds[symbol.Kind], ContainerName: &container},
		Location:              protocol.Location{URI: in, Range: m.rangeOf(symbol.Span)},
	}
}

func (s *server) DocumentSymbol(_ context.Context, params *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	view, m := s.view(params.TextDocument)
	var symbols []assist.Symbol
	if s.holdsSequences(view.File.Path) {
		symbols = assist.Symbols(view.File.IR)
	}
	if s.editor.nestedSymbols {
		return nestedSymbols(m, symbols), nil
	}
	var flat protocol.SymbolInformationSlice
	for _, symbol := range symbols {
		flat = append(flat, flatSymbol(params.TextDocument.URI, m, symbol, ""))
		for _, child := range symbol.Children {
			flat = append(flat, flatSymbol(params.TextDocument.URI, m, child, symbol.Text))
		}
	}
	return flat, nil
}

// workspaces returns those of the editor's folders and of the open files.
func (s *server) workspaces() (all []*workspace.Workspace) {
	paths := slices.Sorted(maps.Keys(s.documents))
	for _, folder := range s.folders {
		paths = append(paths, filepath.Join(folder, workspace.ConfigName))
	}
	for _, path := range paths {
		if w := s.loader.WorkspaceOf(path); !slices.Contains(all, w) {
			all = append(all, w)
		}
	}
	return all
}

func (s *server) Symbols(ctx context.Context, params *protocol.WorkspaceSymbolParams) (protocol.WorkspaceSymbolResult, error) {
	var found protocol.SymbolInformationSlice
	seen := map[*workspace.File]bool{}
	for _, w := range s.workspaces() {
		for _, file := range w.Files() {
			if seen[file] || len(found) >= maxSymbols || ctx.Err() != nil {
				continue
			}
			seen[file] = true
			for _, symbol := range assist.Symbols(file.IR) {
				if assist.Matches(symbol.Text, params.Query) {
					found = append(found, flatSymbol(s.uriOf(file.Path), s.mapper(file.Source), symbol, filepath.Base(file.Path)))
				}
			}
		}
	}
	return found, ctx.Err()
}
