package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// Wait pauses, or waits in one of devharness's ways.
func (library) Wait() interp.Tool {
	return interp.Tool{Name: "wait", Doc: "Pauses, or waits for the page.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("wait", "ms"), Effect: schema.Local, Waits: true, Devharness: true,
		OneOf:   [][]string{{"ms"}, {"selector"}, {"selectorGone"}, {"expression"}},
		Doc:     "Pauses for a fixed time, or waits in one of devharness's ways. `wait until` says what is awaited, and is quicker.",
		Example: `wait 500ms`,
		Params: schema.Params{
			may("ms", schema.Number, "How long to pause."),
			may("selector", schema.Target, "Wait until this is present, shown or not."),
			may("selectorGone", schema.Target, "Wait until this is absent."),
			holding(schema.Script, may("expression", schema.String, "Wait until this JavaScript gives something truthy.")),
			may("timeoutMs", schema.Number, "devharness's name for `timeout`."),
			may("pollIntervalMs", schema.Number, "Accepted for devharness. seq looks whenever the page changes."),
		},
	}}}}
}
