package storage

import (
	"context"
	"encoding/json"

	"seq/interp"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func indexedDBActions() []interp.Action {
	return []interp.Action{
		interp.NewAction(tool.OnTab(listDatabases), schema.Action{
			Name: "idbListDatabases", Effect: schema.Looks, Settles: true,
			Doc:     "Lists the IndexedDB databases of the page's origin.",
			Example: "let databases = storage.idbListDatabases",
			Result: schema.ListOf(schema.Record(
				tool.Field("name", schema.String, ""),
				tool.Field("version", schema.Number, ""),
			)),
		}),
		interp.NewAction(tool.OnTab(listStores), schema.Action{
			Name: "idbListStores", Effect: schema.Looks, Settles: true,
			Doc:     "Lists a database's object stores.",
			Example: `let stores = storage.idbListStores db: "shop"`,
			Result: schema.ListOf(schema.Record(
				tool.Field("name", schema.String, ""),
				tool.Field("keyPath", schema.Any, "Null if the keys are given apart from the records."),
				tool.Field("autoIncrement", schema.Boolean, ""),
				tool.Field("count", schema.Number, "How many records it holds."),
			)),
		}),
		interp.NewAction(tool.OnTab(getRecord), schema.Action{
			Name: "idbGet", Effect: schema.Looks, Settles: true, Result: schema.Any,
			Doc:     "Gives a record, or null if there is none.",
			Example: `let item = storage.idbGet db: "shop", store: "items", key: 42`,
		}),
		interp.NewAction(tool.OnTab(getRecords), schema.Action{
			Name: "idbGetAll", Effect: schema.Looks, Settles: true, Result: schema.List,
			Doc:     "Gives a store's records, in the order of their keys.",
			Example: `let items = storage.idbGetAll db: "shop", store: "items"`,
		}),
		interp.NewAction(tool.OnTab(putRecord), schema.Action{
			Name: "idbPut", Settles: true,
			Doc:     "Adds or replaces a record.",
			Example: `storage.idbPut db: "shop", store: "items", record: {id: 42, name: "Lamp"}`,
		}),
		interp.NewAction(tool.OnTab(deleteRecord), schema.Action{
			Name: "idbDelete", Settles: true,
			Doc:     "Removes a record, if it is there.",
			Example: `storage.idbDelete db: "shop", store: "items", key: 42`,
		}),
	}
}

type databaseArgs struct {
	DB string `is:"required" doc:"The database, which must exist."`
}

type storeArgs struct {
	databaseArgs
	Store string `is:"required" doc:"The object store, which must exist."`
}

type recordArgs struct {
	storeArgs
	Key key `is:"required" doc:"The record's key."`
}

func listDatabases(ctx context.Context, _ *interp.Call, tab *page.Tab, _ struct{}) (interp.Answer, error) {
	var databases json.RawMessage
	err := tab.Storage.Call(ctx, "listDatabases", &databases)
	return interp.Gives(databases, err)
}

func listStores(ctx context.Context, _ *interp.Call, tab *page.Tab, args databaseArgs) (interp.Answer, error) {
	var stores json.RawMessage
	err := tab.Storage.Call(ctx, "listStores", &stores, args.DB)
	return interp.Gives(stores, err)
}

// records reads those with the key or, with none, the first ones.
func records(ctx context.Context, tab *page.Tab, db, store, key value.Value, limit int) ([]json.RawMessage, error) {
	var found []json.RawMessage
	err := tab.Storage.Call(ctx, "getRecords", &found, db, store, key, limit)
	return found, err
}

type getArgs struct {
	recordArgs
	tool.Reveal
}

func getRecord(ctx context.Context, _ *interp.Call, tab *page.Tab, args getArgs) (interp.Answer, error) {
	found, err := records(ctx, tab, args.DB, args.Store, args.Key.Value, 1)
	return tool.GivesRedacted(args.Reveal, append(found, json.RawMessage("null"))[0], err, tool.RedactAll)
}

type getAllArgs struct {
	storeArgs
	Limit *int `min:"1" max:"1e6" doc:"The most to give. Without it, all if [let] keeps the result, and else 50."`
	tool.Reveal
}

func getRecords(ctx context.Context, call *interp.Call, tab *page.Tab, args getAllArgs) (interp.Answer, error) {
	found, err := records(ctx, tab, args.DB, args.Store, nil, tool.Most(call, args.Limit, 50))
	return tool.GivesRedacted(args.Reveal, found, err, tool.RedactAll)
}

type putArgs struct {
	storeArgs
	Record value.Value `is:"required" doc:"What to store."`
	Key    key         `doc:"Its key, in a store that has no key path."`
}

func putRecord(ctx context.Context, _ *interp.Call, tab *page.Tab, args putArgs) (interp.Answer, error) {
	return interp.Done(tab.Storage.Call(ctx, "putRecord", nil, args.DB, args.Store, string(value.JSON(args.Record)), args.Key.Value))
}

func deleteRecord(ctx context.Context, _ *interp.Call, tab *page.Tab, args recordArgs) (interp.Answer, error) {
	return interp.Done(tab.Storage.Call(ctx, "deleteRecord", nil, args.DB, args.Store, args.Key.Value))
}
