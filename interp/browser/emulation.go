package browser

import (
	"cmp"
	"context"
	"maps"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/browser/internal/cdp"
	"seq/interp/fault"
)

// Emulation is what a context's pages are told about their surroundings. The zero value of a field leaves the truth.
type Emulation struct {
	Media                       Media
	Locale, Timezone, UserAgent string
	Screen                      Screen
	Position                    *Position
	// Headers go with every request. The map is replaced, never changed.
	Headers map[string]string
	Network Conditions
	// CPUSlowdown is a factor.
	CPUSlowdown float64
}

// Media is what media queries see.
type Media struct{ Type, ColorScheme, ReducedMotion, ForcedColors string }

// Screen is a device's display.
type Screen struct {
	Width, Height int
	Scale         float64
	Mobile, Touch bool
}

// Position is a place on Earth, with its accuracy in metres.
type Position struct{ Latitude, Longitude, Accuracy float64 }

// Conditions slow the network. The rates are in bytes a second.
type Conditions struct {
	Offline  bool
	Latency  time.Duration
	Down, Up float64
}

type size struct{ width, height int }

// Emulation returns what is being emulated.
func (c *Context) Emulation() Emulation {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.emulation
}

// Emulate changes what all the context's tabs and frames are told, later ones too. If the browser
// refuses any of it, nothing changes.
func (c *Context) Emulate(ctx context.Context, next Emulation) error {
	before := c.Emulation()
	err := c.changeEmulation(ctx, before, next)
	if fault.CodeOf(err) == fault.ToolFailed {
		_ = c.changeEmulation(ctx, next, before) // The first refusal is the one to report.
		return fault.New(fault.BadArgs, "%s", asFault(ctx, err).Message).WithNext("A locale looks like de-DE, and a time zone like Europe/Berlin.")
	}
	return err
}

func (c *Context) changeEmulation(ctx context.Context, before, next Emulation) error {
	c.mu.Lock()
	first := !c.emulating
	c.emulation, c.emulating = next, true
	c.mu.Unlock()
	if first {
		c.onSession(func(s *session) { s.emulate(Emulation{}, c.Emulation()) })
	}
	if (before.Position == nil) != (next.Position == nil) {
		permit := proto.BrowserSetPermission{Permission: &proto.BrowserPermissionDescriptor{Name: "geolocation"}, Setting: "granted", BrowserContextID: c.id}
		if next.Position == nil {
			permit.Setting = "prompt"
		}
		if err := c.browser.call(ctx, permit, nil); err != nil {
			return err
		}
	}
	for _, tab := range c.Tabs() {
		tab.beginAction()
		if before.Screen.Width != next.Screen.Width || before.Screen.Height != next.Screen.Height {
			tab.locked(func() { tab.viewport = size{} })
		}
	}
	return c.spread(ctx, func(s *session) []*cdp.Call { return s.emulate(before, next) })
}

// emulate sends what differs.
func (s *session) emulate(before, next Emulation) (calls []*cdp.Call) {
	send := func(differs bool, request proto.Request) {
		if differs {
			calls = append(calls, s.Send(request))
		}
	}
	send(before.Media != next.Media, proto.EmulationSetEmulatedMedia{Media: next.Media.Type, Features: []*proto.EmulationMediaFeature{
		{Name: "prefers-color-scheme", Value: next.Media.ColorScheme},
		{Name: "prefers-reduced-motion", Value: next.Media.ReducedMotion},
		{Name: "forced-colors", Value: next.Media.ForcedColors},
	}})
	send(before.Locale != next.Locale, proto.EmulationSetLocaleOverride{Locale: next.Locale})
	send(before.Timezone != next.Timezone, proto.EmulationSetTimezoneOverride{TimezoneID: next.Timezone})
	send(before.Locale != next.Locale || before.UserAgent != next.UserAgent, proto.EmulationSetUserAgentOverride{UserAgent: next.UserAgent, AcceptLanguage: next.Locale})
	send(before.CPUSlowdown != next.CPUSlowdown, proto.EmulationSetCPUThrottlingRate{Rate: max(next.CPUSlowdown, 1)})
	send(before.Screen.Touch != next.Screen.Touch, proto.EmulationSetTouchEmulationEnabled{Enabled: next.Screen.Touch})
	send(before.Network != next.Network, proto.NetworkEmulateNetworkConditions{
		Offline: next.Network.Offline, Latency: float64(next.Network.Latency) / float64(time.Millisecond),
		DownloadThroughput: cmp.Or(next.Network.Down, -1), UploadThroughput: cmp.Or(next.Network.Up, -1),
	})
	if !maps.Equal(before.Headers, next.Headers) {
		headers := map[string]string{}
		maps.Copy(headers, next.Headers)
		calls = append(calls, s.SendRaw("Network.setExtraHTTPHeaders", map[string]any{"headers": headers}))
	}
	if s.isTop() {
		send(before.Screen != next.Screen, s.tab.metrics(next.Screen))
		send(before.Position != next.Position, next.Position.override())
	}
	return calls
}

func (p *Position) override() proto.Request {
	if p == nil {
		return proto.EmulationClearGeolocationOverride{}
	}
	return proto.EmulationSetGeolocationOverride{Latitude: &p.Latitude, Longitude: &p.Longitude, Accuracy: &p.Accuracy}
}

// metrics takes the size from the tab's own viewport, else the device, else the context. With none, the window decides.
func (t *Tab) metrics(screen Screen) proto.EmulationSetDeviceMetricsOverride {
	var own size
	t.locked(func() { own = t.viewport })
	options := t.context.options
	request := proto.EmulationSetDeviceMetricsOverride{
		Width: cmp.Or(own.width, screen.Width, options.Width), Height: cmp.Or(own.height, screen.Height, options.Height),
		DeviceScaleFactor: screen.Scale, Mobile: screen.Mobile,
	}
	if request.Width > 0 {
		request.DeviceScaleFactor = cmp.Or(screen.Scale, 1)
	}
	return request
}

// SetViewport sets the size of this tab's page, in CSS pixels.
func (t *Tab) SetViewport(ctx context.Context, width, height int) error {
	t.locked(func() { t.viewport = size{width, height} })
	// The page hears of it in its next frame, which the next settling waits for.
	if err := t.Call(ctx, nil, "markAction", nil); err != nil {
		return err
	}
	t.beginAction()
	return t.call(ctx, t.top, t.metrics(t.context.Emulation().Screen), nil)
}
