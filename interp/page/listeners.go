package page

import (
	"context"
	"slices"

	"github.com/go-rod/rod/lib/proto"
)

// HearsClicks reports whether the page listens for presses on the element, or on any node above it.
func (e Element) HearsClicks(ctx context.Context) (bool, error) {
	const group = "seq-listeners"
	s, t := e.world.session, e.world.session.tab
	handle, err := e.world.handle(ctx, "elementOfRef", e.Ref)
	if err != nil {
		return false, err
	}
	defer e.world.release(handle)
	defer s.Send(proto.RuntimeReleaseObjectGroup{ObjectGroup: group})

	// The browser lists only the listeners of the world that a handle belongs to, so take one in the page's own.
	var described struct {
		Node struct{ BackendNodeID proto.DOMBackendNodeID }
	}
	var resolved proto.DOMResolveNodeResult
	if err := t.call(ctx, s, proto.DOMDescribeNode{ObjectID: handle}, &described); err != nil {
		return false, err
	}
	if err := t.call(ctx, s, proto.DOMResolveNode{BackendNodeID: described.Node.BackendNodeID, ObjectGroup: group}, &resolved); err != nil {
		return false, err
	}
	presses := []string{"click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "touchstart", "touchend"}
	for node := resolved.Object.ObjectID; node != ""; {
		var found struct{ Listeners []struct{ Type string } }
		if err := t.call(ctx, s, proto.DOMDebuggerGetEventListeners{ObjectID: node}, &found); err != nil {
			return false, err
		}
		for _, listener := range found.Listeners {
			if slices.Contains(presses, listener.Type) {
				return true, nil
			}
		}
		var parent proto.RuntimeCallFunctionOnResult
		above := `function () { return this.nodeType === 11 ? this.host : Reflect.get(Node.prototype, 'parentNode', this) }`
		if err := t.call(ctx, s, proto.RuntimeCallFunctionOn{ObjectID: node, FunctionDeclaration: above, ObjectGroup: group}, &parent); err != nil || parent.ExceptionDetails != nil {
			return false, err
		}
		node = parent.Result.ObjectID
	}
	return false, nil
}
