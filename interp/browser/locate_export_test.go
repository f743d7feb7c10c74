package browser

import (
	"context"

	"github.com/go-rod/rod/lib/proto"
)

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
