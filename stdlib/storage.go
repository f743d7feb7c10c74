package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// Storage reads and changes cookies, web storage and IndexedDB.
func (library) Storage() interp.Tool {
	actions := cookieActions()
	actions = append(actions, webStorageActions("Local", "localStorage")...)
	actions = append(actions, webStorageActions("Session", "sessionStorage")...)
	actions = append(actions, indexedDBActions()...)
	return interp.Tool{Name: "storage", Doc: "Reads and changes cookies, web storage and IndexedDB.", Actions: append(actions, interp.Action{Action: schema.Action{
		Name: "clear", Settles: true, Devharness: true,
		Doc: "Empties what is stored for the current page's origin.", Example: `storage.clear types: ["cookies", "indexedDB"]`,
		Params: schema.Params{
			may("types", schema.ListOf(schema.Enum("cookies", "localStorage", "sessionStorage", "indexedDB")), "What to empty. Without it, all but IndexedDB."),
			reasonParam,
		},
	}})}
}

var (
	reasonParam = may("reason", schema.String, "Why. devharness asks for one; seq does not use it.")
	revealParam = ours(may("revealValues", schema.Boolean, "Show the values in the output. `let` captures them either way."))
)

func cookieActions() []interp.Action {
	sameSite := schema.Enum("Strict", "Lax", "None")
	return []interp.Action{
		{Action: schema.Action{
			Name: "getCookies", Effect: schema.Looks, Settles: true, Devharness: true,
			Doc: "Lists the cookies that go with a page, HttpOnly ones included.", Example: `let cookies = storage.getCookies`,
			Params: schema.Params{holding(schema.URL, may("url", schema.String, "The page. Without it, the current one.")), revealParam},
			Result: schema.ListOf(schema.Record(
				field("name", schema.String, ""), field("value", schema.String, ""), field("domain", schema.String, ""), field("path", schema.String, ""),
				field("expires", schema.Number, "In seconds since 1970; -1 for a session cookie."),
				field("httpOnly", schema.Boolean, ""), field("secure", schema.Boolean, ""), field("sameSite", schema.String, "Empty if it is not set."),
			)),
		}},
		{Action: schema.Action{
			Name: "setCookie", Devharness: true,
			Doc: "Sets a cookie for the current page, or for `url` or `domain`.", Example: `storage.setCookie name: "theme", value: "dark"`,
			Params: schema.Params{
				need("name", schema.String, "Its name."),
				need("value", schema.String, "Its value."),
				holding(schema.URL, ours(may("url", schema.String, "The page that it is for."))),
				may("domain", schema.String, "The domain that it is for."),
				preset("path", schema.String, "/", "The path that it is for."),
				may("expires", schema.Number, "When it ends, in seconds since 1970."),
				may("httpOnly", schema.Boolean, "Hide it from scripts."),
				may("secure", schema.Boolean, "Send it over HTTPS only."),
				ours(may("sameSite", sameSite, "When it goes with a request from another site.")),
			},
		}},
		{Action: schema.Action{
			Name: "removeCookie",
			Doc:  "Removes the current page's cookies of that name.", Example: `storage.removeCookie name: "sid"`,
			Params: schema.Params{need("name", schema.String, "Its name.")},
		}},
	}
}

var storageKey = schema.String.Or(schema.KindNumber)

func webStorageActions(kind, area string) []interp.Action {
	key := need("key", storageKey, "The entry's key.")
	return []interp.Action{
		{Action: schema.Action{
			Name: "get" + kind + "Storage", Effect: schema.Looks, Settles: true, Devharness: true, Result: schema.MapOf(schema.String),
			Doc: "Gives the entries of " + area + " as an object.", Example: "let entries = storage.get" + kind + "Storage",
			Params: schema.Params{may("key", storageKey, "Only this entry."), revealParam},
		}},
		{Action: schema.Action{
			Name: "set" + kind + "Storage", Devharness: true,
			Doc: "Sets an entry of " + area + ".", Example: "storage.set" + kind + `Storage key: "tour", value: "seen"`,
			Params: schema.Params{key, need("value", schema.String, "Its value.")},
		}},
		{Action: schema.Action{
			Name: "remove" + kind + "Storage", Devharness: true,
			Doc: "Removes an entry of " + area + ", if it is there.", Example: "storage.remove" + kind + `Storage key: "tour"`,
			Params: schema.Params{key},
		}},
	}
}
