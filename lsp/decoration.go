package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"seq/lsp/internal/assist"
)

var legend = protocol.SemanticTokensLegend{
	TokenTypes:     []string{"function", "method", "enumMember", "variable", "parameter", "property", "namespace", "type", "decorator"},
	TokenModifiers: []string{"declaration", "defaultLibrary", "readonly"},
}

// The bits of legend's modifiers.
const (
	declaration = 1 << iota
	defaultLibrary
	readonly
)

var tokenTypes = map[assist.Kind]string{
	assist.KindVerb: "method", assist.KindBuiltin: "function", assist.KindState: "enumMember", assist.KindSequence: "function",
	assist.KindVariable: "variable", assist.KindArgument: "property", assist.KindField: "property", assist.KindPage: "namespace",
	assist.KindType: "type", assist.KindTag: "decorator",
	assist.KindConstant: "variable", assist.KindFunction: "function", assist.KindLocal: "variable",
}

func (s *server) SemanticTokensFull(_ context.Context, params *protocol.SemanticTokensParams) (*protocol.SemanticTokens, error) {
	view, m := s.view(params.TextDocument)
	data := []uint32{}
	var last protocol.Position
	for _, word := range view.Words() {
		at, name, modifiers := m.rangeOf(word.Span), tokenTypes[word.Kind], uint32(0)
		if word.Param {
			name = "parameter"
		}
		if word.Declares {
			modifiers = declaration
		} else if word.Kind == assist.KindBuiltin || word.Kind == assist.KindVerb {
			modifiers = defaultLibrary
		}
		if word.Kind == assist.KindConstant {
			modifiers |= readonly
		}
		if at.Start.Line != last.Line {
			last.Character = 0
		}
		data = append(data, at.Start.Line-last.Line, at.Start.Character-last.Character, at.End.Character-at.Start.Character,
			toUint(slices.Index(legend.TokenTypes, name)), modifiers)
		last = at.Start
	}
	return &protocol.SemanticTokens{Data: data}, nil
}

func (s *server) FoldingRanges(_ context.Context, params *protocol.FoldingRangeParams) ([]protocol.FoldingRange, error) {
	view, _ := s.view(params.TextDocument)
	var ranges []protocol.FoldingRange
	for _, fold := range view.Folds() {
		converted := protocol.FoldingRange{StartLine: toUint(fold.First - 1), EndLine: toUint(fold.Last - 1)}
		if fold.Comment {
			converted.Kind = protocol.FoldingRangeKindComment
		}
		ranges = append(ranges, converted)
	}
	return ranges, nil
}

func (s *server) InlayHint(_ context.Context, params *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	view, m := s.view(params.TextDocument)
	var hints []protocol.InlayHint
	for _, hint := range view.Hints(m.span(params.Range)) {
		hints = append(hints, protocol.InlayHint{
			Position: m.position(hint.Offset), Label: protocol.String(hint.Label), Kind: protocol.InlayHintKindType,
		})
	}
	return hints, nil
}
