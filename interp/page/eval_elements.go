package page

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"seq/interp/engine"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/value"
)

// elementArg is an argument of Evaluate or Execute that arrives as the element which it locates.
// The script then runs in that element's document.
type elementArg locator.Locator

// MarshalJSON fails, since where arguments travel as data an element cannot be among them.
func (elementArg) MarshalJSON() ([]byte, error) {
	return nil, errors.New("an element reaches only a script that is awaited on a running page")
}

// elementsIn gives the items of a list of locators, and nil for any other value.
func elementsIn(v value.Value) (elements []elementArg) {
	list, _ := v.([]value.Value)
	for _, item := range list {
		target, ok := item.(locator.Locator)
		if !ok {
			return nil
		}
		elements = append(elements, elementArg(target))
	}
	return elements
}

// stageArguments gives a script its world, and the prelude that leaves its arguments there.
func (s *Scripts) stageArguments(ctx context.Context, script *engine.Script, args map[string]any) error {
	const stage = `function (key, values, names, ...elements) {
		for (let i = 0; i < names.length; i++) {
			const list = values[names[i]]
			if (list) list[list.length] = elements[i]
			else values[names[i]] = elements[i]
		}
		this[key] = values
	}`
	values, names, home := maps.Clone(args), []string{}, s.tab.main
	for _, name := range slices.Sorted(maps.Keys(args)) {
		var targets []elementArg
		switch arg := args[name].(type) {
		case elementArg:
			targets, values[name] = []elementArg{arg}, nil
		case []elementArg:
			targets, values[name] = arg, []any{}
		}
		for _, target := range targets {
			node, in, err := s.nodeOf(ctx, locator.Locator(target))
			if err != nil {
				return err
			}
			if len(script.Nodes) > 0 && in != home {
				const apart = "the elements of one script must be in one frame, and %s is in another"
				return fault.New(fault.BadArgs, apart, locator.Locator(target))
			}
			names, script.Nodes, home = append(names, name), append(script.Nodes, node), in
		}
	}
	var w *world
	if err := s.tab.untilRunning(ctx, func() bool {
		w = home.own
		return w != nil
	}); err != nil {
		return err
	}
	script.World, script.Prelude = w.engine, &engine.Function{Source: stage, Args: []any{argumentsKey, values, names}}
	return nil
}

// nodeOf looks once for a target, and returns the browser's own name for the element, which holds in every world.
func (s *Scripts) nodeOf(ctx context.Context, target locator.Locator) (engine.NodeID, *frame, error) {
	t := s.tab
	var answer json.RawMessage
	var links locator.Locator
	way, seen, err := t.finder.followWith(ctx, t.main, target, &answer, func(w *world, rest locator.Locator, answer *json.RawMessage) error {
		links = rest
		return w.call(ctx, "readTarget", answer, rest, locator.Query{What: "found"}, target.Strict())
	})
	if err == nil {
		err = t.finder.requireOne(ctx, target, seen)
	}
	if err != nil {
		return "", nil, err
	}
	node, err := ask(ctx, t, func(ctx context.Context) (engine.NodeID, error) {
		return way.world.engine.Node(ctx, resultOf("firstMatchOf", links))
	})
	return node, way.world.frame, err
}
