package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// Assert is devharness's check of a value or of the page.
func (library) Assert() interp.Tool {
	return interp.Tool{Name: "assert", Doc: "devharness's check of a value or of the page.", Actions: []interp.Action{{Action: schema.Action{
		Effect: schema.Local, Asserts: true, Waits: true, Devharness: true,
		OneOf:   [][]string{{"selector", "condition"}, {"operator"}},
		Doc:     "Compares two values, or retries a condition on the page, by devharness's rules. `expect` says more.",
		Example: `assert selector: "#total", condition: "text", operator: "gt", right: 10`,
		Params: schema.Params{
			may("left", schema.Any, "The value to test."),
			may("operator", schema.Enum("equals", "notEquals", "exists", "notExists", "gt", "gte", "lt", "lte", "contains", "matches"), "The test."),
			may("right", schema.Any, "What to compare with."),
			may("message", schema.String, "What to say if it does not hold."),
			may("selector", schema.Target, "The element to look at, in place of `left`."),
			may("condition", schema.Enum("present", "visible", "hittable", "absent", "text", "attribute", "count", "enabled"), "Its state, or what to read of it."),
			may("attribute", schema.String, "The attribute to read."),
			may("timeoutMs", schema.Number, "devharness's name for `timeout`."),
		},
	}}}}
}
