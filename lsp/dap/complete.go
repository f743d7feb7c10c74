package dap

import (
	"encoding/json"
	"slices"
	"strings"

	"seq/interp/live"
	"seq/interp/value"
	"seq/lang/schema"
	"seq/lsp/internal/assist"
)

// Completer returns the language server's completion for a debugger's prompt, where a line may be a step or an expression.
func Completer(tools *schema.Registry) live.Completer {
	return func(known live.Known, line string, offset int) (int, []string) {
		editor := assist.Prompt{Registry: tools, Variables: typesOf(known.Variables), Sequences: known.Sequences, Pages: known.Pages}
		return completeLine(editor, line, offset)
	}
}

func typesOf(variables *value.Object) map[string]*schema.Type {
	types := map[string]*schema.Type{}
	for name, v := range variables.All() {
		var decoded any
		if value.KindOf(v) == schema.KindLocator {
			types[name] = schema.Locator
		} else if json.Unmarshal(value.JSON(v), &decoded) == nil {
			types[name] = assist.TypeOfValue(decoded)
		}
	}
	return types
}

func completeLine(editor assist.Prompt, line string, offset int) (start int, texts []string) {
	const asExpression = "log "
	start, items := editor.Complete(line, offset)
	word, _, hasArguments := strings.Cut(strings.TrimSpace(line[:offset]), " ")
	isStep := editor.Registry.Verb(word) != nil && (hasArguments || strings.HasSuffix(line[:offset], " "))
	from, more := editor.Complete(asExpression+line, len(asExpression)+offset)
	if !isStep && (len(items) == 0 || from-len(asExpression) == start) {
		start, items = from-len(asExpression), append(items, more...)
	}
	for _, item := range items {
		if !slices.Contains(texts, item.Text) {
			texts = append(texts, item.Text)
		}
	}
	return max(start, 0), texts
}
