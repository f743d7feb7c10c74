package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// Tab opens, names and closes tabs.
func (library) Tab() interp.Tool {
	newName := holding(schema.NewPage, need("reference", schema.String, "The name by which `on` finds the tab."))
	name := holding(schema.KnownPage, need("reference", schema.String, "The tab's name."))
	const opened = "openTab \"help\"\n"
	return interp.Tool{Name: "tab", Doc: "Opens, names and closes tabs. Steps go to a tab only inside `on`.", Actions: []interp.Action{
		{Action: schema.Action{
			Name: "create", Verbs: verb("openTab", "reference"), Effect: schema.Navigates, Devharness: true,
			Doc: "Opens a tab that shares the current browser's cookies and storage.", Example: `openTab "receipt", url: "/orders/1"`,
			Params: schema.Params{newName, holding(schema.URL, may("url", schema.String, "The page to open in it."))},
		}},
		{Action: schema.Action{
			Name: "adopt", Verbs: verb("adoptTab", "reference"), Effect: schema.Navigates,
			Doc: "Waits for a popup, and names it.", Example: `adoptTab "consent", url: "/oauth"`,
			Params: schema.Params{newName, may("url", schema.String, "A part of its address."), may("title", schema.String, "A part of its title.")},
		}},
		{Action: schema.Action{
			Name: "close", Verbs: verb("closeTab", "reference"), Effect: schema.Navigates, Devharness: true,
			Doc: "Closes a named tab.", Example: opened + `closeTab "help"`, Params: schema.Params{name},
		}},
		{Action: schema.Action{
			Name: "rename", Effect: schema.Local, Devharness: true,
			Doc: "Gives a tab another name.", Example: opened + `tab.rename reference: "help", newReference: "manual"`,
			Params: schema.Params{name, holding(schema.NewPage, need("newReference", schema.String, "Its new name."))},
		}},
		{Action: schema.Action{
			Name: "switch", Devharness: true,
			Doc: "Brings a tab to the front. It does not change where steps go.", Example: opened + `tab.switch reference: "help"`, Params: schema.Params{name},
		}},
		{Action: schema.Action{
			Name: "list", Effect: schema.Looks, Devharness: true,
			Doc: "Lists the run's tabs.", Example: `let tabs = tab.list`,
			Result: schema.ListOf(schema.Record(field("reference", schema.String, ""), field("url", schema.String, ""), field("title", schema.String, ""))),
		}},
	}}
}
