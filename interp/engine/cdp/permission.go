package cdp

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
)

// permissions holds the browser's descriptor of each permission that can be granted, by the name that Playwright gives it too.
var permissions = map[string]proto.BrowserPermissionDescriptor{
	"accelerometer":        {Name: "accelerometer"},
	"ambient-light-sensor": {Name: "ambient-light-sensor"},
	"background-sync":      {Name: "background-sync"},
	"camera":               {Name: "camera"},
	"clipboard-read":       {Name: "clipboard-read"},
	"clipboard-write":      {Name: "clipboard-write", AllowWithoutSanitization: true},
	"geolocation":          {Name: "geolocation"},
	"gyroscope":            {Name: "gyroscope"},
	"idle-detection":       {Name: "idle-detection"},
	"local-fonts":          {Name: "local-fonts"},
	"local-network-access": {Name: "local-network-access"},
	"magnetometer":         {Name: "magnetometer"},
	"microphone":           {Name: "microphone"},
	"midi":                 {Name: "midi"},
	"midi-sysex":           {Name: "midi", Sysex: true},
	"notifications":        {Name: "notifications"},
	"payment-handler":      {Name: "payment-handler"},
	"persistent-storage":   {Name: "persistent-storage"},
	"screen-wake-lock":     {Name: "screen-wake-lock"},
	"storage-access":       {Name: "storage-access"},
	"window-management":    {Name: "window-management"},
}

// givenUnasked names what a person's browser allows any page, and the headless shell would refuse.
// Writing to the clipboard still takes a gesture.
var givenUnasked = []string{"clipboard-write", "screen-wake-lock", "background-sync", "accelerometer", "payment-handler"}

// leaveNothing names the permissions of which nothing stays in a context once they are taken back.
var leaveNothing = []string{"clipboard-read", "clipboard-write", "geolocation"}

// Permissions lists the names that Emulation.Permissions may hold.
func Permissions() []string { return slices.Sorted(maps.Keys(permissions)) }

func (c *browserContext) grant(permission proto.BrowserPermissionDescriptor) proto.Request {
	return proto.BrowserSetPermission{Permission: &permission, Setting: proto.BrowserPermissionSettingGranted, BrowserContextID: c.id}
}

// grantDefaults leaves a person's own profile as it is.
func (c *browserContext) grantDefaults() {
	if c.isPersons() {
		return
	}
	for _, name := range givenUnasked {
		c.browser.conn.Root().Send(c.grant(proto.BrowserPermissionDescriptor{Name: name}))
	}
	// The headless shell tells a page that notifications are denied, whatever is set. Other browsers then say the same.
	c.browser.conn.Root().Send(proto.BrowserSetPermission{
		Permission: new(permissions["notifications"]), Setting: proto.BrowserPermissionSettingDenied, BrowserContextID: c.id,
	})
}

func (c *browserContext) resetPermissions(ctx context.Context) error {
	err := c.browser.conn.Root().Call(ctx, proto.BrowserResetPermissions{BrowserContextID: c.id}, nil)
	c.grantDefaults()
	return err
}

// changePermissions also keeps Notification.permission true to the setting, which the headless shell does not.
func (c *browserContext) changePermissions(ctx context.Context, before, next []string) (engine.Change, error) {
	if slices.Equal(before, next) {
		return nil, nil
	}
	if slices.ContainsFunc(next, func(name string) bool { return !slices.Contains(leaveNothing, name) }) {
		c.residue.note("a permission was granted whose use the browser may remember")
	}
	root := c.browser.conn.Root()
	if len(before) > 0 {
		if err := c.resetPermissions(ctx); err != nil {
			return nil, err
		}
	}
	for _, name := range next {
		if err := root.Call(ctx, c.grant(permissions[name]), nil); err != nil {
			return nil, err
		}
	}
	granted := slices.Contains(next, "notifications")
	if granted == slices.Contains(before, "notifications") || c.isPersons() {
		return nil, nil
	}
	var removed, added engine.Change
	if c.removeNotificationScript != nil {
		removed = c.removeNotificationScript(ctx)
	}
	const code = `if (globalThis.Notification) Object.defineProperty(Notification, "permission", {get: () => %t ? "granted" : "denied"})`
	added, c.removeNotificationScript = c.AddScript(engine.Preload{Source: fmt.Sprintf(code, granted), Now: true})
	return append(removed, added...), nil
}
