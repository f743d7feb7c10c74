// Package names reads the names that locators could use in a page, for completion in an editor.
package names

import (
	"context"
	"errors"

	"seq/interp"
	"seq/interp/page"
	"seq/lang/pagenames"
)

type inspector interface {
	Inspect(ctx context.Context, look func(top page.Document) error) error
}

// Read is the interp.NameReader for a browser's tab and its frames.
func Read(ctx context.Context, shown interp.Page) (pagenames.Names, error) {
	tab, ok := shown.(inspector)
	if !ok {
		return nil, errors.New("this page has no document")
	}
	var all pagenames.Names
	err := tab.Inspect(ctx, func(top page.Document) error {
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
