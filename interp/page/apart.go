package page

import (
	"context"
	"slices"

	"seq/interp/fault"
	"seq/interp/locator"
)

// tellApart is ambiguous with a locator for each match that finds it alone, if the page can give those.
func (t *Tab) tellApart(ctx context.Context, target locator.Locator, seen sighting) *fault.Error {
	var answer struct {
		Described []string
		Locators  []locator.Locator
		// Links counts the target's last links, which are those inside the innermost frame.
		Links int
	}
	_, now, err := t.follow(ctx, inspectScript(), "tellMatchesApart", target, &answer, len(seen.Several))
	if err == nil && now.Matches == seen.Matches && answer.Locators != nil {
		seen.Several = answer.Described
		for i, own := range answer.Locators {
			seen.Several[i] += ", which is " + slices.Concat(target[:len(target)-answer.Links], own).String()
		}
	}
	return ambiguous(target, seen)
}
