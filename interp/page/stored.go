package page

import (
	"context"
	"encoding/json"

	"seq/interp/fault"
	"seq/interp/value"
)

// Stored reads a cookie or a storage entry.
func (t *Tab) Stored(ctx context.Context, entry value.Stored) (v value.Value, present bool, err error) {
	name := value.Text(entry.Path[0])
	switch entry.Area {
	case "cookie":
		return t.Storage.cookie(ctx, name)
	case "indexedDB":
		return t.Storage.record(ctx, entry.Path)
	}
	var pairs [][2]string
	err = t.Storage.Call(ctx, "readArea", &pairs, entry.Area, name)
	if len(pairs) == 0 {
		return nil, false, err
	}
	return pairs[0][1], true, err
}

func (s *Storage) cookie(ctx context.Context, name string) (v value.Value, present bool, err error) {
	cookies, err := s.Cookies(ctx, s.tab.URL())
	for _, cookie := range cookies {
		if cookie.Name == name {
			return cookie.Value, true, nil
		}
	}
	return nil, false, err
}

// record reads by database, store and key. With no key any record will do, and a key that is
// a number's text finds that number too, since a JSON condition can only spell text.
func (s *Storage) record(ctx context.Context, path []value.Value) (v value.Value, present bool, err error) {
	keys := []value.Value{nil}
	if len(path) > 2 {
		keys[0] = path[2]
	}
	if text, ok := keys[0].(string); ok {
		if n, ok := value.ParseNumber(text); ok {
			keys = append(keys, n)
		}
	}
	for _, key := range keys {
		var found []json.RawMessage
		err := s.Call(ctx, "getRecords", &found, path[0], path[1], key, 1)
		switch {
		case len(found) > 0:
			v, err = value.Parse(found[0])
			return v, true, err
		case err != nil && fault.CodeOf(err) != fault.NotFound:
			return nil, false, err
		}
	}
	return nil, false, nil
}
