package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// Emulate changes what the page is told about its surroundings.
func (library) Emulate() interp.Tool {
	return interp.Tool{Name: "emulate", Doc: "Changes what the page is told about its surroundings.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("emulate"),
		Doc:   "Sets what is given, and leaves the rest as it is.", Example: `emulate colorScheme: "dark", locale: "de-DE"`,
		Params: schema.Params{
			may("colorScheme", schema.Enum("light", "dark", "no-preference"), "The preferred colour scheme."),
			may("locale", schema.String, "The language and region, such as de-DE."),
			may("offline", schema.Boolean, "Cut the page off from the network."),
		},
	}}}}
}
