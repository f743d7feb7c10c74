package mcp

import (
	"context"
	"maps"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/page"
	"seq/interp/suite"
	"seq/lang/ir"
	"seq/lang/schema"
)

// This file decides which browser a step goes to. Its one aim is that two users never end up in one browser unnoticed.

// introduced returns the key of the browser or tab that a step opens, or "".
func introduced(step ir.Step) string {
	if call, ok := step.(*ir.Call); ok && call.Verb != nil {
		for _, param := range call.Verb.Action.Params {
			if name, ok := ir.Text(call.Args.Get(param.Name)); ok && param.Use == schema.NewPage {
				return ir.PageKey(name)
			}
		}
	}
	return ""
}

func launches(step ir.Step) bool {
	call, ok := step.(*ir.Call)
	return ok && call.Verb != nil && call.Verb.Action.Launches
}

// usesPage reports whether it matters which browser a step is sent to.
func usesPage(step ir.Step) bool {
	switch step := step.(type) {
	case *ir.On:
		return false
	case *ir.Run:
		return true
	case *ir.Call:
		if step.Verb != nil && actsOnPage(step) {
			return true
		}
	}
	return slices.ContainsFunc(ir.Exprs(step), ir.LooksAtPage) || slices.ContainsFunc(slices.Concat(ir.Blocks(step)...), usesPage)
}

func actsOnPage(call *ir.Call) bool {
	action := call.Verb.Action
	destination, _ := ir.Text(call.Args.Get("destination"))
	switch {
	case action.Launches || slices.ContainsFunc(action.Params, func(p schema.Param) bool { return p.Use == schema.KnownPage }):
		return false
	case action.Params.Named("destination") != nil:
		return destination == "browser"
	case action.Effect == schema.Local:
		return slices.ContainsFunc(call.Args, func(arg ir.Arg) bool {
			param := action.Params.Named(arg.Name.Text)
			return param != nil && (takesLocator(param.Type) || param.Use == schema.Script)
		})
	}
	return true
}

// pick returns entries of the history. If those that named no connection went to several browsers, each gets the name of its own.
func (s *server) pick(indices []int) ([]live.Entry, error) {
	entries, err := s.history.Pick(indices)
	if err != nil {
		return nil, err
	}
	open, named, browsers := s.reachable(), slices.Clone(entries), map[*page.Context]bool{}
	for i, entry := range entries {
		if entry.Page == nil || !slices.ContainsFunc(s.parse(entry.Text), usesPage) {
			continue
		}
		if name := nameOf(open, entry.Page); name != "" {
			named[i].Connection, browsers[browserOf(entry.Page)] = name, true
		}
	}
	if len(browsers) > 1 {
		return named, nil
	}
	return entries, nil
}

// connectionUse says which connections some entries of the history use.
type connectionUse struct {
	// named lists the connections that steps were sent to, and launched and tabs those that steps opened.
	named, launched, tabs []string
	// bare counts the steps that went to a page without naming it.
	bare int
}

func (s *server) connectionsOf(entries []live.Entry) (use connectionUse) {
	add := func(list *[]string, key string) {
		if !slices.Contains(*list, key) {
			*list = append(*list, key)
		}
	}
	for _, entry := range entries {
		for _, step := range s.parse(entry.Text) {
			switch key := introduced(step); {
			case launches(step):
				add(&use.launched, key)
			case key != "":
				add(&use.tabs, key)
			}
			switch {
			case !usesPage(step):
			case entry.Connection == "":
				use.bare++
			default:
				add(&use.named, entry.Connection)
			}
		}
	}
	return use
}

// only returns the one connection that all the steps went to, if a run's own browser can stand in for it.
func (use connectionUse) only() string {
	if len(use.named) != 1 || use.bare > 0 || slices.Contains(use.tabs, use.named[0]) {
		return ""
	}
	if len(use.launched) > 0 && !slices.Equal(use.launched, use.named) {
		return ""
	}
	return use.named[0]
}

// stepsOf spells entries as steps. One that uses a page goes by name to the connection that `to` gives it, unless that is empty.
func (s *server) stepsOf(entries []live.Entry, to func(connection string) string) []string {
	steps := make([]string, len(entries))
	for i, entry := range entries {
		steps[i] = entry.Text
		if connection := to(entry.Connection); connection != "" && slices.ContainsFunc(s.parse(entry.Text), usesPage) {
			steps[i] = live.On(connection, entry.Text)
		}
	}
	return steps
}

// connect settles which connection is the job's own, and returns the keys of all that its cases would use.
func (p *player) connect(ctx context.Context) (keys []string, err error) {
	j, open := p.job, p.session.connections()
	j.connection = ir.PageKey(p.args.ConnectionReason)
	p.named = j.connection != ""
	if p.named {
		keys = append(keys, j.connection)
	} else {
		j.connection = ir.PageKey(j.title) + "-run"
	}
	for _, c := range p.cases {
		reached := ir.Reachable(p.loader, c.Sequence)
		used, opens := interp.PageNames(reached), opensOf(reached)
		if err := p.renameLaunch(c, used); err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(used)) {
			key := c.Settings.PageKey(name)
			keys = append(keys, key)
			switch isOwn := p.named && key == j.connection; {
			case isOwn && key != name && !opens[name] && slices.ContainsFunc(c.Sequence.Steps, usesPage):
				return nil, fault.New(fault.BadArgs, "`%s` would be the run's own connection `%s`, and two users would share one browser", name, key)
			case open[key] != nil || opens[name]:
			case isOwn:
				if err := p.session.launch(ctx, key); err != nil {
					return nil, err
				}
				open = p.session.connections()
			case key != name:
				return nil, p.session.noSuchConnection(key)
			}
		}
	}
	return keys, nil
}

// renameLaunch gives the browser that a sequence launches first the name of the run's connection, unless a mapping has given it one.
func (p *player) renameLaunch(c *suite.Case, used map[string]bool) error {
	steps := c.Sequence.Steps
	at := slices.IndexFunc(steps, func(step ir.Step) bool { return launches(step) || usesPage(step) })
	if at < 0 || introduced(steps[at]) == "" || !launches(steps[at]) {
		return nil
	}
	name := introduced(steps[at])
	if _, isMapped := c.Settings.Connections[name]; isMapped || !p.named || used[p.job.connection] {
		if len(p.cases) == 1 && (isMapped || !p.named) {
			p.job.connection, p.named = c.Settings.PageKey(name), true
		}
		return nil
	}
	if others := slices.Collect(maps.Values(c.Settings.Connections)); slices.Contains(others, p.job.connection) {
		return fault.New(fault.BadArgs, "`%s` would stand for both `%s` and another browser, and two users would share it",
			p.job.connection, name)
	}
	c.Settings.Connections = maps.Clone(c.Settings.Connections)
	c.Settings.Connections[name] = p.job.connection
	return nil
}

// opensOf returns the keys of the browsers and tabs that sequences open themselves.
func opensOf(sequences []*ir.Sequence) map[string]bool {
	opens := map[string]bool{}
	for _, sequence := range sequences {
		for _, declared := range sequence.Browsers {
			opens[ir.PageKey(declared.Name.Text)] = true
		}
		for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
			opens[introduced(step)] = true
		}
	}
	return opens
}

func quoted(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }
