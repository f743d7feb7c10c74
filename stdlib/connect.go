package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// ConnectDebugger attaches to a debugging port.
func (library) ConnectDebugger() interp.Tool {
	return interp.Tool{Name: "connectDebugger", Doc: "Attaches to a Node process.", Actions: []interp.Action{{Action: schema.Action{
		Launches: true, Devharness: true,
		Doc:     "Attaches to a process that was started with `node --inspect`. Inside `on`, breakpoints, `eval` and `console` go to it.",
		Example: `connectDebugger reference: "shop api server", port: 9229`,
		Params: schema.Params{
			holding(schema.NewPage, need("reference", schema.String, "The name by which `on` finds it.")),
			preset("host", schema.String, "localhost", "Where it listens."),
			preset("port", schema.Number, 9229.0, "Its debugging port."),
		},
	}}}}
}

// DisconnectDebugger leaves a debugging port.
func (library) DisconnectDebugger() interp.Tool {
	return interp.Tool{Name: "disconnectDebugger", Doc: "Leaves a Node process.", Actions: []interp.Action{{Action: schema.Action{
		Effect: schema.Navigates, Devharness: true,
		Doc:     "Removes the breakpoints, lets the program go on, and frees the name.",
		Example: "connectDebugger reference: \"shop api server\"\ndisconnectDebugger reference: \"shop api server\"",
		Params:  schema.Params{holding(schema.KnownPage, need("reference", schema.String, "Its name.")), reasonParam},
	}}}}
}
