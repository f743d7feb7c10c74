package page

import (
	"context"
	"slices"

	"seq/interp/locator"
)

// KeyEvent is the key and code that a page is told for a key's name.
func KeyEvent(name string) (key, code string) {
	k := namedKey(name)
	return k.Key, k.Code
}

// BestLocator returns the locator that a person would write for the one element that target matches.
func (i *Inspector) BestLocator(ctx context.Context, target locator.Locator) (locator.Locator, error) {
	var best locator.Locator
	err := i.Inspect(ctx, func(top Document) error {
		element, err := top.Find(ctx, target)
		if err != nil {
			return err
		}
		var links locator.Locator
		err = element.Call(ctx, inspectScript(), "bestLocator", &links)
		best = slices.Concat(element.Frame, links)
		return err
	})
	return best, err
}
