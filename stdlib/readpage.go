package stdlib

import (
	"context"
	"unicode/utf8"

	"seq/interp"
	"seq/lang/schema"
)

// ReadPage gives what a page says.
func (library) ReadPage() interp.Tool {
	return interp.Tool{Name: "readPage", Doc: "Gives what a page says.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("readPage", "selector"), Effect: schema.Looks, Settles: true,
		Doc:     "Gives the page's main content, or a target's, without navigation, scripts and what is hidden. As HTML, it gives the whole document or target.",
		Example: "let page = readPage format: \"markdown\"\nexpect page.text contains \"# Returns\"",
		Params: schema.Params{
			optionalTargetParam,
			preset("format", schema.Enum("text", "markdown", "html"), "text", "Markdown keeps headings, links, lists and tables."),
			preset("maxLength", schema.Number, 40_000.0, "The most characters to give."),
		},
		Result: schema.Record(field("text", schema.String, ""), field("truncated", schema.Boolean, ""),
			field("length", schema.Number, "The number of characters before any cut.")),
	}, Run: readPage}}}
}

type pageText struct {
	Text      string `json:"text"`
	Truncated bool   `json:"truncated"`
	Length    int    `json:"length"`
}

func readPage(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	limit, err := atLeast(call, "maxLength", 1)
	if err != nil {
		return interp.Done(err)
	}
	var page pageText
	if format := call.Args.String("format"); call.Args.Has("selector") {
		page.Text, err = askElement[string](ctx, call, "readContent", format)
	} else {
		page.Text, err = askPage[string](ctx, call, "readContent", nil, format)
	}
	page.Length = utf8.RuneCountInString(page.Text)
	if page.Truncated = page.Length > limit; page.Truncated {
		page.Text = string([]rune(page.Text)[:limit])
	}
	return interp.Gives(page, err)
}
