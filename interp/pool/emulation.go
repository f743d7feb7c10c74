package pool

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"seq/interp"
	"seq/interp/engine/cdp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/schema"
)

// EmulationChange is what the arguments of `emulate` set. What is nil or empty stays as it is.
type EmulationChange struct {
	ColorScheme string `is:"chromium" portable:"light no-preference" enum:"light dark no-preference" doc:"The preferred colour scheme."`

	ReducedMotion string `is:"chromium" portable:"no-preference" enum:"reduce no-preference" doc:"Whether less motion is preferred."`

	ForcedColors string `is:"chromium" portable:"none" enum:"active none" doc:"Whether the system forces its own colours."`

	Media       string    `is:"chromium" portable:"screen" enum:"screen print" doc:"Which style sheets apply."`
	Locale      *string   `doc:"The language and region, such as de-DE."`
	Timezone    *string   `doc:"The time zone, such as Europe/Berlin."`
	Geolocation *position `doc:"Where the device is. The page may read it without asking."`
	Device      device    `is:"chromium" doc:"A phone or a tablet: its size, pixel ratio, touch and user agent."`
	Mobile      *bool     `is:"chromium" doc:"Lay the page out as a phone does, by its viewport tag."`
	Touch       *bool     `is:"chromium" doc:"Tell the page that the screen takes touches."`
	PixelRatio  float64   `min:"0.5" max:"10" doc:"Device pixels for each CSS pixel."`
	UserAgent   *string   `doc:"The browser's name for itself."`

	Headers map[string]string `doc:"Headers for the requests to the sequence's own site. They replace those set for it before."`
	Origins []string          `doc:"The sites that get [headers] instead, such as https://api.example.com; [*] is all."`

	Permissions permissions `is:"chromium" doc:"What pages may do without asking. They replace those granted before."`

	Offline *bool `doc:"Cut the page off from the network."`

	Network NetworkPreset `is:"chromium" doc:"Slow the network; [online] ends that."`

	CPUThrottling float64 `is:"chromium" portable:"1" min:"1" max:"20" doc:"How many times slower scripts run, from 1 to 20."`
}

type position struct {
	Latitude  float64 `is:"required" json:"latitude"`
	Longitude float64 `is:"required" json:"longitude"`
	Accuracy  float64 `json:"accuracy,omitempty" doc:"In metres."`
}

type device string

func (device) Type() *schema.Type {
	var names []string
	for _, known := range cdp.Devices() {
		names = append(names, known.Name)
	}
	return schema.Enum(names...)
}

type permissions []string

func (permissions) Portable() []string {
	return []string{"clipboard-write", "geolocation", "midi", "notifications"}
}

func (permissions) Type() *schema.Type { return schema.ListOf(schema.Enum(cdp.Permissions()...)) }

// Emulation returns the one that [emulate] in seq.toml asks for. site is the origin of the sequence's own.
func Emulation(settings *value.Object, site string) (page.Emulation, error) {
	change, err := interp.Decode[EmulationChange](settings)
	if err != nil {
		return page.Emulation{}, err
	}
	return change.Applied(page.Emulation{}, site)
}

// Applied returns an emulation with the change made. site is the origin of the sequence's own.
func (c EmulationChange) Applied(next page.Emulation, site string) (page.Emulation, error) {
	for _, device := range cdp.Devices() {
		if device.Name == string(c.Device) {
			next.Screen, next.UserAgent = device.Screen, device.UserAgent
		}
	}
	if c.Network != "" {
		next.Network = c.Network.Conditions()
	}
	next.Media.ColorScheme = cmp.Or(c.ColorScheme, next.Media.ColorScheme)
	next.Media.ReducedMotion = cmp.Or(c.ReducedMotion, next.Media.ReducedMotion)
	next.Media.ForcedColors = cmp.Or(c.ForcedColors, next.Media.ForcedColors)
	next.Media.Type = cmp.Or(c.Media, next.Media.Type)
	next.Screen.Scale = cmp.Or(c.PixelRatio, next.Screen.Scale)
	next.CPUSlowdown = cmp.Or(c.CPUThrottling, next.CPUSlowdown)
	setGiven(&next.Locale, c.Locale)
	setGiven(&next.Timezone, c.Timezone)
	setGiven(&next.UserAgent, c.UserAgent)
	setGiven(&next.Screen.Mobile, c.Mobile)
	setGiven(&next.Screen.Touch, c.Touch)
	setGiven(&next.Network.Offline, c.Offline)
	if c.Permissions != nil {
		next.Permissions = append([]string(nil), c.Permissions...)
	}
	err := checkLocale(next.Locale)
	if (c.Headers != nil || c.Origins != nil) && err == nil {
		next.Headers, err = c.headersByOrigin(next.Headers, site)
	}
	if c.Geolocation != nil && err == nil {
		next.Position, err = (*page.Position)(c.Geolocation), c.Geolocation.check()
	}
	return next, err
}

