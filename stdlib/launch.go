package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// LaunchChrome opens a browser in the middle of a run.
func (library) LaunchChrome() interp.Tool {
	return interp.Tool{Name: "launchChrome", Doc: "Opens a browser.", Actions: []interp.Action{{Action: schema.Action{
		Effect: schema.Navigates, Launches: true, Devharness: true,
		Doc:     "Opens the run's own browser, or a further tab of it, as devharness does. A `browser` declaration is the shorter way to a second user.",
		Example: `launchChrome reference: "small phone test", width: 390, height: 844`,
		Params: schema.Params{
			holding(schema.NewPage, may("reference", schema.String, "The name by which `on` finds it. One that is open is used as it is.")),
			holding(schema.URL, may("url", schema.String, "The page to open.")),
			may("width", schema.Number, "The width of the page."),
			may("height", schema.Number, "The height of the page."),
			may("profile", schema.String, "The name of storage that lasts between runs."),
			may("forceNewInstance", schema.Boolean, "Give it cookies and storage of its own."),
			may("chromeArgs", schema.ListOf(schema.String), "Further switches for the browser."),
			may("headless", schema.Boolean, "Accepted for devharness. Only --headed opens a window."),
			may("autoConnect", schema.Boolean, "Accepted for devharness. seq always connects."),
			may("port", schema.Number, "Accepted for devharness. seq needs no port."),
		},
	}}}}
}
