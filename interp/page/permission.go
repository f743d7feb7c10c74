package page

import (
	"context"
	"maps"
	"slices"

	"github.com/go-rod/rod/lib/proto"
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

// Permissions lists the names that Emulation.Permissions may hold.
func Permissions() []string { return slices.Sorted(maps.Keys(permissions)) }

// granted includes the permission that an emulated position implies.
func (e Emulation) granted() []string {
	names := slices.Clone(e.Permissions)
	if e.Position != nil {
		names = append(names, "geolocation")
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// GrantsPermissions reports whether the emulation grants any. They belong to the browser, and outlast a context's tabs.
func (e Emulation) GrantsPermissions() bool { return len(e.granted()) > 0 }

func (c *Context) grant(permission proto.BrowserPermissionDescriptor) proto.Request {
	return proto.BrowserSetPermission{Permission: &permission, Setting: proto.BrowserPermissionSettingGranted, BrowserContextID: c.id}
}

// grantDefaults leaves a person's own profile as it is.
func (c *Context) grantDefaults() {
	if c.IsDefault() && c.browser.IsShared() {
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

// notificationScript keeps Notification.permission true to the setting, which the headless shell does not.
type notificationScript struct{ remove func(context.Context) error }

func (c *Context) showNotificationPermission(ctx context.Context, granted bool) (err error) {
	const code = `if (globalThis.Notification) Object.defineProperty(Notification, "permission", {get: () => granted ? "granted" : "denied"})`
	script := Noted[notificationScript](&c.Notes)
	if script.remove != nil {
		if err := script.remove(ctx); err != nil {
			return err
		}
	}
	script.remove, err = c.AddInitScript(ctx, InitScript{Code: code, Args: map[string]any{"granted": granted}, Now: true})
	return err
}

func (c *Context) changePermissions(ctx context.Context, before, next []string) error {
	if slices.Equal(before, next) {
		return nil
	}
	if len(before) > 0 {
		if err := c.browser.call(ctx, proto.BrowserResetPermissions{BrowserContextID: c.id}, nil); err != nil {
			return err
		}
		c.grantDefaults()
	}
	for _, name := range next {
		if err := c.browser.call(ctx, c.grant(permissions[name]), nil); err != nil {
			return err
		}
	}
	granted := slices.Contains(next, "notifications")
	if granted == slices.Contains(before, "notifications") || c.IsDefault() && c.browser.IsShared() {
		return nil
	}
	return c.showNotificationPermission(ctx, granted)
}
