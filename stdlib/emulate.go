package stdlib

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"time"

	"seq/interp"
	"seq/interp/browser"
	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/schema"
)

// Emulate changes what the page is told about its surroundings.
func (library) Emulate() interp.Tool {
	var devices []string
	for _, device := range browser.Devices() {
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
		may("headers", schema.MapOf(schema.String), "Headers for every request of the page, to any site. They replace those set before."),
		may("offline", schema.Boolean, "Cut the page off from the network."),
		may("network", networkPresets, "Slow the network; `online` ends that."),
		may("cpuThrottling", schema.Number, "How many times slower scripts run, from 1 to 20."),
		may("clear", schema.Boolean, "First take back all that was emulated."),
	}
	var anyOne [][]string
	for _, name := range params.Names() {
		anyOne = append(anyOne, []string{name})
	}
	return interp.Tool{Name: "emulate", Doc: "Changes what the page is told about its surroundings.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("emulate"), Params: params, OneOf: anyOne,
		Doc:     "Sets what is given, for all the browser's tabs, and leaves the rest as it is.",
		Example: `emulate colorScheme: "dark", locale: "de-DE"`,
	}, Run: onTab(emulate)}}}
}

func emulate(ctx context.Context, call *interp.Call, tab *browser.Tab) (interp.Answer, error) {
	args, next := call.Args, tab.Context().Emulation()
	if args.Bool("clear") {
		next = browser.Emulation{}
	}
	for _, device := range browser.Devices() {
		if device.Name == args.String("device") {
			next.Screen, next.UserAgent = device.Screen, device.UserAgent
		}
	}
	if args.Has("network") {
		next.Network = conditionsOf(args.String("network"))
	}
	setGiven(args, map[string]*string{
		"colorScheme": &next.Media.ColorScheme, "reducedMotion": &next.Media.ReducedMotion, "forcedColors": &next.Media.ForcedColors,
		"media": &next.Media.Type, "locale": &next.Locale, "timezone": &next.Timezone, "userAgent": &next.UserAgent,
	})
	setGiven(args, map[string]*bool{"mobile": &next.Screen.Mobile, "touch": &next.Screen.Touch, "offline": &next.Network.Offline})
	setGiven(args, map[string]*float64{"pixelRatio": &next.Screen.Scale, "cpuThrottling": &next.CPUSlowdown})
	err := cmp.Or(inRange(call, "pixelRatio", 0.5, 10), inRange(call, "cpuThrottling", 1, 20), checkLocale(next.Locale))
	if args.Has("headers") && err == nil {
		next.Headers, err = headersOf(args)
	}
	if args.Has("geolocation") && err == nil {
		next.Position, err = positionOf(args.Object("geolocation"))
	}
	if err != nil {
		return interp.Done(err)
	}
	return interp.Done(tab.Context().Emulate(ctx, next))
}

func setGiven[T any](args *value.Object, fields map[string]*T) {
	for name, to := range fields {
		if given, ok := args.Get(name).(T); ok {
			*to = given
		}
	}
}

var localeForm = regexp.MustCompile(`^([a-zA-Z]{2,3}(-[a-zA-Z0-9]{1,8})*)?$`)

func checkLocale(locale string) error {
	if !localeForm.MatchString(locale) {
		return fault.New(fault.BadArgs, "%q is not a locale", locale).WithNext("Write it like de or de-DE.")
	}
	return nil
}

func positionOf(place *value.Object) (*browser.Position, error) {
	position := &browser.Position{Latitude: place.Number("latitude"), Longitude: place.Number("longitude"), Accuracy: place.Number("accuracy")}
	if math.Abs(position.Latitude) > 90 || math.Abs(position.Longitude) > 180 || position.Accuracy < 0 {
		return nil, fault.New(fault.BadArgs, "%s is no place on Earth", value.Show(place)).WithNext("A latitude is from -90 to 90, and a longitude from -180 to 180.")
	}
	return position, nil
}

// conditionsOf gives devharness's figures for a preset.
func conditionsOf(preset string) browser.Conditions {
	const kibit = 1024 / 8
	return map[string]browser.Conditions{
		"offline": {Offline: true},
		"slow-3g": {Latency: 2 * time.Second, Down: 50 * kibit, Up: 50 * kibit},
		"fast-3g": {Latency: 562500 * time.Microsecond, Down: 1638 * kibit, Up: 750 * kibit},
		"fast-4g": {Latency: 170 * time.Millisecond, Down: 4096 * kibit, Up: 3072 * kibit},
	}[preset]
}
