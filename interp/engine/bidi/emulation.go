package bidi

import (
	"cmp"
	"context"
	"slices"

	"seq/interp/engine"
	"seq/interp/engine/internal/link"
)

// orNone gives nil, which ends an emulation, for the zero value.
func orNone[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

// lacking names what Firefox cannot emulate for one context, or is "".
func lacking(e engine.Emulation) string {
	switch {
	case e.Media.Type == "print" || e.Media.ColorScheme == "dark" || e.Media.ReducedMotion == "reduce" || e.Media.ForcedColors == "active":
		return "emulate a colour scheme or another media feature"
	case e.Screen.Mobile || e.Screen.Touch:
		return "emulate a phone or a touch screen"
	case e.Network != engine.Conditions{Offline: e.Network.Offline} || e.CPUSlowdown > 1:
		return "slow the network or the processor"
	}
	for _, name := range e.Permissions {
		if !slices.Contains([]string{"clipboard-write", "geolocation", "midi", "notifications"}, name) {
			return "grant " + name
		}
	}
	return ""
}

// granted leaves out writing to the clipboard, for which Firefox asks only a gesture.
func granted(e engine.Emulation) []string {
	return slices.DeleteFunc(e.Granted(), func(name string) bool { return name == "clipboard-write" })
}

func (c *userContext) Emulate(_ context.Context, next engine.Emulation) (engine.Change, error) {
	if what := lacking(next); what != "" {
		return nil, unable(what)
	}
	var before engine.Emulation
	c.browser.locked(func() { before, c.emulation = c.emulation, next })
	var calls []*link.Call
	send := func(differs bool, method string, with params) {
		if differs {
			with["userContexts"] = []string{c.id}
			calls = append(calls, c.browser.send(method, with))
		}
	}
	var place, network, viewport any
	if p := next.Position; p != nil {
		place = params{"latitude": p.Latitude, "longitude": p.Longitude, "accuracy": p.Accuracy}
	}
	if next.Network.Offline {
		network = params{"type": "offline"}
	}
	if width := cmp.Or(next.Screen.Width, c.options.Width); width > 0 {
		viewport = params{"width": width, "height": cmp.Or(next.Screen.Height, c.options.Height)}
	}
	send(before.Locale != next.Locale, "emulation.setLocaleOverride", params{"locale": orNone(next.Locale)})
	send(before.Timezone != next.Timezone, "emulation.setTimezoneOverride", params{"timezone": orNone(next.Timezone)})
	send(before.UserAgent != next.UserAgent, "emulation.setUserAgentOverride", params{"userAgent": orNone(next.UserAgent)})
	send(before.Position != next.Position, "emulation.setGeolocationOverride", params{"coordinates": place})
	send(before.Network != next.Network, "emulation.setNetworkConditions", params{"networkConditions": network})
	send(before.Screen.Width != next.Screen.Width || before.Screen.Height != next.Screen.Height,
		"browsingContext.setViewport", params{"viewport": viewport})
	send(before.Screen.Scale != next.Screen.Scale, "browsingContext.setViewport", params{"devicePixelRatio": orNone(next.Screen.Scale)})
	return engine.Change{{Wait: all(append(calls, c.changePermissions(granted(before), granted(next))...)...)}}, nil
}

// grant gives the context's permissions to the origin of a request for a document. Firefox takes them only for one origin at a time.
func (c *userContext) grant(origin string) {
	var names []string
	var isNew bool
	c.browser.locked(func() {
		isNew = origin != "" && !slices.Contains(c.origins, origin)
		if isNew {
			c.origins, names = append(c.origins, origin), granted(c.emulation)
		}
	})
	for _, name := range names {
		c.setPermission(name, "granted", origin)
	}
}

func (c *userContext) changePermissions(before, next []string) (calls []*link.Call) {
	var origins []string
	c.browser.locked(func() { origins = slices.Clone(c.origins) })
	for _, origin := range origins {
		for _, name := range before {
			if !slices.Contains(next, name) {
				c.setPermission(name, "prompt", origin)
			}
		}
		for _, name := range next {
			calls = append(calls, c.setPermission(name, "granted", origin))
		}
	}
	return calls
}

func (c *userContext) setPermission(name, state, origin string) *link.Call {
	request := params{"descriptor": params{"name": name}, "state": state, "origin": origin, "userContext": c.id}
	return c.browser.send("permissions.setPermission", request)
}

func (t *tab) SetViewport(ctx context.Context, width, height int) error {
	return t.send("browsingContext.setViewport", params{"viewport": params{"width": width, "height": height}}).Wait(ctx, nil)
}
