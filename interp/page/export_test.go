package page

import (
	"context"

	"github.com/go-rod/rod/lib/proto"
)

// CollectGarbage frees what nothing in the page refers to.
func (t *Tab) CollectGarbage(ctx context.Context) error {
	return t.call(ctx, t.top, proto.HeapProfilerCollectGarbage{}, nil)
}

// Crash ends the tab's renderer.
func (t *Tab) Crash() { t.top.Send(proto.PageCrash{}) }

// Scratch is the temporary folder of a launched browser.
func (b *Browser) Scratch() string { return b.process.Scratch() }

// Switches is the command line for these options.
var Switches = switches

// KeyEvent is the key and code that a page is told for a key's name.
func KeyEvent(name string) (key, code string) {
	k := namedKey(name)
	return k.Key, k.Code
}

// RemoveWatcher keeps the watcher, which is the first script that a session gets, out of later documents.
func (t *Tab) RemoveWatcher(ctx context.Context) error {
	return t.call(ctx, t.top, proto.PageRemoveScriptToEvaluateOnNewDocument{Identifier: "1"}, nil)
}

// ChromiumsRoleAndName asks the browser's own accessibility tree about the element that a ref names.
func (t *Tab) ChromiumsRoleAndName(ctx context.Context, ref string) (role, name string, err error) {
	w, err := t.worldOf(ctx, t.main)
	if err != nil {
		return "", "", err
	}
	element, err := w.handle(ctx, "elementOfRef", ref)
	if err != nil {
		return "", "", err
	}
	var tree struct {
		Nodes []struct{ Role, Name struct{ Value string } }
	}
	if err := t.call(ctx, t.top, proto.AccessibilityGetPartialAXTree{ObjectID: element}, &tree); err != nil {
		return "", "", err
	}
	return tree.Nodes[0].Role.Value, tree.Nodes[0].Name.Value, nil
}
