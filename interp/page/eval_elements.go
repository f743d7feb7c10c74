package page

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/fault"
	"seq/interp/locator"
)

// ElementArg is an argument of Evaluate or Execute that arrives as the element which it locates.
// The script then runs in that element's document.
type ElementArg locator.Locator

// MarshalJSON fails, since where arguments travel as data an element cannot be among them.
func (ElementArg) MarshalJSON() ([]byte, error) {
	return nil, errors.New("an element reaches only a script that is awaited on a running page")
}

// stageArguments returns the world in which a script is to run, and the call that leaves its arguments there.
// The handles on its elements last until the group is released in that world's session.
func (t *Tab) stageArguments(ctx context.Context, args map[string]any, group string) (*world, functionCall, error) {
	call := functionCall{Declaration: `function (key, values, names, ...elements) {
		for (let i = 0; i < names.length; i++) values[names[i]] = elements[i]
		this[key] = values
	}`}
	values, names, home := maps.Clone(args), []string{}, t.main
	var nodes []proto.DOMBackendNodeID
	for _, name := range slices.Sorted(maps.Keys(args)) {
		target, isElement := args[name].(ElementArg)
		if !isElement {
			continue
		}
		node, in, err := t.nodeOf(ctx, locator.Locator(target))
		if err != nil {
			return nil, call, err
		}
		if len(nodes) > 0 && in != home {
			return nil, call, fault.New(fault.BadArgs, "the elements of one script must be in one frame, and %s is in another", locator.Locator(target))
		}
		delete(values, name)
		names, nodes, home = append(names, name), append(nodes, node), in
	}
	var w *world
	if err := t.untilRunning(ctx, func() bool { w = home.own; return w != nil }); err != nil {
		return nil, call, err
	}
	call.World, call.Arguments = w.uniqueID, []argument{{argumentsKey}, {values}, {names}}
	for _, node := range nodes {
		handle, err := w.adopt(ctx, node, group)
		if err != nil {
			return nil, call, err
		}
		call.Arguments = append(call.Arguments, argument{handle})
	}
	return w, call, nil
}

// nodeOf looks once for a target, and returns the browser's own name for the element, which holds in every world.
func (t *Tab) nodeOf(ctx context.Context, target locator.Locator) (proto.DOMBackendNodeID, *frame, error) {
	var answer json.RawMessage
	var links locator.Locator
	way, seen, err := t.followWith(ctx, target, &answer, func(w *world, rest locator.Locator, answer *json.RawMessage) error {
		links = rest
		return w.call(ctx, "readTarget", answer, rest, locator.Query{What: "found"}, target.Strict())
	})
	if err == nil {
		err = t.requireOne(ctx, target, seen)
	}
	if err != nil {
		return 0, nil, err
	}
	element, err := way.world.handle(ctx, "firstMatchOf", links)
	if err != nil {
		return 0, nil, err
	}
	defer way.world.release(element)
	var described proto.DOMDescribeNodeResult
	if err := t.call(ctx, way.world.session, proto.DOMDescribeNode{ObjectID: element}, &described); err != nil {
		return 0, nil, err
	}
	return described.Node.BackendNodeID, way.world.frame, nil
}
