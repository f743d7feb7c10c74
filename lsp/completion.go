package lsp

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"seq/lsp/assist"
)

var completionKinds = map[assist.Kind]protocol.CompletionItemKind{
	assist.KindKeyword: protocol.CompletionItemKindKeyword, assist.KindVerb: protocol.CompletionItemKindMethod,
	assist.KindBuiltin: protocol.CompletionItemKindFunction, assist.KindState: protocol.CompletionItemKindEnumMember,
	assist.KindSequence: protocol.CompletionItemKindModule, assist.KindVariable: protocol.CompletionItemKindVariable,
	assist.KindArgument: protocol.CompletionItemKindProperty, assist.KindField: protocol.CompletionItemKindField,
	assist.KindPage: protocol.CompletionItemKindReference, assist.KindTag: protocol.CompletionItemKindConstant,
	assist.KindType: protocol.CompletionItemKindTypeParameter, assist.KindValue: protocol.CompletionItemKindValue,
}

// markdown returns nil for no text, which leaves the field out.
func markdown(text string) protocol.InlayHintTooltip {
	if text == "" {
		return nil
	}
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}
}

func (s *server) Completion(_ context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	view, m := s.view(params.TextDocument)
	offset := m.offset(params.Position)
	list := &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	if trigger := params.Context.TriggerCharacter; trigger != nil && !view.Invites(offset, *trigger) {
		return list, nil
	}
	span, completions := view.Complete(offset)
	replaced := m.rangeOf(span)
	for i, completion := range completions {
		edit := &protocol.TextEdit{Range: replaced, NewText: completion.Text}
		item := protocol.CompletionItem{
			Label: completion.Label, Kind: completionKinds[completion.Kind], Documentation: markdown(completion.Doc),
			SortText: protocol.NewOptional(fmt.Sprintf("%05d", i)), TextEdit: edit,
		}
		if completion.Detail != "" {
			item.Detail = protocol.NewOptional(completion.Detail)
		}
		if s.editor.snippets && completion.Snippet != "" {
			edit.NewText, item.InsertTextFormat = completion.Snippet, protocol.InsertTextFormatSnippet
		} else if !strings.HasPrefix(completion.Text, completion.Label) {
			item.FilterText = protocol.NewOptional(completion.Label)
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

func (s *server) Hover(_ context.Context, params *protocol.HoverParams) (hover *protocol.Hover, err error) {
	view, m := s.view(params.TextDocument)
	if span, text := view.Hover(m.offset(params.Position)); text != "" {
		hover = &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}, Range: new(m.rangeOf(span))}
	}
	return hover, err
}

func (s *server) SignatureHelp(_ context.Context, params *protocol.SignatureHelpParams) (help *protocol.SignatureHelp, err error) {
	view, m := s.view(params.TextDocument)
	if signature := view.Signature(m.offset(params.Position)); signature != nil {
		information := protocol.SignatureInformation{Label: signature.Label, Documentation: markdown(signature.Doc)}
		for _, param := range signature.Params {
			information.Parameters = append(information.Parameters, protocol.ParameterInformation{Label: protocol.String(param.Label), Documentation: markdown(param.Doc)})
		}
		help = &protocol.SignatureHelp{
			Signatures: []protocol.SignatureInformation{information}, ActiveSignature: new(uint32(0)), ActiveParameter: protocol.NewNullable(toUint(signature.Active)),
		}
	}
	return help, err
}
