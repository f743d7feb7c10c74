package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// Inspect runs JavaScript and looks into a program.
func (library) Inspect() interp.Tool {
	return interp.Tool{Name: "inspect", Doc: "Runs JavaScript, and looks into a program.", Actions: []interp.Action{{Action: schema.Action{
		Name: "evaluateExpression", Verbs: verb("eval", "expression"), Settles: true, Devharness: true, Result: schema.Any,
		Doc: "Runs JavaScript in the page, and gives the value of its last expression.", Example: "eval js`window.scrollTo(0, 0)`",
		Params: schema.Params{
			holding(schema.Script, need("expression", schema.String, "The code.")),
			preset("awaitPromise", schema.Boolean, true, "Wait for a promise, and give what it resolves to."),
		},
	}}}}
}
