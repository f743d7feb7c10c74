package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

func indexedDBActions() []interp.Action {
	db, store := need("db", schema.String, "The database, which must exist."), need("store", schema.String, "The object store, which must exist.")
	key := need("key", storageKey, "The record's key.")
	return []interp.Action{
		{Action: schema.Action{
			Name: "idbListDatabases", Effect: schema.Looks, Settles: true, Devharness: true,
			Doc: "Lists the IndexedDB databases of the page's origin.", Example: `let databases = storage.idbListDatabases`,
			Result: schema.ListOf(schema.Record(field("name", schema.String, ""), field("version", schema.Number, ""))),
		}},
		{Action: schema.Action{
			Name: "idbListStores", Effect: schema.Looks, Settles: true, Devharness: true,
			Doc: "Lists a database's object stores.", Example: `let stores = storage.idbListStores db: "shop"`, Params: schema.Params{db},
			Result: schema.ListOf(schema.Record(
				field("name", schema.String, ""), field("keyPath", schema.Any, "Null if the keys are given apart from the records."),
				field("autoIncrement", schema.Boolean, ""), field("count", schema.Number, "How many records it holds."),
			)),
		}},
		{Action: schema.Action{
			Name: "idbGet", Effect: schema.Looks, Settles: true, Devharness: true, Result: schema.Any,
			Doc: "Gives a record, or null if there is none.", Example: `let item = storage.idbGet db: "shop", store: "items", key: 42`,
			Params: schema.Params{db, store, key, revealParam},
		}},
		{Action: schema.Action{
			Name: "idbGetAll", Effect: schema.Looks, Settles: true, Devharness: true, Result: schema.List,
			Doc: "Gives a store's records, in the order of their keys.", Example: `let items = storage.idbGetAll db: "shop", store: "items"`,
			Params: schema.Params{db, store, preset("limit", schema.Number, 50.0, "The most to give."), revealParam},
		}},
		{Action: schema.Action{
			Name: "idbPut", Settles: true, Devharness: true,
			Doc: "Adds or replaces a record.", Example: `storage.idbPut db: "shop", store: "items", record: {id: 42, name: "Lamp"}`,
			Params: schema.Params{db, store, need("record", schema.Any, "What to store."), may("key", storageKey, "Its key, in a store that has no key path.")},
		}},
		{Action: schema.Action{
			Name: "idbDelete", Settles: true, Devharness: true,
			Doc: "Removes a record, if it is there.", Example: `storage.idbDelete db: "shop", store: "items", key: 42`,
			Params: schema.Params{db, store, key},
		}},
	}
}
