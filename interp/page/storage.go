package page

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/fault"
)

// Cookie is a cookie as the protocol spells it.
type Cookie struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// URL, when a cookie is set, stands in for Domain.
	URL    string `json:"url,omitempty"`
	Domain string `json:"domain,omitempty"`
	Path   string `json:"path,omitempty"`
	// Expires is in seconds since 1970; -1 when read, and 0 when set, means at the end of the session.
	Expires      float64         `json:"expires,omitempty"`
	HTTPOnly     bool            `json:"httpOnly,omitempty"`
	Secure       bool            `json:"secure,omitempty"`
	SameSite     string          `json:"sameSite,omitempty"`
	PartitionKey json.RawMessage `json:"partitionKey,omitempty"`
}

// Cookies returns those that go with a request to the address.
func (t *Tab) Cookies(ctx context.Context, address string) ([]Cookie, error) {
	var reply struct{ Cookies []Cookie }
	err := t.call(ctx, t.top, proto.NetworkGetCookies{Urls: []string{address}}, &reply)
	return reply.Cookies, err
}

// SetCookie fails if the browser does not take the cookie.
func (t *Tab) SetCookie(ctx context.Context, cookie Cookie) error {
	reply := struct{ Success bool }{Success: true}
	err := t.await(ctx, &reply, t.top.SendRaw("Network.setCookie", cookie))
	if fault.CodeOf(err) == fault.ToolFailed || err == nil && !reply.Success {
		return fault.New(fault.BadArgs, "the browser does not take the cookie %q", cookie.Name).
			WithNext("See that its name and value hold no `;` or control character, that its domain fits, and that `sameSite: \"None\"` and a __Secure- or __Host- name come with `secure: true`.")
	}
	return err
}

// RemoveCookie removes a cookie that Cookies gave.
func (t *Tab) RemoveCookie(ctx context.Context, cookie Cookie) error {
	return t.await(ctx, nil, t.top.SendRaw("Network.deleteCookies", Cookie{Name: cookie.Name, Domain: cookie.Domain, Path: cookie.Path, PartitionKey: cookie.PartitionKey}))
}

// Storage calls a function of lazy/storage.js, on the storage of the top page's origin.
func (t *Tab) Storage(ctx context.Context, function string, result any, args ...any) error {
	return t.Call(ctx, ScriptNamed("storage"), function, result, args...)
}

// ClearStorage empties the cookies, localStorage, sessionStorage or indexedDB of the top page's origin.
func (t *Tab) ClearStorage(ctx context.Context, kind string) error {
	if strings.HasSuffix(kind, "Storage") {
		return t.Storage(ctx, "clearArea", nil, kind)
	}
	origin := originOf(t.URL())
	if origin == "" {
		return fault.New(fault.BadArgs, "%s has no %s", t.URL(), kind).WithNext("Open a page of the site first.")
	}
	if kind == "cookies" {
		return t.call(ctx, t.top, proto.StorageClearDataForOrigin{Origin: origin, StorageTypes: kind}, nil)
	}
	var databases []struct{ Name string }
	err := t.Storage(ctx, "listDatabases", &databases)
	for i := 0; i < len(databases) && err == nil; i++ {
		// Unlike a script, this also closes the connections that would keep the database from going.
		err = t.call(ctx, t.top, proto.IndexedDBDeleteDatabase{SecurityOrigin: origin, DatabaseName: databases[i].Name}, nil)
	}
	return err
}

// originOf returns "" for all but an http(s) address.
func originOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") {
		return parsed.Scheme + "://" + parsed.Host
	}
	return ""
}

func (c *Context) noteOrigin(address string) {
	const most = 100
	origin := originOf(address)
	c.mu.Lock()
	defer c.mu.Unlock()
	if origin != "" && !slices.Contains(c.origins, origin) {
		c.origins = bounded(c.origins, origin, most, nil)
	}
}

