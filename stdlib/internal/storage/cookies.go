package storage

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func cookieActions() []interp.Action {
	return []interp.Action{
		interp.NewAction(tool.OnTab(getCookies), schema.Action{
			Name: "getCookies", Effect: schema.Looks, Settles: true, Result: interp.ResultOf[[]cookie](),
			Doc:     "Lists the cookies that go with a page, HttpOnly ones included.",
			Example: "let cookies = storage.getCookies",
		}),
		interp.NewAction(tool.OnTab(setCookie), schema.Action{
			Name: "setCookie", Settles: true,
			Doc:     "Sets a cookie for the current page, or for `url` or `domain`.",
			Example: `storage.setCookie name: "theme", value: "dark"`,
		}),
		interp.NewAction(tool.OnTab(removeCookie), schema.Action{
			Name: "removeCookie", Settles: true,
			Doc:     "Removes the current page's cookies of that name.",
			Example: `storage.removeCookie name: "sid"`,
		}),
	}
}

// cookieAddress is the step's `url`, else the page's, else before any page that of the site.
func cookieAddress(ctx context.Context, call *interp.Call, tab *page.Tab, given *string) (string, error) {
	if given != nil {
		return call.Address(ctx, *given)
	}
	if address := tab.URL(); strings.HasPrefix(address, "http") {
		return address, nil
	}
	if address, err := call.Absolute(ctx, "/"); err == nil {
		return address, nil
	}
	return "", fault.New(fault.BadArgs, "%s has no cookies", tab.URL()).WithNext("Open a page of the site first, or give `url`.")
}

type cookiesArgs struct {
	URL *string `is:"url" doc:"The page. Without it, the current one."`
	All bool    `doc:"List the cookies of every site and path instead."`
	tool.Reveal
}

type cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Expires  float64 `json:"expires" doc:"In seconds since 1970; -1 for a session cookie."`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite" doc:"Empty if it is not set."`
}

func getCookies(ctx context.Context, call *interp.Call, tab *page.Tab, args cookiesArgs) (interp.Answer, error) {
	cookies, err := chosenCookies(ctx, call, tab, args)
	slices.SortStableFunc(cookies, func(a, b page.Cookie) int { return cmp.Compare(a.Name, b.Name) })
	result := []cookie{}
	for _, c := range cookies {
		result = append(result, cookie{c.Name, c.Value, c.Domain, c.Path, c.Expires, c.HTTPOnly, c.Secure, c.SameSite})
	}
	return tool.GivesRedacted(args.Reveal, result, err, tool.RedactCookies)
}

func chosenCookies(ctx context.Context, call *interp.Call, tab *page.Tab, args cookiesArgs) ([]page.Cookie, error) {
	if args.All && call.Settings().Policy.LimitsOrigins() {
		return nil, fault.New(fault.OriginBlocked, "the cookies of all sites cannot be read while the origins are limited").
			WithNext("Give `url`.")
	}
	if args.All {
		return tab.Storage.AllCookies(ctx)
	}
	address, err := cookieAddress(ctx, call, tab, args.URL)
	if err != nil && args.URL != nil {
		return nil, err
	}
	return tab.Storage.Cookies(ctx, cmp.Or(address, tab.URL()))
}

type cookieNameArgs struct {
	Name string `is:"required" doc:"Its name."`
}

type cookieArgs struct {
	cookieNameArgs
	Value    string   `is:"required" doc:"Its value."`
	URL      *string  `is:"url" doc:"The page that it is for."`
	Domain   string   `doc:"The domain that it is for."`
	Path     string   `default:"/" doc:"The path that it is for."`
	Expires  *float64 `doc:"When it ends, in seconds since 1970."`
	HTTPOnly bool     `doc:"Hide it from scripts."`
	Secure   bool     `doc:"Send it over HTTPS only."`
	SameSite string   `enum:"Strict Lax None" doc:"When it goes with a request from another site."`
}

func setCookie(ctx context.Context, call *interp.Call, tab *page.Tab, args cookieArgs) (_ interp.Answer, err error) {
	cookie := page.Cookie{
		Name: args.Name, Value: args.Value, Domain: args.Domain, Path: args.Path,
		HTTPOnly: args.HTTPOnly, Secure: args.Secure, SameSite: args.SameSite,
	}
	switch {
	case args.Expires == nil:
	case *args.Expires == 0:
		cookie.Expires = 1 // As long past, where 0 would mean no end.
	default:
		cookie.Expires = max(*args.Expires, 0)
	}
	switch host := strings.TrimPrefix(cookie.Domain, "."); {
	case host == "":
		cookie.URL, err = cookieAddress(ctx, call, tab, args.URL)
	case !isOnHost(tab.URL(), host):
		err = call.Settings().Policy.CheckPage("https://" + host + "/")
	}
	if err != nil {
		return interp.Done(err)
	}
	return interp.Done(tab.Storage.SetCookie(ctx, cookie))
}

func isOnHost(address, host string) bool {
	parsed, err := url.Parse(address)
	return err == nil && strings.EqualFold(parsed.Hostname(), host)
}

func removeCookie(ctx context.Context, call *interp.Call, tab *page.Tab, args cookieNameArgs) (interp.Answer, error) {
	address, err := cookieAddress(ctx, call, tab, nil)
	if err != nil {
		return interp.Done(err)
	}
	cookies, err := tab.Storage.Cookies(ctx, address)
	for _, cookie := range cookies {
		if err == nil && cookie.Name == args.Name {
			err = tab.Storage.RemoveCookie(ctx, cookie)
		}
	}
	return interp.Done(err)
}