func setGiven[T any](to, given *T) {
	if given != nil {
		*to = *given
	}
}

// headersByOrigin returns a copy of before in which the origins that the arguments mean have their headers.
func (c EmulationChange) headersByOrigin(before map[string]map[string]string, site string) (map[string]map[string]string, error) {
	origins := []string{site}
	switch {
	case c.Headers == nil:
		return nil, fault.New(fault.BadArgs, "`origins` says where `headers` go, and there are none")
	case c.Origins != nil:
		origins = c.Origins
	case site == "":
		return nil, fault.New(fault.BadArgs, "`headers` go to the sequence's own site, and it has none yet").
			WithNext(`Set baseUrl in seq.toml, or name the site with origins: ["https://example.com"].`)
	}
	next := map[string]map[string]string{}
	maps.Copy(next, before)
	for _, written := range origins {
		if written == page.AnyOrigin {
			next[written] = c.Headers
			continue
		}
		origin := interp.OriginOf(written)
		_, rest, _ := strings.Cut(written, "://")
		_, rest, _ = strings.Cut(rest, "/")
		if origin == "" || rest != "" || strings.Contains(written, "*") {
			return nil, fault.New(fault.BadArgs, "%q is not an origin", written).
				WithNext("Write it like https://api.example.com, with no path and no *. A * alone means every site.")
		}
		next[origin] = c.Headers
	}
	return next, CheckHeaders(c.Headers)
}

var localeForm = regexp.MustCompile(`^([a-zA-Z]{2,3}(-[a-zA-Z0-9]{1,8})*)?$`)

func checkLocale(locale string) error {
	if !localeForm.MatchString(locale) {
		return fault.New(fault.BadArgs, "%q is not a locale", locale).WithNext("Write it like de or de-DE.")
	}
	return nil
}

func (p position) check() error {
	if math.Abs(p.Latitude) <= 90 && math.Abs(p.Longitude) <= 180 && p.Accuracy >= 0 {
		return nil
	}
	return fault.New(fault.BadArgs, "%s is no place on Earth", value.JSON(p)).
		WithNext("A latitude is from -90 to 90, and a longitude from -180 to 180.")
}

// NetworkPreset names a speed of the network.
type NetworkPreset string

// Type makes it an interp.Typed.
func (NetworkPreset) Type() *schema.Type {
	return schema.Enum("offline", "slow-3g", "fast-3g", "fast-4g", "online")
}

// Portable lists those that every engine has.
func (NetworkPreset) Portable() []string { return []string{"offline", "online"} }

// Conditions gives the preset's figures.
func (preset NetworkPreset) Conditions() page.Conditions {
	const kibit = 1024 / 8
	return map[NetworkPreset]page.Conditions{
		"offline": {Offline: true},
		"slow-3g": {Latency: 2 * time.Second, Down: 50 * kibit, Up: 50 * kibit},
		"fast-3g": {Latency: 562500 * time.Microsecond, Down: 1638 * kibit, Up: 750 * kibit},
		"fast-4g": {Latency: 170 * time.Millisecond, Down: 4096 * kibit, Up: 3072 * kibit},
	}[preset]
}

// HeaderName matches what can be the name of a header.
var HeaderName = regexp.MustCompile("^[-!#$%&'*+.^_`|~0-9A-Za-z]+$")

// CheckHeaders fails on a header that cannot be sent.
func CheckHeaders(headers map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if !HeaderName.MatchString(name) {
			return fault.New(fault.BadArgs, "%q cannot be the name of a header", name)
		}
		if strings.ContainsAny(headers[name], "\r\n\x00") {
			return fault.New(fault.BadArgs, "the header %s holds a line break", name)
		}
	}
	return nil
}
