package page

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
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
		if nodes, in := s.nodesAtOnce(ctx, targets); nodes != nil && (len(script.Nodes) == 0 || in == home) {
			names, script.Nodes, home = append(names, slices.Repeat([]string{name}, len(nodes))...), append(script.Nodes, nodes...), in
			continue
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

// nodesAtOnce is nodeOf for targets that count through the matches of one locator, which it then looks for only once.
// It gives nil for any others, and leaves it to nodeOf to say why one cannot be found.
func (s *Scripts) nodesAtOnce(ctx context.Context, targets []elementArg) ([]engine.NodeID, *frame) {
	if len(targets) < 2 || len(targets[0]) < 2 {
		return nil, nil
	}
	all := locator.Locator(targets[0][:len(targets[0])-1])
	for i, target := range targets {
		if !reflect.DeepEqual(locator.Locator(target), all.Then(locator.Link{Kind: locator.Nth, Index: i})) {
			return nil, nil
		}
	}
	w, links, seen, err := s.lookFor(ctx, all, false)
	if err != nil || seen.Matches < len(targets) {
		return nil, nil
	}
	nodes, err := ask(ctx, s.tab, func(ctx context.Context) ([]engine.NodeID, error) {
		return w.engine.Nodes(ctx, resultOf("matchesOf", links))
	})
	if err != nil || len(nodes) < len(targets) {
		return nil, nil
	}
	return nodes[:len(targets)], w.frame
}

// nodeOf looks once for a target, and returns the browser's own name for the element, which holds in every world.
func (s *Scripts) nodeOf(ctx context.Context, target locator.Locator) (engine.NodeID, *frame, error) {
	w, links, seen, err := s.lookFor(ctx, target, target.Strict())
	if err == nil {
		err = s.tab.finder.requireOne(ctx, target, seen)
	}
	if err != nil {
		return "", nil, err
	}
	node, err := ask(ctx, s.tab, func(ctx context.Context) (engine.NodeID, error) {
		return w.engine.Node(ctx, resultOf("firstMatchOf", links))
	})
	return node, w.frame, err
}

// lookFor follows a target into its frame. It returns the world there, and the links that count in it.
func (s *Scripts) lookFor(ctx context.Context, target locator.Locator, single bool) (*world, locator.Locator, lookup, error) {
	t := s.tab
	var answer json.RawMessage
	var links locator.Locator
	way, seen, err := t.finder.followWith(ctx, t.main, target, &answer, func(w *world, rest locator.Locator, answer *json.RawMessage) error {
		links = rest
		return w.call(ctx, "readTarget", answer, rest, locator.Query{What: "found"}, single)
	})
	return way.world, links, seen, err
}
