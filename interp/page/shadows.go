package page

import (
	"context"

	"github.com/go-rod/rod/lib/proto"
)

// hostList is the deep serialization of page/shadows.js's possibleHosts.
type hostList struct {
	Result struct {
		Deep struct {
			Value []struct {
				Value struct {
					ShadowRoot *struct {
						Value struct{ BackendNodeID proto.DOMBackendNodeID }
					}
				}
			}
		} `json:"deepSerializedValue"`
	}
}

// findClosedRoots shows the page script the closed shadow roots that no script was seen to attach.
func (w *world) findClosedRoots(ctx context.Context) (found bool, err error) {
	const group = "seq-hosts"
	t := w.session.tab
	defer w.session.Send(proto.RuntimeReleaseObjectGroup{ObjectGroup: group})
	var hosts hostList
	err = t.await(ctx, &hosts, w.session.SendRaw("Runtime.evaluate", map[string]any{
		"expression": "seqPage.functions.possibleHosts()", "uniqueContextId": w.uniqueID, "objectGroup": group,
		"serializationOptions": map[string]any{"serialization": "deep", "maxDepth": 2},
	}))
	if err != nil {
		return false, err
	}
	for _, host := range hosts.Result.Deep.Value {
		if host.Value.ShadowRoot == nil {
			continue
		}
		root, err := w.adopt(ctx, host.Value.ShadowRoot.Value.BackendNodeID, group)
		if err != nil {
			return false, err
		}
		note := functionCall{Declaration: "function () { seqPage.functions.noteClosedRoot(this) }", Object: string(root)}
		if err := t.call(ctx, w.session, note, nil); err != nil {
			return false, err
		}
		found = true
	}
	return found, nil
}

// adopt returns this world's handle on a node. It lasts until the group is released.
func (w *world) adopt(ctx context.Context, node proto.DOMBackendNodeID, group string) (proto.RuntimeRemoteObjectID, error) {
	var resolved proto.DOMResolveNodeResult
	request := proto.DOMResolveNode{BackendNodeID: node, ExecutionContextID: w.id, ObjectGroup: group}
	if err := w.session.tab.call(ctx, w.session, request, &resolved); err != nil {
		return "", err
	}
	return resolved.Object.ObjectID, nil
}
