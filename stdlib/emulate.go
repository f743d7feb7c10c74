package stdlib

import (
	"cmp"
	"context"
	"maps"
	"math"
	"regexp"
	"strings"
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/value"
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
		next, err = emulated(page.Emulation{}, call.Settings().Emulate, call.Site())
	}
	if err == nil {
		next, err = emulated(next, call.Args, call.Site())
	}
	if err != nil {
		return interp.Done(err)
	}
	return interp.Done(tab.Context().Emulate(ctx, next))
}

// emulated returns an emulation as the arguments of `emulate` change it. site is the origin of the sequence's own.
func emulated(next page.Emulation, args *value.Object, site string) (page.Emulation, error) {
	for _, device := range page.Devices() {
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
	if args.Has("permissions") {
		next.Permissions = args.Strings("permissions")
	}
	err := cmp.Or(argInRange(args, "pixelRatio", 0.5, 10), argInRange(args, "cpuThrottling", 1, 20), checkLocale(next.Locale))
	if (args.Has("headers") || args.Has("origins")) && err == nil {
		next.Headers, err = headersByOrigin(next.Headers, args, site)
	}
	if args.Has("geolocation") && err == nil {
		next.Position, err = positionOf(args.Object("geolocation"))
	}
	return next, err
}

// headersByOrigin returns a copy of before in which the origins that the arguments mean have their headers.
func headersByOrigin(before map[string]map[string]string, args *value.Object, site string) (map[string]map[string]string, error) {
	origins := []string{site}
	switch {
	case !args.Has("headers"):
		return nil, fault.New(fault.BadArgs, "`origins` says where `headers` go, and there are none")
	case args.Has("origins"):
		origins = args.Strings("origins")
	case site == "":
		return nil, fault.New(fault.BadArgs, "`headers` go to the sequence's own site, and it has none yet").
			WithNext(`Set baseUrl in seq.toml, or name the site with origins: ["https://example.com"].`)
	}
	headers, err := headersOf(args)
	next := map[string]map[string]string{}
	maps.Copy(next, before)
	for _, written := range origins {
		origin := interp.OriginOf(written)
		if origin == "" || afterOrigin(written) != "" || strings.Contains(written, "*") {
			return nil, fault.New(fault.BadArgs, "%q is not an origin", written).
				WithNext("Write it like https://api.example.com, with no path and no *.")
		}
		next[origin] = headers
	}
	return next, err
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

func positionOf(place *value.Object) (*page.Position, error) {
	position := &page.Position{Latitude: place.Number("latitude"), Longitude: place.Number("longitude"), Accuracy: place.Number("accuracy")}
	if math.Abs(position.Latitude) > 90 || math.Abs(position.Longitude) > 180 || position.Accuracy < 0 {
		return nil, fault.New(fault.BadArgs, "%s is no place on Earth", value.Show(place)).WithNext("A latitude is from -90 to 90, and a longitude from -180 to 180.")
	}
	return position, nil
}

// conditionsOf gives devharness's figures for a preset.
func conditionsOf(preset string) page.Conditions {
	const kibit = 1024 / 8
	return map[string]page.Conditions{
		"offline": {Offline: true},
		"slow-3g": {Latency: 2 * time.Second, Down: 50 * kibit, Up: 50 * kibit},
		"fast-3g": {Latency: 562500 * time.Microsecond, Down: 1638 * kibit, Up: 750 * kibit},
		"fast-4g": {Latency: 170 * time.Millisecond, Down: 4096 * kibit, Up: 3072 * kibit},
	}[preset]
}
