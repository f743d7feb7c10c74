package cdp

import (
	"context"

	"github.com/go-rod/rod/lib/proto"
)

// Switches is the command line for these options.
var Switches = switches

// PID is the id of a launched browser's process.
func (b *Browser) PID() int { return b.Process.PID() }

// Scratch is the temporary folder of a launched browser.
func (b *Browser) Scratch() string { return b.Process.Scratch() }

func (b *Browser) tabWithID(id string) *tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.tabs[proto.TargetTargetID(id)]
}

// Crash ends a tab's renderer.
func (b *Browser) Crash(tabID string) { b.tabWithID(tabID).top().Send(proto.PageCrash{}) }

// RoleAndName asks the browser's own accessibility tree about an element, which an expression gives in the tab's newest world.
func (b *Browser) RoleAndName(ctx context.Context, tabID, element string) (role, name string, err error) {
	t := b.tabWithID(tabID)
	t.mu.Lock()
	w := t.worlds[len(t.worlds)-1]
	t.mu.Unlock()
	var tree struct {
		Nodes []struct{ Role, Name struct{ Value string } }
	}
	err = w.askAbout(ctx, element, func(handle proto.RuntimeRemoteObjectID) proto.Request {
		return proto.AccessibilityGetPartialAXTree{ObjectID: handle}
	}, &tree)
	if err != nil {
		return "", "", err
	}
	return tree.Nodes[0].Role.Value, tree.Nodes[0].Name.Value, nil
}
