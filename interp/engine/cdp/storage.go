package cdp

import (
	"context"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
)

// cookieJar holds engine.Cookie, whose JSON is the protocol's. lib/proto's cookie lacks today's partition key.
type cookieJar struct {
	Cookies []engine.Cookie               `json:"cookies,omitempty"`
	Context proto.BrowserBrowserContextID `json:"browserContextId,omitempty"`
}

func (t *tab) Cookies(ctx context.Context, address string) ([]engine.Cookie, error) {
	var jar cookieJar
	err := t.top().Call(ctx, proto.NetworkGetCookies{Urls: []string{address}}, &jar)
	return jar.Cookies, err
}

func (t *tab) SetCookie(ctx context.Context, cookie engine.Cookie) (bool, error) {
	reply := proto.NetworkSetCookieResult{Success: true}
	err := t.top().SendRaw("Network.setCookie", cookie).Wait(ctx, &reply)
	return reply.Success, err
}

func (t *tab) RemoveCookie(ctx context.Context, cookie engine.Cookie) error {
	named := engine.Cookie{Name: cookie.Name, Domain: cookie.Domain, Path: cookie.Path, PartitionKey: cookie.PartitionKey}
	return t.top().SendRaw("Network.deleteCookies", named).Wait(ctx, nil)
}

func (t *tab) ClearCookies(ctx context.Context, origin string) error {
	return t.top().Call(ctx, proto.StorageClearDataForOrigin{Origin: origin, StorageTypes: "cookies"}, nil)
}

func (t *tab) AllCookies(ctx context.Context) ([]engine.Cookie, error) {
	var jar cookieJar
	err := t.context.browser.conn.Root().Call(ctx, proto.StorageGetCookies{BrowserContextID: t.context.id}, &jar)
	return jar.Cookies, err
}

func (t *tab) AddCookies(ctx context.Context, cookies []engine.Cookie) error {
	return t.context.browser.conn.Root().SendRaw("Storage.setCookies", cookieJar{cookies, t.context.id}).Wait(ctx, nil)
}

func (t *tab) DeleteDatabase(ctx context.Context, origin, name string) error {
	return t.top().Call(ctx, proto.IndexedDBDeleteDatabase{SecurityOrigin: origin, DatabaseName: name}, nil)
}

func (t *tab) ResetHistory(ctx context.Context) error {
	return t.top().Call(ctx, proto.PageResetNavigationHistory{}, nil)
}

func (t *tab) BypassServiceWorkers(on bool) {
	t.top().Send(proto.NetworkSetBypassServiceWorker{Bypass: on})
}
