package stdlib

import (
	"context"
	"encoding/json"

	"seq/interp"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/schema"
)

func indexedDBActions() []interp.Action {
	db, store := need("db", schema.String, "The database, which must exist."), need("store", schema.String, "The object store, which must exist.")
	key := need("key", storageKey, "The record's key.")
	return []interp.Action{
		{Action: schema.Action{
			Name: "idbListDatabases", Effect: schema.Looks, Settles: true,
			Doc: "Lists the IndexedDB databases of the page's origin.", Example: `let databases = storage.idbListDatabases`,
			Result: schema.ListOf(schema.Record(field("name", schema.String, ""), field("version", schema.Number, ""))),
		}, Run: onTab(listDatabases)},
		{Action: schema.Action{
			Name: "idbListStores", Effect: schema.Looks, Settles: true,
			Doc: "Lists a database's object stores.", Example: `let stores = storage.idbListStores db: "shop"`, Params: schema.Params{db},
			Result: schema.ListOf(schema.Record(
				field("name", schema.String, ""), field("keyPath", schema.Any, "Null if the keys are given apart from the records."),
				field("autoIncrement", schema.Boolean, ""), field("count", schema.Number, "How many records it holds."),
			)),
		}, Run: onTab(listStores)},
		{Action: schema.Action{
			Name: "idbGet", Effect: schema.Looks, Settles: true, Result: schema.Any,
			Doc: "Gives a record, or null if there is none.", Example: `let item = storage.idbGet db: "shop", store: "items", key: 42`,
			Params: schema.Params{db, store, key, revealParam},
		}, Run: onTab(getRecord)},
		{Action: schema.Action{
			Name: "idbGetAll", Effect: schema.Looks, Settles: true, Result: schema.List,
			Doc: "Gives a store's records, in the order of their keys.", Example: `let items = storage.idbGetAll db: "shop", store: "items"`,
			Params: schema.Params{db, store, preset("limit", schema.Number, 50.0, "The most to give."), revealParam},
		}, Run: onTab(getRecords)},
		{Action: schema.Action{
			Name: "idbPut", Settles: true,
			Doc: "Adds or replaces a record.", Example: `storage.idbPut db: "shop", store: "items", record: {id: 42, name: "Lamp"}`,
			Params: schema.Params{db, store, need("record", schema.Any, "What to store."), may("key", storageKey, "Its key, in a store that has no key path.")},
		}, Run: onTab(putRecord)},
		{Action: schema.Action{
			Name: "idbDelete", Settles: true,
			Doc: "Removes a record, if it is there.", Example: `storage.idbDelete db: "shop", store: "items", key: 42`,
			Params: schema.Params{db, store, key},
		}, Run: onTab(deleteRecord)},
	}
}

func listDatabases(ctx context.Context, _ *interp.Call, tab *page.Tab) (interp.Answer, error) {
	var databases json.RawMessage
	err := tab.Storage(ctx, "listDatabases", &databases)
	return interp.Gives(databases, err)
}

func listStores(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	var stores json.RawMessage
	err := tab.Storage(ctx, "listStores", &stores, call.Args.String("db"))
	return interp.Gives(stores, err)
}

// records reads those with the key or, with none, the first ones.
func records(ctx context.Context, tab *page.Tab, db, store, key value.Value, limit int) ([]json.RawMessage, error) {
	var found []json.RawMessage
	err := tab.Storage(ctx, "getRecords", &found, db, store, key, limit)
	return found, err
}

func getRecord(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	found, err := records(ctx, tab, call.Args.Get("db"), call.Args.Get("store"), call.Args.Get("key"), 1)
	return givesRedacted(call, append(found, json.RawMessage("null"))[0], err, redactAll)
}

func getRecords(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	if err := inRange(call, "limit", 1, 1e6); err != nil {
		return interp.Done(err)
	}
	found, err := records(ctx, tab, call.Args.Get("db"), call.Args.Get("store"), nil, call.Args.Int("limit"))
	return givesRedacted(call, found, err, redactAll)
}

func putRecord(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	args := call.Args
	return interp.Done(tab.Storage(ctx, "putRecord", nil, args.Get("db"), args.Get("store"), string(value.JSON(args.Get("record"))), args.Get("key")))
}

func deleteRecord(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	return interp.Done(tab.Storage(ctx, "deleteRecord", nil, call.Args.Get("db"), call.Args.Get("store"), call.Args.Get("key")))
}
