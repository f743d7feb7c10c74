package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// Navigate moves a tab between pages.
func (library) Navigate() interp.Tool {
	waitUntil := preset("waitUntil", schema.Enum("load", "domcontentloaded", "networkidle0", "networkidle2"), "load", "How far the page must have loaded.")
	return interp.Tool{Name: "navigate", Doc: "Moves a tab between pages.", Actions: []interp.Action{
		{Action: schema.Action{
			Name: "goto", Verbs: verb("goto", "url"), Effect: schema.Navigates, Devharness: true,
			Doc:     "Opens a page. A relative URL resolves against the base URL, else `start`, else the current page.",
			Example: `goto "/cart"`,
			Params:  schema.Params{holding(schema.URL, need("url", schema.String, "The page to open.")), waitUntil},
		}},
		{Action: schema.Action{
			Name: "reload", Verbs: verb("reload"), Effect: schema.Navigates, Devharness: true,
			Doc: "Loads the current page again.", Example: `reload`,
			Params: schema.Params{waitUntil, may("ignoreCache", schema.Boolean, "Fetch everything afresh.")},
		}},
		{Action: schema.Action{
			Name: "back", Verbs: verb("back"), Effect: schema.Navigates, Devharness: true,
			Doc: "Goes one entry back in the tab's history.", Example: `back`,
		}},
		{Action: schema.Action{
			Name: "forward", Verbs: verb("forward"), Effect: schema.Navigates, Devharness: true,
			Doc: "Goes one entry forward in the tab's history.", Example: `forward`,
		}},
		{Action: schema.Action{
			Name: "info", Effect: schema.Looks, Settles: true, Devharness: true,
			Doc: "Gives the current page's address and title.", Example: `let page = navigate.info`,
			Result: schema.Record(field("url", schema.String, ""), field("title", schema.String, "")),
		}},
	}}
}
