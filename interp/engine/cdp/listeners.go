package cdp

import (
	"context"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine/cdp/internal/wire"
)

func (w *world) ListensFor(ctx context.Context, expression string, events []string) (bool, error) {
	const group = "seq-listeners"
	s := w.session
	defer s.Send(proto.RuntimeReleaseObjectGroup{ObjectGroup: group})
	// The browser lists only the listeners of the world that a handle belongs to, so take one in the page's own.
	described, err := w.describe(ctx, expression)
	if err != nil {
		return false, err
	}
	var resolved struct{ Object wire.Object }
	if err := s.Call(ctx, proto.DOMResolveNode{BackendNodeID: described.BackendNodeID, ObjectGroup: group}, &resolved); err != nil {
		return false, err
	}
	for node := resolved.Object.ObjectID; node != ""; {
		var found struct{ Listeners []struct{ Type string } }
		if err := s.Call(ctx, proto.DOMDebuggerGetEventListeners{ObjectID: node}, &found); err != nil {
			return false, err
		}
		for _, listener := range found.Listeners {
			if slices.Contains(events, listener.Type) {
				return true, nil
			}
		}
		var parent wire.Outcome
		above := `function () { return this.nodeType === 11 ? this.host : Reflect.get(Node.prototype, 'parentNode', this) }`
		err := s.Call(ctx, proto.RuntimeCallFunctionOn{ObjectID: node, FunctionDeclaration: above, ObjectGroup: group}, &parent)
		if err != nil || parent.ExceptionDetails != nil {
			return false, err
		}
		node = parent.Result.ObjectID
	}
	return false, nil
}
