package check

import (
	"seq/lang/diag"
	"seq/lang/ir"
)

// page checks the name of a browser or a tab that must be open.
func (w *walker) page(e ir.Expr) {
	name, ok := ir.Text(e)
	if !ok {
		return
	}
	_, known := w.lookup(pageKey(name))
	if _, computed := w.lookup(anyPage); known || computed {
		return
	}
	d, near := w.unknown(ir.Name{Text: name, Span: e.Where()}, codeUnknownPage, "no browser or tab is named "+diag.Quote(name), w.pageNames)
	if near == "" {
		d.Advice = "Declare it with `browser`, or open it before this with `openTab` or `adoptTab`."
	}
	if call, lacks := w.entry.lacking[pageKey(name)]; lacks {
		d.Related = append(d.Related, call)
	}
}

func (w *walker) pageNames() []string {
	names := w.scope.names(true)
	for caller, depth := w.entry.caller, 0; caller != nil && depth < maxBindings; caller, depth = caller.entry.caller, depth+1 {
		for _, browser := range caller.Browsers {
			names = append(names, ir.PageKey(browser.Name.Text))
		}
		for k := range bindsOf(caller.Steps) {
			if k.page && k != anyPage {
				names = append(names, k.name)
			}
		}
	}
	return names
}
