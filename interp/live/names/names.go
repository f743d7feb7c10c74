// Package names reads the names that locators could use in a page, for completion in an editor.
package names

import (
	"context"

	"seq/interp"
	"seq/interp/page"
	"seq/lang/pagenames"
)

// Read is the interp.NameReader for a browser's tab and its frames.
func Read(ctx context.Context, shown interp.Page) (pagenames.Names, error) {
	tab, err := page.TabOf(shown, nil)
	if err != nil {
		return nil, err
	}
	var all pagenames.Names
	err = tab.Inspector.Inspect(ctx, func(top page.Document) error {
		all = pagenames.Names{}
		documents, err := top.WithFrames(ctx)
		for _, document := range documents {
			var names pagenames.Names
			if err := document.Call(ctx, page.ScriptNamed("names"), "locatorNames", &names); err != nil {
				return err
			}
			all.Add(names)
		}
		return err
	})
	return all, err
}