// Saved is a copy of a context's cookies, and of the localStorage and IndexedDB of the origins that it showed.
type Saved struct {
	cookies []Cookie
	origins map[string]json.RawMessage
	// Emulation is what the context emulated.
	Emulation Emulation
}

type cookieJar struct {
	Cookies []Cookie                      `json:"cookies,omitempty"`
	Context proto.BrowserBrowserContextID `json:"browserContextId,omitempty"`
}

// save copies the context's storage.
func (c *Context) save(ctx context.Context) (*Saved, error) {
	var jar cookieJar
	if err := c.browser.call(ctx, proto.StorageGetCookies{BrowserContextID: c.id}, &jar); err != nil {
		return nil, err
	}
	saved := &Saved{cookies: jar.Cookies, origins: map[string]json.RawMessage{}, Emulation: c.Emulation()}
	for i, cookie := range saved.cookies {
		saved.cookies[i].Expires = max(cookie.Expires, 0)
	}
	copyOut := func(tab *Tab, origin string) error {
		var dump json.RawMessage
		err := tab.Storage(ctx, "dumpOrigin", &dump)
		if err == nil && string(dump) != "null" && dump != nil {
			saved.origins[origin] = dump
		}
		return err
	}
	c.mu.Lock()
	left := slices.Clone(c.origins)
	c.mu.Unlock()
	for _, tab := range c.Tabs() {
		// A tab that is blocked or shows an error page leaves its origin to the visit below.
		if i := slices.Index(left, originOf(tab.URL())); i >= 0 && copyOut(tab, left[i]) == nil {
			left = slices.Delete(left, i, i+1)
		}
	}
	if len(left) == 0 {
		return saved, nil
	}
	spare, err := c.NewTab(ctx)
	if err != nil {
		return nil, err
	}
	defer spare.Close(ctx) // It goes with the context at the latest.
	return saved, spare.visitEmpty(ctx, left, copyOut)
}

// Restore gives the tab's context a copy of what was saved. The tab must be new, and is left blank.
func (t *Tab) Restore(ctx context.Context, saved *Saved) error {
	c := t.context
	if len(saved.cookies) > 0 {
		if err := c.browser.conn.Root().SendRaw("Storage.setCookies", cookieJar{saved.cookies, c.id}).Wait(ctx, nil); err != nil {
			return explain(ctx, err)
		}
	}
	if len(saved.origins) == 0 {
		return nil
	}
	err := t.visitEmpty(ctx, slices.Sorted(maps.Keys(saved.origins)), func(tab *Tab, origin string) error {
		return tab.Storage(ctx, "restoreOrigin", nil, saved.origins[origin])
	})
	if err == nil {
		err = t.Goto(ctx, "about:blank")
	}
	if err != nil {
		return err
	}
	t.locked(func() { t.network = networkLog{} })
	return t.call(ctx, t.top, proto.PageResetNavigationHistory{}, nil)
}

// visitEmpty shows an empty page under each origin in turn. No server and no service worker hears of it.
func (t *Tab) visitEmpty(ctx context.Context, origins []string, use func(*Tab, string) error) error {
	const path = "/.seq-storage"
	remove, err := t.context.Intercept(ctx, Route{Wildcard: "*" + path, Answer: func(request Request) *Reply {
		if !strings.HasSuffix(request.URL, path) {
			return nil
		}
		return &Reply{Status: http.StatusOK, Headers: http.Header{"Content-Type": {"text/html"}}, Body: []byte(`<link rel="icon" href="data:,">`)}
	}})
	t.top.Send(proto.NetworkSetBypassServiceWorker{Bypass: true})
	defer t.top.Send(proto.NetworkSetBypassServiceWorker{})
	for i := 0; i < len(origins) && err == nil; i++ {
		if err = t.Goto(ctx, origins[i]+path); err == nil {
			err = use(t, origins[i])
		}
	}
	return cmp.Or(err, remove(ctx))
}
