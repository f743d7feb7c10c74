package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"seq/lsp/internal/assist"
)

var completionKinds = map[assist.Kind]protocol.CompletionItemKind{
	assist.KindKeyword: protocol.CompletionItemKindKeyword, assist.KindVerb: protocol.CompletionItemKindMethod,
	assist.KindBuiltin: protocol.CompletionItemKindFunction, assist.KindState: protocol.CompletionItemKindEnumMember,
	assist.KindSequence: protocol.CompletionItemKindModule, assist.KindVariable: protocol.CompletionItemKindVariable,
	assist.KindArgument: protocol.CompletionItemKindProperty, assist.KindField: protocol.CompletionItemKindField,
	assist.KindPage: protocol.CompletionItemKindReference, assist.KindTag: protocol.CompletionItemKindConstant,
	assist.KindType: protocol.CompletionItemKindTypeParameter, assist.KindValue: protocol.CompletionItemKindValue,
	assist.KindConstant: protocol.CompletionItemKindConstant, assist.KindFunction: protocol.CompletionItemKindFunction,
}

// documentation gives Markdown to an editor that shows it, and plain text to any other. For no text it
// returns nil, which leaves the field out.
func documentation(text string, markdown bool) protocol.InlayHintTooltip {
	switch {
	case text == "":
		return nil
	case markdown:
		return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}
	}
	return protocol.String(plainText(text))
}

// plainText takes out the fences around code, and the backticks outside it.
func plainText(markdown string) string {
	var out strings.Builder
	fence := ""
	for line := range strings.Lines(markdown) {
		switch bare := strings.TrimSpace(line); {
		case fence == "" && strings.HasPrefix(bare, "```"):
			fence = strings.TrimSuffix(bare, "seq")
		case fence == "":
			out.WriteString(strings.ReplaceAll(line, "`", ""))
		case bare == fence:
			fence = ""
		default:
			out.WriteString(line)
		}
	}
	return strings.TrimSpace(out.String())
}

func (s *server) Completion(_ context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	view, m := s.view(params.TextDocument)
	offset := m.offset(params.Position)
	list := &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	if trigger := params.Context.TriggerCharacter; trigger != nil && !view.Invites(offset, *trigger) {
		return list, nil
	}
	span, completions := view.Complete(offset)
	// An open list would take the Enter after a whole state. The editor asks again at each letter, so that the list can close.
	list.IsIncomplete = len(completions) > 0 && completions[0].Kind == assist.KindState
	isWhole := func(c assist.Completion) bool {
		return c.Kind == assist.KindState && c.Text == view.File.Source.Slice(span)
	}
	if offset == span.End && slices.ContainsFunc(completions, isWhole) {
		return list, nil
	}
	replaced := m.rangeOf(span)
	for i, completion := range completions {
		edit := &protocol.TextEdit{Range: replaced, NewText: completion.Text}
		item := protocol.CompletionItem{
			Label: completion.Label, Kind: completionKinds[completion.Kind],
			Documentation: documentation(completion.Doc, s.editor.markdownCompletion),
			SortText:      protocol.NewOptional(fmt.Sprintf("%05d", i)), TextEdit: edit,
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
		contents := &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}
		if !s.editor.markdownHover {
			contents.Kind, contents.Value = protocol.MarkupKindPlainText, plainText(text)
		}
		hover = &protocol.Hover{Contents: contents, Range: new(m.rangeOf(span))}
	}
	return hover, err
}

func (s *server) SignatureHelp(_ context.Context, params *protocol.SignatureHelpParams) (help *protocol.SignatureHelp, err error) {
	view, m := s.view(params.TextDocument)
	if signature := view.Signature(m.offset(params.Position)); signature != nil {
		markdown := s.editor.markdownSignature
		information := protocol.SignatureInformation{Label: signature.Label, Documentation: documentation(signature.Doc, markdown)}
		for _, param := range signature.Params {
			information.Parameters = append(information.Parameters, protocol.ParameterInformation{
				Label: protocol.String(param.Label), Documentation: documentation(param.Doc, markdown),
			})
		}
		help = &protocol.SignatureHelp{
			Signatures: []protocol.SignatureInformation{information}, ActiveSignature: new(uint32(0)),
			ActiveParameter: protocol.NewNullable(toUint(signature.Active)),
		}
	}
	return help, err
}
