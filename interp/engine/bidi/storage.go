package bidi

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"slices"
	"strings"

	"seq/interp/engine"
)

func (t *tab) partition() params { return params{"type": "storageKey", "userContext": t.context.id} }

func (t *tab) AllCookies(ctx context.Context) ([]engine.Cookie, error) {
	var reply struct {
		Cookies []struct {
			Name, Domain, Path, SameSite string
			Value                        bytesValue
			Expiry                       float64
			HTTPOnly, Secure             bool
		}
	}
	err := t.browser.send("storage.getCookies", params{"partition": t.partition()}).Wait(ctx, &reply)
	var cookies []engine.Cookie
	for _, c := range reply.Cookies {
		cookies = append(cookies, engine.Cookie{
			Name: c.Name, Value: string(c.Value.bytes()), Domain: c.Domain, Path: c.Path, Expires: cmp.Or(c.Expiry, -1),
			HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: map[string]string{"lax": "Lax", "strict": "Strict", "none": "None"}[c.SameSite],
		})
	}
	return cookies, err
}

func isForHost(cookie engine.Cookie, host string) bool {
	return cookie.Domain == host || strings.HasPrefix(cookie.Domain, ".") && strings.HasSuffix("."+host, cookie.Domain)
}

func (t *tab) Cookies(ctx context.Context, address string) ([]engine.Cookie, error) {
	to, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	host, path := to.Hostname(), cmp.Or(to.EscapedPath(), "/")
	isSecure := to.Scheme == "https" || host == "localhost" || net.ParseIP(host).IsLoopback()
	cookies, err := t.AllCookies(ctx)
	return slices.DeleteFunc(cookies, func(cookie engine.Cookie) bool {
		onPath := path == cookie.Path || strings.HasPrefix(path, strings.TrimSuffix(cookie.Path, "/")+"/")
		return !isForHost(cookie, host) || !onPath || cookie.Secure && !isSecure
	}), err
}

func (t *tab) setCookie(cookie engine.Cookie) engine.Wait {
	if from, err := url.Parse(cookie.URL); err == nil && cookie.Domain == "" {
		cookie.Domain = from.Hostname()
	}
	fields := params{
		"name": cookie.Name, "value": bytesValue{"string", cookie.Value}, "domain": cookie.Domain, "path": cmp.Or(cookie.Path, "/"),
		"httpOnly": cookie.HTTPOnly, "secure": cookie.Secure, "sameSite": cmp.Or(strings.ToLower(cookie.SameSite), "default"),
	}
	if cookie.Expires > 0 {
		fields["expiry"] = int64(cookie.Expires)
	}
	return all(t.browser.send("storage.setCookie", params{"cookie": fields, "partition": t.partition()}))
}

func (t *tab) SetCookie(ctx context.Context, cookie engine.Cookie) (bool, error) {
	return true, t.setCookie(cookie)(ctx)
}

func (t *tab) AddCookies(ctx context.Context, cookies []engine.Cookie) (err error) {
	var waits []engine.Wait
	for _, cookie := range cookies {
		waits = append(waits, t.setCookie(cookie))
	}
	for _, wait := range waits {
		err = cmp.Or(err, wait(ctx))
	}
	return err
}

func (t *tab) RemoveCookie(ctx context.Context, cookie engine.Cookie) error {
	filter := params{"name": cookie.Name, "domain": cookie.Domain, "path": cookie.Path}
	return t.browser.send("storage.deleteCookies", params{"filter": filter, "partition": t.partition()}).Wait(ctx, nil)
}

func (t *tab) ClearCookies(ctx context.Context, origin string) error {
	site, err := url.Parse(origin)
	if err != nil {
		return err
	}
	cookies, err := t.AllCookies(ctx)
	for _, cookie := range cookies {
		if err == nil && isForHost(cookie, site.Hostname()) {
			err = t.RemoveCookie(ctx, cookie)
		}
	}
	return err
}

// DeleteDatabase can only ask the page to close its connections.
func (t *tab) DeleteDatabase(ctx context.Context, _, name string) error {
	const deleting = `(name) => new Promise((resolve, reject) => {
		const request = indexedDB.deleteDatabase(name);
		request.onsuccess = () => resolve(true);
		request.onblocked = () => resolve(false);
		request.onerror = () => reject(request.error);
	})`
	result, err := resultOf(ctx, t.main.callInSandbox(deleting, name))
	if err == nil && !decode[struct{ Value bool }](result).Value {
		return unable("delete the database " + name + " while the page keeps it open")
	}
	return err
}
