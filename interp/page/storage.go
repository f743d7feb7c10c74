package page

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"seq/interp/engine"
	"seq/interp/fault"
	"seq/interp/internal/bounded"
)

// Storage reads and changes the cookies and the storage of a tab's site.
type Storage struct{ tab *Tab }

const (
	keepingCookies = "give access to cookies"
	cleaning       = "clear its storage"
)

func (s *Storage) withCookies(ctx context.Context, operation func(context.Context, engine.CookieJar) error) error {
	return using(ctx, s.tab, s.tab.engine, keepingCookies, operation)
}

// Cookies returns those that go with a request to the address.
func (s *Storage) Cookies(ctx context.Context, address string) (cookies []Cookie, err error) {
	err = s.withCookies(ctx, func(ctx context.Context, jar engine.CookieJar) (err error) {
		cookies, err = jar.Cookies(ctx, address)
		return err
	})
	return cookies, err
}

// AllCookies returns all those of the tab's context.
func (s *Storage) AllCookies(ctx context.Context) ([]Cookie, error) {
	jar, err := capability[engine.CookieJar](s.tab.engine, keepingCookies)
	if err != nil {
		return nil, err
	}
	cookies, err := jar.AllCookies(ctx)
	return cookies, engine.Explain(ctx, err)
}

// SetCookie fails if the browser does not take the cookie.
func (s *Storage) SetCookie(ctx context.Context, cookie Cookie) error {
	var taken bool
	err := s.withCookies(ctx, func(ctx context.Context, jar engine.CookieJar) (err error) {
		taken, err = jar.SetCookie(ctx, cookie)
		return err
	})
	if errors.Is(err, engine.ErrRefused) || err == nil && !taken {
		return fault.New(fault.BadArgs, "the browser does not take the cookie %q", cookie.Name).
			WithNext("See that its name and value hold no `;` or control character, that its domain fits, " +
				"and that `sameSite: \"None\"` and a __Secure- or __Host- name come with `secure: true`.")
	}
	return err
}

// RemoveCookie removes a cookie that Cookies gave.
func (s *Storage) RemoveCookie(ctx context.Context, cookie Cookie) error {
	return s.withCookies(ctx, func(ctx context.Context, jar engine.CookieJar) error { return jar.RemoveCookie(ctx, cookie) })
}

// Call calls a function of js/lazy/storage.js, on the storage of the top page's origin.
func (s *Storage) Call(ctx context.Context, function string, result any, args ...any) error {
	return s.tab.Scripts.Call(ctx, ScriptNamed("storage"), function, result, args...)
}

// Clear empties the cookies, localStorage, sessionStorage or indexedDB of the top page's origin.
func (s *Storage) Clear(ctx context.Context, kind string) error {
	t := s.tab
	if strings.HasSuffix(kind, "Storage") {
		return s.Call(ctx, "clearArea", nil, kind)
	}
	origin := engine.OriginOf(t.URL())
	if origin == "" {
		return fault.New(fault.BadArgs, "%s has no %s", t.URL(), kind).WithNext("Open a page of the site first.")
	}
	if kind == "cookies" {
		return s.withCookies(ctx, func(ctx context.Context, jar engine.CookieJar) error { return jar.ClearCookies(ctx, origin) })
	}
	var databases []struct{ Name string }
	err := s.Call(ctx, "listDatabases", &databases)
	for i := 0; i < len(databases) && err == nil; i++ {
		err = using(ctx, t, t.engine, cleaning, func(ctx context.Context, deleter engine.DatabaseDeleter) error {
			return deleter.DeleteDatabase(ctx, origin, databases[i].Name)
		})
	}
	return err
}

func (c *Context) noteOrigin(address string) {
	const most = 100
	origin := engine.OriginOf(address)
	c.mu.Lock()
	defer c.mu.Unlock()
	if origin != "" && !slices.Contains(c.origins, origin) {
		c.origins = bounded.Append(c.origins, origin, most, nil)
	}
}

// Saved is a copy of a context's cookies, and of the localStorage and IndexedDB of the origins that it showed.
type Saved struct {
	cookies []Cookie
	origins map[string]json.RawMessage
	// Emulation is what the context emulated.
	Emulation Emulation
}

// Cookies returns those that were saved.
func (s *Saved) Cookies() []Cookie { return s.cookies }

// save copies the context's storage.
func (s *Storage) save(ctx context.Context) (*Saved, error) {
	c := s.tab.context
	cookies, err := s.AllCookies(ctx)
	if err != nil {
		return nil, err
	}
	saved := &Saved{cookies: cookies, origins: map[string]json.RawMessage{}, Emulation: c.Emulation()}
	for i, cookie := range saved.cookies {
		saved.cookies[i].Expires = max(cookie.Expires, 0)
	}
	copyOut := func(tab *Tab, origin string) error {
		var dump json.RawMessage
		err := tab.Storage.Call(ctx, "dumpOrigin", &dump)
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
		if i := slices.Index(left, engine.OriginOf(tab.URL())); i >= 0 && copyOut(tab, left[i]) == nil {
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
	return saved, spare.Storage.visitEmpty(ctx, left, copyOut)
}

// Restore gives the tab's context a copy of what was saved. The tab must be new, and is left blank.
func (s *Storage) Restore(ctx context.Context, saved *Saved) error {
	t := s.tab
	if len(saved.cookies) > 0 {
		err := s.withCookies(ctx, func(ctx context.Context, jar engine.CookieJar) error { return jar.AddCookies(ctx, saved.cookies) })
		if err != nil {
			return err
		}
	}
	if len(saved.origins) == 0 {
		return nil
	}
	copyIn := func(in *Tab) error {
		return in.Storage.visitEmpty(ctx, slices.Sorted(maps.Keys(saved.origins)), func(tab *Tab, origin string) error {
			return tab.Storage.Call(ctx, "restoreOrigin", nil, saved.origins[origin])
		})
	}
	cleaner, canClean := t.engine.(engine.Cleaner)
	if !canClean {
		// The visits would stay in this tab's history.
		spare, err := t.context.NewTab(ctx)
		if err != nil {
			return err
		}
		return cmp.Or(copyIn(spare), spare.Close(ctx))
	}
	err := copyIn(t)
	if err == nil {
		err = t.Goto(ctx, "about:blank")
	}
	if err != nil {
		return err
	}
	t.locked(func() { t.Network.exchanges, t.Network.count, t.Network.wireHeaders = nil, 0, nil })
	return t.call(ctx, cleaner.ResetHistory)
}

// visitEmpty shows an empty page under each origin in turn. No server and no service worker hears of it.
func (s *Storage) visitEmpty(ctx context.Context, origins []string, use func(*Tab, string) error) error {
	t := s.tab
	const path = "/.seq-storage"
	remove, err := t.context.Intercept(ctx, Route{Wildcard: "*" + path, Answer: func(request Request) *Reply {
		if !strings.HasSuffix(request.URL, path) {
			return nil
		}
		return &Reply{Status: http.StatusOK, Headers: http.Header{"Content-Type": {"text/html"}}, Body: []byte(`<link rel="icon" href="data:,">`)}
	}})
	if cleaner, ok := t.engine.(engine.Cleaner); ok {
		cleaner.BypassServiceWorkers(true)
		defer cleaner.BypassServiceWorkers(false)
	}
	for i := 0; i < len(origins) && err == nil; i++ {
		err = t.Goto(ctx, origins[i]+path)
		if err == nil {
			err = use(t, origins[i])
		}
	}
	return cmp.Or(err, remove(ctx))
}
