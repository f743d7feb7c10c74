package pool

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"strings"
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/value"
)

// Emulated returns an emulation as the arguments of `emulate` change it. site is the origin of the sequence's own.
func Emulated(next page.Emulation, args *value.Object, site string) (page.Emulation, error) {
	for _, device := range page.Devices() {
		if device.Name == args.String("device") {
			next.Screen, next.UserAgent = device.Screen, device.UserAgent
		}
	}
	if args.Has("network") {
		next.Network = ConditionsOf(args.String("network"))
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
	headers, err := HeadersOf(args)
	next := map[string]map[string]string{}
	maps.Copy(next, before)
	for _, written := range origins {
		origin := interp.OriginOf(written)
		_, rest, _ := strings.Cut(written, "://")
		_, rest, _ = strings.Cut(rest, "/")
		if origin == "" || rest != "" || strings.Contains(written, "*") {
			return nil, fault.New(fault.BadArgs, "%q is not an origin", written).
				WithNext("Write it like https://api.example.com, with no path and no *.")
		}
		next[origin] = headers
	}
	return next, err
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

// ConditionsOf gives the figures of a network preset.
func ConditionsOf(preset string) page.Conditions {
	const kibit = 1024 / 8
	return map[string]page.Conditions{
		"offline": {Offline: true},
		"slow-3g": {Latency: 2 * time.Second, Down: 50 * kibit, Up: 50 * kibit},
		"fast-3g": {Latency: 562500 * time.Microsecond, Down: 1638 * kibit, Up: 750 * kibit},
		"fast-4g": {Latency: 170 * time.Millisecond, Down: 4096 * kibit, Up: 3072 * kibit},
	}[preset]
}

func setGiven[T any](args *value.Object, fields map[string]*T) {
	for name, to := range fields {
		if given, ok := args.Get(name).(T); ok {
			*to = given
		}
	}
}

func argInRange(args *value.Object, param string, least, most float64) error {
	if n := args.Number(param); args.Has(param) && (n < least || n > most) {
		return fault.New(fault.BadArgs, "`%s` must be from %s to %s, not %s", param, value.Text(least), value.Text(most), value.Text(n))
	}
	return nil
}

// HeaderName matches what can be the name of a header.
var HeaderName = regexp.MustCompile("^[-!#$%&'*+.^_`|~0-9A-Za-z]+$")

// HeadersOf returns the argument `headers`, and fails on one that cannot be sent.
func HeadersOf(args *value.Object) (map[string]string, error) {
	headers := map[string]string{}
	for name, v := range args.Object("headers").All() {
		headers[name] = value.Text(v)
		if !HeaderName.MatchString(name) {
			return nil, fault.New(fault.BadArgs, "%q cannot be the name of a header", name)
		}
		if strings.ContainsAny(headers[name], "\r\n\x00") {
			return nil, fault.New(fault.BadArgs, "the header %s holds a line break", name)
		}
	}
	return headers, nil
}
