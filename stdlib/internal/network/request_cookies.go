package network

import (
	"cmp"
	"context"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/stdlib/internal/tool"
)

// browserCookies is the value of `cookies` that means those of the step's browser.
const browserCookies = "browser"

// cookieStore gives each hop of a request its cookies, and takes those of its answer.
type cookieStore interface {
	cookiesFor(ctx context.Context, address *url.URL) ([]*http.Cookie, error)
	keep(ctx context.Context, from *url.URL, cookie *http.Cookie) error
}

// storeNamed returns the store that `cookies` names. One without a name lasts for the step.
func storeNamed(ctx context.Context, call *interp.Call, name string) (cookieStore, error) {
	if name == browserCookies {
		tab, err := tool.TabFor(ctx, call)
		return browserStore{tab}, err
	}
	jar, err := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List})
	if err != nil || name == "" {
		return jarStore{jar: jar}, err
	}
	for _, set := range append(givenCookies(call), call.Jar(name)...) {
		jar.SetCookies(set.From, []*http.Cookie{set.Cookie})
	}
	return jarStore{jar, call, name}, nil
}

// givenCookies lists those that the sequence's `given` left in its browser.
func givenCookies(call *interp.Call) (all []interp.SetCookie) {
	saved, _ := call.GivenStorage().(*page.Saved)
	if saved == nil {
		return nil
	}
	for _, each := range saved.Cookies() {
		cookie := &http.Cookie{Name: each.Name, Value: each.Value, Path: each.Path, Secure: each.Secure}
		host, forSubdomains := strings.CutPrefix(each.Domain, ".")
		if forSubdomains {
			cookie.Domain = host
		}
		if each.Expires > 0 {
			cookie.Expires = time.Unix(int64(each.Expires), 0)
		}
		all = append(all, interp.SetCookie{From: &url.URL{Scheme: "https", Host: host}, Cookie: cookie})
	}
	return all
}

// withFixedEnd turns a cookie's Max-Age into the time at which it ends.
func withFixedEnd(cookie http.Cookie) *http.Cookie {
	if cookie.MaxAge != 0 {
		const longest = 400 * 24 * 60 * 60
		cookie.Expires, cookie.MaxAge = time.Now().Add(time.Duration(min(cookie.MaxAge, longest))*time.Second), 0
	}
	return &cookie
}

// writtenValue is a cookie's value with the quotes that it came with.
func writtenValue(cookie *http.Cookie) string {
	if cookie.Quoted {
		return `"` + cookie.Value + `"`
	}
	return cookie.Value
}

type jarStore struct {
	jar  http.CookieJar
	call *interp.Call
	name string
}

func (s jarStore) cookiesFor(_ context.Context, address *url.URL) ([]*http.Cookie, error) {
	return s.jar.Cookies(address), nil
}

func (s jarStore) keep(_ context.Context, from *url.URL, cookie *http.Cookie) error {
	s.jar.SetCookies(from, []*http.Cookie{cookie})
	if s.name != "" {
		s.call.AddToJar(s.name, interp.SetCookie{From: from, Cookie: withFixedEnd(*cookie)})
	}
	return nil
}

type browserStore struct{ tab *page.Tab }

func (s browserStore) cookiesFor(ctx context.Context, address *url.URL) (cookies []*http.Cookie, err error) {
	held, err := s.tab.Storage.Cookies(ctx, address.String())
	slices.SortStableFunc(held, func(a, b page.Cookie) int { return len(b.Path) - len(a.Path) })
	for _, each := range held {
		cookies = append(cookies, &http.Cookie{Name: each.Name, Value: each.Value})
	}
	return cookies, err
}

var sameSiteNames = map[http.SameSite]string{http.SameSiteLaxMode: "Lax", http.SameSiteStrictMode: "Strict", http.SameSiteNoneMode: "None"}

// keep passes over a cookie that a browser would not take from that address.
func (s browserStore) keep(ctx context.Context, from *url.URL, set *http.Cookie) error {
	host := strings.ToLower(from.Hostname())
	cookie := page.Cookie{
		Name: set.Name, Value: writtenValue(set), Domain: host, Path: set.Path,
		HTTPOnly: set.HttpOnly, Secure: set.Secure, SameSite: sameSiteNames[set.SameSite],
	}
	if !strings.HasPrefix(set.Path, "/") {
		cookie.Path = path.Dir(cmp.Or(from.Path, "/"))
	}
	if domain := strings.ToLower(strings.TrimPrefix(set.Domain, ".")); domain != "" {
		suffix, _ := publicsuffix.PublicSuffix(domain)
		switch {
		case domain != suffix && strings.HasSuffix("."+host, "."+domain):
			cookie.Domain = "." + domain
		case domain != host:
			return nil
		}
	}
	var err error
	switch ends := withFixedEnd(*set).Expires; {
	case ends.IsZero():
		err = s.tab.Storage.SetCookie(ctx, cookie)
	case ends.After(time.Now()):
		cookie.Expires = float64(ends.Unix())
		err = s.tab.Storage.SetCookie(ctx, cookie)
	default:
		err = s.tab.Storage.RemoveCookie(ctx, cookie)
	}
	if fault.CodeOf(err) == fault.BadArgs {
		return nil
	}
	return err
}
