// Package storage holds the tool for cookies, web storage and IndexedDB.
package storage

import (
	"context"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

// Tools returns this package's tools.
func Tools() []interp.Tool {
	clearing := interp.NewAction(tool.OnTab(clearStorage), schema.Action{
		Name: "clear", Settles: true,
		Doc:     "Empties what is stored for the current page's origin.",
		Example: `storage.clear types: ["cookies", "indexedDB"]`,
	})
	actions := slices.Concat(cookieActions(), webStorageActions("Local"), webStorageActions("Session"), indexedDBActions())
	return []interp.Tool{{Name: "storage", Doc: "Reads and changes cookies, web storage and IndexedDB.", Actions: append(actions, clearing)}}
}

type clearArgs struct {
	Types []string `enum:"cookies localStorage sessionStorage indexedDB" doc:"What to empty. Without it, all but IndexedDB."`
}

func clearStorage(ctx context.Context, _ *interp.Call, tab *page.Tab, args clearArgs) (interp.Answer, error) {
	kinds := []string{"cookies", "localStorage", "sessionStorage"}
	if args.Types != nil {
		kinds = args.Types
	}
	for _, kind := range kinds {
		if err := tab.Storage.Clear(ctx, kind); err != nil {
			return interp.Done(err)
		}
	}
	return interp.Done(nil)
}

// key is a text or a number. Its Value is nil if it was not given.
type key struct{ Value value.Value }

func (key) Type() *schema.Type { return schema.String.Or(schema.KindNumber) }

// webStorage is localStorage or sessionStorage.
type webStorage string

func webStorageActions(kind string) []interp.Action {
	area, name := webStorage(strings.ToLower(kind)+"Storage"), kind+"Storage"
	return []interp.Action{
		interp.NewAction(tool.OnTab(area.get), schema.Action{
			Name: "get" + name, Effect: schema.Looks, Settles: true, Result: schema.MapOf(schema.String),
			Doc:     "Gives the entries of " + string(area) + " as an object.",
			Example: "let entries = storage.get" + name,
		}),
		interp.NewAction(tool.OnTab(area.set), schema.Action{
			Name: "set" + name, Settles: true,
			Doc:     "Sets an entry of " + string(area) + ".",
			Example: "storage.set" + name + ` key: "tour", value: "seen"`,
		}),
		interp.NewAction(tool.OnTab(area.remove), schema.Action{
			Name: "remove" + name, Settles: true,
			Doc:     "Removes an entry of " + string(area) + ", if it is there.",
			Example: "storage.remove" + name + ` key: "tour"`,
		}),
	}
}

type entriesArgs struct {
	Key key `doc:"Only this entry."`
	tool.Reveal
}

func (area webStorage) get(ctx context.Context, _ *interp.Call, tab *page.Tab, args entriesArgs) (interp.Answer, error) {
	var only *string
	if args.Key.Value != nil {
		only = new(value.Text(args.Key.Value))
	}
	var pairs [][2]string
	err := tab.Storage.Call(ctx, "readArea", &pairs, area, only)
	entries := value.NewObject()
	for _, pair := range pairs {
		entries.Set(pair[0], pair[1])
	}
	return tool.GivesRedacted(args.Reveal, entries, err, tool.RedactAll)
}

type keyArgs struct {
	Key key `is:"required" doc:"The entry's key."`
}

type entryArgs struct {
	keyArgs
	Value string `is:"required" doc:"Its value."`
}

func (area webStorage) set(ctx context.Context, _ *interp.Call, tab *page.Tab, args entryArgs) (interp.Answer, error) {
	return interp.Done(tab.Storage.Call(ctx, "writeArea", nil, area, value.Text(args.Key.Value), args.Value))
}

func (area webStorage) remove(ctx context.Context, _ *interp.Call, tab *page.Tab, args keyArgs) (interp.Answer, error) {
	return interp.Done(tab.Storage.Call(ctx, "writeArea", nil, area, value.Text(args.Key.Value), nil))
}
