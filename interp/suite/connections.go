package suite

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"seq/lang/ir"
	"seq/lang/schema"
)

// checkConnections refuses a renaming of browsers that would do nothing, or that would let
// two users share one browser and still pass.
func checkConnections(cases []*Case, resolver ir.Resolver, mapping map[string]string) error {
	if len(mapping) == 0 {
		return nil
	}
	everywhere := map[string]bool{}
	for _, c := range cases {
		used := PageNames(ir.Reachable(resolver, c.Sequence))
		maps.Copy(everywhere, used)
		for _, browser := range c.Sequence.Browsers {
			if _, mapped := mapping[ir.PageKey(browser.Name.Text)]; mapped && browser.Args.Get("profile") != nil {
				return fmt.Errorf("--connection: `%s` is declared with a profile, which says who it is, so no other browser can stand in", browser.Name.Text)
			}
		}
		taken := map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(used)) {
			target := ir.PageKey(cmp.Or(mapping[name], name))
			if other, ok := taken[target]; ok {
				return fmt.Errorf("--connection: `%s` and `%s` would both be `%s`, and two users would share one browser", other, name, target)
			}
			taken[target] = name
		}
	}
	for _, name := range slices.Sorted(maps.Keys(mapping)) {
		if !everywhere[name] {
			return fmt.Errorf("--connection: no selected sequence uses `%s`; they use: %s", name,
				cmp.Or(strings.Join(slices.Sorted(maps.Keys(everywhere)), ", "), "no named browser"))
		}
	}
	return nil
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
			for _, e := range argumentsOf(step, func(p schema.Param) bool { return p.Use == schema.NewPage }) {
				add(e)
			}
		}
	}
	return names
}

// argumentsOf returns what a tool's step gives for the chosen parameters.
func argumentsOf(step ir.Step, chosen func(schema.Param) bool) []ir.Expr {
	call, ok := step.(*ir.Call)
	if !ok || call.Verb == nil {
		return nil
	}
	var given []ir.Expr
	for _, param := range call.Verb.Action.Params {
		if e := call.Args.Get(param.Name); e != nil && chosen(param) {
			given = append(given, e)
		}
	}
	return given
}

// profiles lists, in order, the named profiles that a case opens. Only one run at a time can have each.
func (c *Case) profiles(resolver ir.Resolver) []string {
	var written []ir.Expr
	for _, browser := range c.Sequence.Browsers {
		written = append(written, browser.Args.Get("profile"))
	}
	for _, sequence := range ir.Reachable(resolver, c.Sequence) {
		for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
			written = append(written, argumentsOf(step, func(p schema.Param) bool { return p.Name == "profile" })...)
		}
	}
	var names []string
	for _, e := range written {
		if name, ok := ir.Text(e); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
