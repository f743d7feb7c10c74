package interp

import (
	"context"
	"maps"
	"slices"
	"strings"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/ir"
)

// Handler calls a helper while the run goes on, and gives what it returns. It may be called from several goroutines at once.
type Handler func(ctx context.Context, args *value.Object) (value.Value, error)

// Handler prepares a helper for events that come at their own time, such as a page's requests. Each call gets those of the offered
// arguments that the helper declares as params, and a copy of the variables as they are now. It can use no page.
func (c *Call) Handler(name string, offered ...string) (Handler, error) {
	sc, s := c.scope, c.scope.session
	helper, err := sc.resolve(ir.Name{Text: name})
	if err != nil {
		return nil, err
	}
	for _, param := range helper.Params {
		if param.Default == nil && !slices.Contains(offered, param.Name.Text) {
			return nil, fault.New(fault.BadArgs, "`%s` has the param `%s`, and this step gives it only `%s`",
				name, param.Name.Text, strings.Join(offered, "` and `"))
		}
	}
	variables := sc.frame.variables.flat()
	params := maps.Clone(sc.frame.callers)
	maps.Copy(params, sc.frame.params)
	sites := slices.Concat([]Place{sc.step.Place}, sc.frame.sites)
	options := Options{Tools: s.options.Tools, Resolver: s.options.Resolver, Browsers: noBrowsers{name}, Settings: s.settings}
	options.Settings.Strict, options.Settings.RequireSockets = "", false
	urls, number, began := *s.urls, sc.number, s.result.Started

	return func(ctx context.Context, args *value.Object) (value.Value, error) {
		inner := NewSession(helper, options)
		inner.secrets, inner.result.secrets, inner.urls, inner.result.Started = s.secrets, s.secrets, &urls, began
		top := inner.top
		top.frame.variables.own, top.frame.callers = maps.Clone(variables), maps.Clone(params)
		top.frame.sites, top.number = sites, number
		declared := value.NewObject()
		for param, v := range args.All() {
			if helper.Param(param) != nil {
				declared.Set(param, v)
			}
		}
		var result value.Value
		err := top.bindParams(ctx, declared)
		if err == nil {
			result, err = returnedBy(top.runBlock(ctx, helper.Steps))
		}
		inner.conclude(ctx, err)
		if outcome := inner.End(ctx); outcome.Failure != nil {
			return nil, outcome.Failure
		}
		return value.Plain(result), nil
	}, nil
}

// noBrowsers refuses a page to the helper of a Handler.
type noBrowsers struct{ helper string }

func (n noBrowsers) Open(context.Context, BrowserSpec) (Page, error) {
	return nil, fault.New(fault.BadArgs, "`%s` runs while the page waits for it, and so cannot use a page", n.helper).
		WithNext("Read the page before the step that names the helper, and keep the value in a variable.")
}

func (noBrowsers) Close(context.Context) error { return nil }
