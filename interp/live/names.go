package live

import (
	"context"

	"seq/interp"
	"seq/interp/page"
	"seq/lang/pagenames"
)

// ReadNames is the interp.NameReader for a tab: the names that locators could use in it and its frames, for completion in an editor.
func ReadNames(ctx context.Context, shown interp.Page) (pagenames.Names, error) {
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
