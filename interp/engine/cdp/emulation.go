package cdp

import (
	"cmp"
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
)

func (c *browserContext) Emulate(ctx context.Context, next engine.Emulation) (engine.Change, error) {
	c.mu.Lock()
	before := c.emulation
	c.emulation = next
	c.mu.Unlock()
	change, err := c.changePermissions(ctx, before.Granted(), next.Granted())
	if err != nil {
		return nil, err
	}
	change = append(change, c.guardDocuments())
	change = append(change, c.discardPrerenders()...)
	for _, w := range c.allWorkers() {
		w.emulate(before, next)
	}
	if before.Screen.Width != next.Screen.Width || before.Screen.Height != next.Screen.Height {
		for _, t := range c.allTabs() {
			t.setSize(0, 0)
		}
	}
	return append(change, c.inAllSessions(func(s *session) []*wire.Call { return s.emulate(before, next) })...), nil
}

// emulate sends what differs.
func (s *session) emulate(before, next engine.Emulation) (calls []*wire.Call) {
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
	send(before.Locale != next.Locale || before.UserAgent != next.UserAgent,
		proto.EmulationSetUserAgentOverride{UserAgent: next.UserAgent, AcceptLanguage: next.Locale})
	send(before.CPUSlowdown != next.CPUSlowdown, proto.EmulationSetCPUThrottlingRate{Rate: max(next.CPUSlowdown, 1)})
	send(before.Screen.Touch != next.Screen.Touch, proto.EmulationSetTouchEmulationEnabled{Enabled: next.Screen.Touch})
	send(before.Network != next.Network, networkConditions(next.Network))
	if s.isTop() {
		send(before.Screen != next.Screen && s.isShown(), s.tab.metrics(next.Screen))
		send(before.Position != next.Position, geolocation(next.Position))
	}
	return calls
}

// emulate sends what differs, of the little that a worker does not take from its page or its process.
func (w *worker) emulate(before, next engine.Emulation) {
	if before.Network != next.Network {
		w.Send(networkConditions(next.Network))
	}
	if before.Locale != next.Locale || before.UserAgent != next.UserAgent {
		w.Send(proto.NetworkSetUserAgentOverride{UserAgent: next.UserAgent, AcceptLanguage: next.Locale})
	}
}

func networkConditions(c engine.Conditions) proto.Request {
	return proto.NetworkEmulateNetworkConditions{
		Offline: c.Offline, Latency: float64(c.Latency) / float64(time.Millisecond),
		DownloadThroughput: cmp.Or(c.Down, -1), UploadThroughput: cmp.Or(c.Up, -1),
	}
}

func geolocation(p *engine.Position) proto.Request {
	if p == nil {
		return proto.EmulationClearGeolocationOverride{}
	}
	return proto.EmulationSetGeolocationOverride{Latitude: &p.Latitude, Longitude: &p.Longitude, Accuracy: &p.Accuracy}
}

// metrics takes the size from the tab's own viewport, else the device, else the context. With none, the window decides.
func (t *tab) metrics(screen engine.Screen) proto.EmulationSetDeviceMetricsOverride {
	t.mu.Lock()
	defer t.mu.Unlock()
	options := t.context.options
	request := proto.EmulationSetDeviceMetricsOverride{
		Width: cmp.Or(t.width, screen.Width, options.Width), Height: cmp.Or(t.height, screen.Height, options.Height),
		DeviceScaleFactor: screen.Scale, Mobile: screen.Mobile,
	}
	if request.Width > 0 {
		request.DeviceScaleFactor = cmp.Or(screen.Scale, 1)
	}
	return request
}

func (t *tab) setSize(width, height int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.width, t.height = width, height
}

func (t *tab) SetViewport(ctx context.Context, width, height int) error {
	t.setSize(width, height)
	return t.top().Call(ctx, t.metrics(t.context.current().emulation.Screen), nil)
}
