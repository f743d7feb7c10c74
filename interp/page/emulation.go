package page

import (
	"cmp"
	"context"
	"maps"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/fault"
	"seq/interp/page/internal/cdp"
)

// Emulation is what a context's pages are told about their surroundings. The zero value of a field leaves the truth.
type Emulation struct {
	Media                       Media
	Locale, Timezone, UserAgent string
	Screen                      Screen
	Position                    *Position
	// Headers go with the requests to each origin. The maps are replaced, never changed.
	Headers map[string]map[string]string
	// Permissions are granted to every site, by the names that Permissions lists.
	Permissions []string
	Network     Conditions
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

// Emulate changes what all the context's tabs, frames and workers are told, later ones too. If the browser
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
	if err := c.changePermissions(ctx, before.granted(), next.granted()); err != nil {
		return err
	}
	if !maps.EqualFunc(before.Headers, next.Headers, maps.Equal) {
		if err := c.spreadInterception(ctx); err != nil {
			return err
		}
	}
	for _, w := range c.allWorkers() {
		w.emulate(before, next)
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
	send(before.Network != next.Network, next.Network.request())
	if s.isTop() {
		send(before.Screen != next.Screen, s.tab.metrics(next.Screen))
		send(before.Position != next.Position, next.Position.override())
	}
	return calls
}

// emulate sends what differs, of the little that a worker does not take from its page or its process.
func (w *worker) emulate(before, next Emulation) {
	if before.Network != next.Network {
		w.Send(next.Network.request())
	}
	if before.Locale != next.Locale || before.UserAgent != next.UserAgent {
		w.Send(proto.NetworkSetUserAgentOverride{UserAgent: next.UserAgent, AcceptLanguage: next.Locale})
	}
}

func (c Conditions) request() proto.Request {
	return proto.NetworkEmulateNetworkConditions{
		Offline: c.Offline, Latency: float64(c.Latency) / float64(time.Millisecond),
		DownloadThroughput: cmp.Or(c.Down, -1), UploadThroughput: cmp.Or(c.Up, -1),
	}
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
