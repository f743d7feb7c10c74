package interp

import (
	"cmp"
	"maps"
	"slices"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Fit fails if the settings would let a sequence pass without running its steps, or with two users in one browser.
func (s Settings) Fit(sequence *ir.Sequence, resolver ir.Resolver) error {
	switch steps := len(sequence.Steps); {
	case s.From > steps && s.From > 1:
		return OptionError("%v %d is past the end of `%s`, which has %s", fromOption, s.From, sequence.Name.Text, diag.Count(steps, "step"))
	case s.To > 0 && s.To < s.From:
		return OptionError("%v %d comes before %v %d", toOption, s.To, fromOption, s.From)
	case len(s.Connections) == 0:
		return nil
	}
	for _, browser := range sequence.Browsers {
		if _, mapped := s.Connections[ir.PageKey(browser.Name.Text)]; mapped && browser.Args.Get("profile") != nil {
			return OptionError("%v: `%s` is declared with a profile, which says who it is, so no other browser can stand in",
				ConnectionsOption, browser.Name.Text)
		}
	}
	taken := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(PageNames(ir.Reachable(resolver, sequence)))) {
		key := s.PageKey(name)
		if other, ok := taken[key]; ok {
			return OptionError("%v: `%s` and `%s` would both be `%s`, and two users would share one browser",
				ConnectionsOption, other, name, key)
		}
		taken[key] = name
	}
	return nil
}

// PageKey returns the key of the browser or tab that a name in a sequence means.
func (s Settings) PageKey(name string) string {
	return ir.PageKey(cmp.Or(s.Connections[ir.PageKey(name)], name))
}

// PageNames returns the keys of the browsers and tabs that the sequences declare, open or go to.
func PageNames(sequences []*ir.Sequence) map[string]bool {
	names := map[string]bool{}
	add := func(e ir.Expr) {
		if name, ok := ir.Text(e); ok {
			names[ir.PageKey(name)] = true
		}
	}
	for _, sequence := range sequences {
		for _, browser := range sequence.Browsers {
			names[ir.PageKey(browser.Name.Text)] = true
		}
		for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
			if on, ok := step.(*ir.On); ok {
				add(on.Page)
			}
			if call, ok := step.(*ir.Call); ok && call.Verb != nil {
				for _, param := range call.Verb.Action.Params {
					if param.Use == schema.NewPage {
						add(call.Args.Get(param.Name))
					}
				}
			}
		}
	}
	return names
}
