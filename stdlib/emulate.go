package stdlib

import (
	"context"

	"seq/interp"
	"seq/interp/page"
	"seq/interp/pool"
	"seq/lang/schema"
)

// Emulate changes what the page is told about its surroundings.
func (library) Emulate() interp.Tool {
	var devices []string
	for _, device := range page.Devices() {
		devices = append(devices, device.Name)
	}
	position := schema.Record(field("latitude", schema.Number, ""), field("longitude", schema.Number, ""),
		schema.Field{Name: "accuracy", Type: schema.Number, Doc: "In metres.", Optional: true})
	params := schema.Params{
		may("colorScheme", schema.Enum("light", "dark", "no-preference"), "The preferred colour scheme."),
		may("reducedMotion", schema.Enum("reduce", "no-preference"), "Whether less motion is preferred."),
		may("forcedColors", schema.Enum("active", "none"), "Whether the system forces its own colours."),
		may("media", schema.Enum("screen", "print"), "Which style sheets apply."),
		may("locale", schema.String, "The language and region, such as de-DE."),
		may("timezone", schema.String, "The time zone, such as Europe/Berlin."),
		may("geolocation", position, "Where the device is. The page may read it without asking."),
		may("device", schema.Enum(devices...), "A phone or a tablet: its size, pixel ratio, touch and user agent."),
		may("mobile", schema.Boolean, "Lay the page out as a phone does, by its viewport tag."),
		may("touch", schema.Boolean, "Tell the page that the screen takes touches."),
		may("pixelRatio", schema.Number, "Device pixels for each CSS pixel."),
		may("userAgent", schema.String, "The browser's name for itself."),
		may("headers", schema.MapOf(schema.String),
			"Headers for the requests to the sequence's own site. They replace those set for it before."),
		may("origins", schema.ListOf(schema.String), "The sites that get `headers` instead, such as https://api.example.com."),
		may("permissions", schema.ListOf(schema.Enum(page.Permissions()...)),
			"What pages may do without asking. They replace those granted before."),
		may("offline", schema.Boolean, "Cut the page off from the network."),
		may("network", networkPresets, "Slow the network; `online` ends that."),
		may("cpuThrottling", schema.Number, "How many times slower scripts run, from 1 to 20."),
		may("clear", schema.Boolean, "First take back all that steps have emulated."),
	}
	var anyOne [][]string
	for _, name := range params.Names() {
		if name != "origins" {
			anyOne = append(anyOne, []string{name})
		}
	}
	return interp.Tool{Name: "emulate", Doc: "Changes what the page is told about its surroundings.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("emulate"), Params: params, OneOf: anyOne,
		Doc:     "Sets what is given, for all the browser's tabs, and leaves the rest as it is.",
		Example: `emulate colorScheme: "dark", locale: "de-DE"`,
	}, Run: onTab(emulate)}}}
}

func emulate(ctx context.Context, call *interp.Call, tab *page.Tab) (_ interp.Answer, err error) {
	next := tab.Context().Emulation()
	if call.Args.Bool("clear") {
		next, err = pool.Emulated(page.Emulation{}, call.Settings().Emulate, call.Site())
	}
	if err == nil {
		next, err = pool.Emulated(next, call.Args, call.Site())
	}
	if err != nil {
		return interp.Done(err)
	}
	return interp.Done(tab.Context().Emulate(ctx, next))
}
