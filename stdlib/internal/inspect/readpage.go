package inspect

import (
	"context"
	"unicode/utf8"

	"seq/interp"
	"seq/interp/page"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func readPageTool() interp.Tool {
	return interp.Tool{Name: "readPage", Doc: "Gives what a page says.", Actions: []interp.Action{
		interp.NewAction(readPage, schema.Action{
			Verbs: tool.Verb("readPage", "selector"), Effect: schema.Looks, Settles: true, Result: interp.ResultOf[pageText](),
			Doc: "Gives the page's main content, or a target's, without navigation, scripts and what is hidden. As HTML, " +
				"it gives the whole document or target.",
			Example: "let page = readPage format: \"markdown\"\nexpect page.text contains \"# Returns\"",
		}),
	}}
}

type readArgs struct {
	scopeArgs
	Format    string `enum:"text markdown html" default:"text" doc:"Markdown keeps headings, links, lists and tables."`
	MaxLength *int   `min:"1" doc:"The most characters to give. Without it, all if [let] keeps the result, and else 40,000."`
}

type pageText struct {
	Text      string `json:"text"`
	Truncated bool   `json:"truncated"`
	Length    int    `json:"length" doc:"The number of characters before any cut."`
}

func readPage(ctx context.Context, call *interp.Call, args readArgs) (interp.Answer, error) {
	text, err := ask[string](ctx, call, args.scopeArgs, "readContent", args.Format)
	length := utf8.RuneCountInString(text)
	most := tool.Most(call, args.MaxLength, page.DefaultSnapshotLength)
	if length > most {
		text = string([]rune(text)[:most])
	}
	return interp.Gives(pageText{Text: text, Truncated: length > most, Length: length}, err)
}
