package stdlib

import (
	"context"

	"seq/interp/fault"
	"seq/interp/value"
)

func (p tabPage) Stored(ctx context.Context, entry value.Stored) (v value.Value, present bool, err error) {
	name := value.Text(entry.Path[0])
	switch entry.Area {
	case "cookie":
		return p.cookie(ctx, name)
	case "indexedDB":
		return p.record(ctx, entry.Path)
	}
	entries, err := webStorage(entry.Area).read(ctx, p.Tab, &name)
	return entries.Get(name), entries.Has(name), err
}

func (p tabPage) cookie(ctx context.Context, name string) (v value.Value, present bool, err error) {
	cookies, err := p.Cookies(ctx, p.URL())
	for _, cookie := range cookies {
		if cookie.Name == name {
			return cookie.Value, true, nil
		}
	}
	return nil, false, err
}

// record reads by database, store and key. With no key any record will do, and a key that is
// a number's text finds that number too, since a JSON condition can only spell text.
func (p tabPage) record(ctx context.Context, path []value.Value) (v value.Value, present bool, err error) {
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
		switch found, err := records(ctx, p.Tab, path[0], path[1], key, 1); {
		case len(found) > 0:
			v, err = value.Parse(found[0])
			return v, true, err
		case err != nil && fault.CodeOf(err) != fault.NotFound:
			return nil, false, err
		}
	}
	return nil, false, nil
}
