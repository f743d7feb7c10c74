package stdlib

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/schema"
)

// Storage reads and changes cookies, web storage and IndexedDB.
func (library) Storage() interp.Tool {
	actions := cookieActions()
	actions = append(actions, webStorageActions("Local", "localStorage")...)
	actions = append(actions, webStorageActions("Session", "sessionStorage")...)
	actions = append(actions, indexedDBActions()...)
	return interp.Tool{Name: "storage", Doc: "Reads and changes cookies, web storage and IndexedDB.", Actions: append(actions, interp.Action{Action: schema.Action{
		Name: "clear", Settles: true,
		Doc: "Empties what is stored for the current page's origin.", Example: `storage.clear types: ["cookies", "indexedDB"]`,
		Params: schema.Params{
			may("types", schema.ListOf(schema.Enum("cookies", "localStorage", "sessionStorage", "indexedDB")), "What to empty. Without it, all but IndexedDB."),
			reasonParam,
		},
	}, Run: onTab(clearStorage)})}
}

var reasonParam = hidden(may("reason", schema.String, "Why. devharness asks for one; seq does not use it."))

func cookieActions() []interp.Action {
	sameSite := schema.Enum("Strict", "Lax", "None")
	return []interp.Action{
		{Action: schema.Action{
			Name: "getCookies", Effect: schema.Looks, Settles: true,
			Doc: "Lists the cookies that go with a page, HttpOnly ones included.", Example: `let cookies = storage.getCookies`,
			Params: schema.Params{holding(schema.URL, may("url", schema.String, "The page. Without it, the current one.")), revealParam},
			Result: schema.ListOf(schema.Record(
				field("name", schema.String, ""), field("value", schema.String, ""), field("domain", schema.String, ""), field("path", schema.String, ""),
				field("expires", schema.Number, "In seconds since 1970; -1 for a session cookie."),
				field("httpOnly", schema.Boolean, ""), field("secure", schema.Boolean, ""), field("sameSite", schema.String, "Empty if it is not set."),
			)),
		}, Run: onTab(getCookies)},
		{Action: schema.Action{
			Name: "setCookie", Settles: true,
			Doc: "Sets a cookie for the current page, or for `url` or `domain`.", Example: `storage.setCookie name: "theme", value: "dark"`,
			Params: schema.Params{
				need("name", schema.String, "Its name."),
				need("value", schema.String, "Its value."),
				holding(schema.URL, may("url", schema.String, "The page that it is for.")),
				may("domain", schema.String, "The domain that it is for."),
				preset("path", schema.String, "/", "The path that it is for."),
				may("expires", schema.Number, "When it ends, in seconds since 1970."),
				may("httpOnly", schema.Boolean, "Hide it from scripts."),
				may("secure", schema.Boolean, "Send it over HTTPS only."),
				may("sameSite", sameSite, "When it goes with a request from another site."),
			},
		}, Run: onTab(setCookie)},
		{Action: schema.Action{
			Name: "removeCookie", Settles: true,
			Doc: "Removes the current page's cookies of that name.", Example: `storage.removeCookie name: "sid"`,
			Params: schema.Params{need("name", schema.String, "Its name.")},
		}, Run: onTab(removeCookie)},
	}
}

var storageKey = schema.String.Or(schema.KindNumber)

// webStorage is localStorage or sessionStorage.
type webStorage string

func webStorageActions(kind string, area webStorage) []interp.Action {
	key := need("key", storageKey, "The entry's key.")
	return []interp.Action{
		{Action: schema.Action{
			Name: "get" + kind + "Storage", Effect: schema.Looks, Settles: true, Result: schema.MapOf(schema.String),
			Doc: "Gives the entries of " + string(area) + " as an object.", Example: "let entries = storage.get" + kind + "Storage",
			Params: schema.Params{may("key", storageKey, "Only this entry."), revealParam},
		}, Run: onTab(area.get)},
		{Action: schema.Action{
			Name: "set" + kind + "Storage", Settles: true,
			Doc: "Sets an entry of " + string(area) + ".", Example: "storage.set" + kind + `Storage key: "tour", value: "seen"`,
			Params: schema.Params{key, need("value", schema.String, "Its value.")},
		}, Run: onTab(area.write)},
		{Action: schema.Action{
			Name: "remove" + kind + "Storage", Settles: true,
			Doc: "Removes an entry of " + string(area) + ", if it is there.", Example: "storage.remove" + kind + `Storage key: "tour"`,
			Params: schema.Params{key},
		}, Run: onTab(area.write)},
	}
}

func clearStorage(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	kinds := []string{"cookies", "localStorage", "sessionStorage"}
	if call.Args.Has("types") {
		kinds = call.Args.Strings("types")
	}
	for _, kind := range kinds {
		if err := tab.ClearStorage(ctx, kind); err != nil {
			return interp.Done(err)
		}
	}
	return interp.Done(nil)
}

// cookieAddress is the step's `url`, else the page's, else before any page that of the site.
func cookieAddress(ctx context.Context, call *interp.Call, tab *page.Tab) (string, error) {
	if call.Args.Has("url") {
		return call.URL(ctx, "url")
	}
	if address := tab.URL(); strings.HasPrefix(address, "http") {
		return address, nil
	}
	if address, err := call.Absolute(ctx, "/"); err == nil {
		return address, nil
	}
	return "", fault.New(fault.BadArgs, "%s has no cookies", tab.URL()).WithNext("Open a page of the site first, or give `url`.")
}

func getCookies(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	address, err := cookieAddress(ctx, call, tab)
	if err != nil && call.Args.Has("url") {
		return interp.Done(err)
	}
	cookies, err := tab.Cookies(ctx, cmp.Or(address, tab.URL()))
	slices.SortStableFunc(cookies, func(a, b page.Cookie) int { return cmp.Compare(a.Name, b.Name) })
	result := []value.Value{}
	for _, c := range cookies {
		result = append(result, value.NewObject().Set("name", c.Name).Set("value", c.Value).Set("domain", c.Domain).Set("path", c.Path).
			Set("expires", c.Expires).Set("httpOnly", c.HTTPOnly).Set("secure", c.Secure).Set("sameSite", c.SameSite))
	}
	return givesRedacted(call, result, err, redactCookies)
}

func setCookie(ctx context.Context, call *interp.Call, tab *page.Tab) (_ interp.Answer, err error) {
	args := call.Args
	cookie := page.Cookie{
		Name: args.String("name"), Value: args.String("value"), Domain: args.String("domain"), Path: args.String("path"),
		Expires: max(args.Number("expires"), 0), HTTPOnly: args.Bool("httpOnly"), Secure: args.Bool("secure"), SameSite: args.String("sameSite"),
	}
	if args.Get("expires") == 0.0 {
		cookie.Expires = 1 // As long past, where 0 would mean no end.
	}
	switch host := strings.TrimPrefix(cookie.Domain, "."); {
	case host == "":
		cookie.URL, err = cookieAddress(ctx, call, tab)
	case !isOnHost(tab.URL(), host):
		err = call.Settings().Policy.CheckPage("https://" + host + "/")
	}
	if err != nil {
		return interp.Done(err)
	}
	return interp.Done(tab.SetCookie(ctx, cookie))
}

func isOnHost(address, host string) bool {
	parsed, err := url.Parse(address)
	return err == nil && strings.EqualFold(parsed.Hostname(), host)
}

func removeCookie(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	address, err := cookieAddress(ctx, call, tab)
	if err != nil {
		return interp.Done(err)
	}
	cookies, err := tab.Cookies(ctx, address)
	for _, cookie := range cookies {
		if err == nil && cookie.Name == call.Args.String("name") {
			err = tab.RemoveCookie(ctx, cookie)
		}
	}
	return interp.Done(err)
}

func (area webStorage) get(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	var only *string
	if key, ok := call.Args.Lookup("key"); ok {
		only = new(value.Text(key))
	}
	entries, err := area.read(ctx, tab, only)
	return givesRedacted(call, entries, err, redactAll)
}

func (area webStorage) read(ctx context.Context, tab *page.Tab, only *string) (*value.Object, error) {
	var pairs [][2]string
	err := tab.Storage(ctx, "readArea", &pairs, area, only)
	entries := value.NewObject()
	for _, pair := range pairs {
		entries.Set(pair[0], pair[1])
	}
	return entries, err
}

// write removes the entry if the step has no value.
func (area webStorage) write(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	return interp.Done(tab.Storage(ctx, "writeArea", nil, area, value.Text(call.Args.Get("key")), call.Args.Get("value")))
}
