package interp

import (
	"crypto/rand"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

func (l *look) apply(e *ir.Apply) (value.Value, error) {
	builtin := schema.Callable(e.Name.Text, e.Receiver != nil)
	if builtin == nil {
		return nil, fault.New(fault.BadArgs, "there is no built-in `%s`", e.Name.Text)
	}
	var chain locator.Locator
	if e.Receiver != nil {
		receiver, err := l.evalAs(e.Receiver, schema.Target)
		if err != nil {
			return nil, err
		}
		chain = value.Target(receiver)
		if !chain.Strict() {
			chain = locator.Locator{{Kind: locator.CSS, Selector: chain[0].Selector}}
		}
	}
	args, err := l.builtinArguments(builtin, e.Args)
	if err != nil {
		return nil, err
	}
	if builtin.Result == schema.Boolean {
		// That `startsWith(…)` is false says nothing: its arguments explain it.
		for _, arg := range e.Args {
			l.notice(arg.Value, args.Get(arg.Name.Text))
		}
	}
	if builtin.Result != schema.Locator {
		return l.function(builtin, args)
	}
	if e.Receiver != nil && len(builtin.Params) > 0 && builtin.Params[0].Required && value.IsUndefined(args.Get(builtin.Params[0].Name)) {
		return chain, nil // A filter by nothing.
	}
	link, err := linkOf(builtin.Name, args)
	return chain.Then(link), err
}

func (l *look) builtinArguments(builtin *schema.Builtin, written ir.Args) (*value.Object, error) {
	args, err := l.object(written)
	if err != nil {
		return nil, err
	}
	if builtin.Name == "slice" && args.Has("value") {
		args.Set("value", itemsOf(args.Get("value")))
	}
	for name, v := range args.All() {
		param := builtin.Params.Named(name)
		if param == nil {
			return nil, fault.New(fault.BadArgs, "`%s` has no such argument as `%s`%s", builtin.Name, name,
				diag.DidYouMean(name, builtin.Params.Names()))
		}
		if builtin.Name == "number" && l.likeJavaScript() || isOmitted(builtin, param, v) {
			continue
		}
		if err := Conform(v, param.Type, builtin.Name+"("+name+")"); err != nil {
			return nil, err
		}
	}
	for _, param := range builtin.Params {
		if param.Required && !args.Has(param.Name) {
			return nil, fault.New(fault.BadArgs, "`%s` needs its %s", builtin.Name, param.Name)
		}
	}
	return args, nil
}

func (l *look) function(builtin *schema.Builtin, named *value.Object) (value.Value, error) {
	args := make([]value.Value, len(builtin.Params))
	for i, param := range builtin.Params {
		args[i] = named.Get(param.Name)
	}
	if builtin.Name == "every" {
		l.emptyEvery = len(as[[]value.Value](args[0])) == 0
	}
	if builtin.Name == "number" && l.likeJavaScript() {
		return value.ScriptNumber(args[0]), nil
	}
	if compute := dataFunctions[builtin.Name]; compute != nil {
		return compute(args)
	}
	switch builtin.Name {
	case "regex":
		return newRegex(as[string](args[0]), as[string](args[1]), l.session.settings)
	case "readFile":
		return l.readText(as[string](args[0]))
	case "random":
		return strings.ToLower(rand.Text()[:10]), nil
	case "env":
		return environment(as[string](args[0]), args[1], named.Len() > 1)
	case "fullUrl":
		return l.session.urls.absolute(as[string](args[0]), func() string { return "" })
	case "all":
		v, _, err := l.ask(locator.Query{Target: value.Target(args[0]), What: "all"})
		return v, err
	case "match":
		return l.firstGroup(as[string](args[0]), as[value.Regex](args[1]))
	case "holds":
		read := l.session.options.Tools.readCondition
		if read == nil {
			return nil, fault.New(fault.BadArgs, "`holds` needs the tool `assert`, which this run lacks")
		}
		condition, err := read(as[string](args[0]))
		if err != nil {
			return nil, fault.New(fault.BadArgs, "%w", err)
		}
		return l.test(condition)
	}
	if builtin.Result != schema.Stored {
		return nil, fault.New(fault.ToolFailed, "the built-in `%s` has no behaviour", builtin.Name)
	}
	entry := value.Stored{Area: builtin.Name}
	for _, param := range builtin.Params {
		if part, ok := named.Lookup(param.Name); ok {
			entry.Path = append(entry.Path, part)
		}
	}
	return entry, nil
}

func environment(name string, fallback value.Value, hasFallback bool) (value.Value, error) {
	if text, ok := os.LookupEnv(name); ok {
		return text, nil
	}
	if value.IsUndefined(fallback) {
		return value.Undefined{Why: "the environment variable " + name + " is not set"}, nil
	}
	if hasFallback {
		return fallback, nil
	}
	return nil, fault.New(fault.Unresolved, "the environment variable %s is not set", name).
		WithNext("Set it, or give a default: env(%q, …).", name)
}

func (l *look) firstGroup(text string, regex value.Regex) (value.Value, error) {
	compiled, err := compileRegex(regex)
	if err != nil {
		return nil, err
	}
	group, tookPart, found, err := compiled.FirstGroup(text)
	if err != nil {
		return nil, slowRegex(regex, err)
	}
	if !found {
		return nil, fault.New(fault.Unresolved, "%v finds nothing in %s", regex, value.Show(text))
	}
	if !tookPart && l.likeJavaScript() {
		return l.undefined(fmt.Sprintf("the group of %v matches no part of %s", regex, value.Show(text))), nil
	}
	return group, nil
}

// linkOf makes the link that a locator or a filter stands for.
func linkOf(name string, args *value.Object) (locator.Link, error) {
	link := locator.Link{Kind: locator.Kind(name), Selector: args.String("selector"), Level: args.Int("level")}
	switch {
	case name == "role":
		link.Role = args.String("role")
	case slices.Contains(schema.Roles, name):
		link.Kind, link.Role = locator.Role, name
	case name == "first":
		link.Kind = locator.Nth
	case name == "last":
		link.Kind, link.Index = locator.Nth, -1
	case name == "nth":
		link.Index = args.Int("index")
		if args.Number("index") != math.Trunc(args.Number("index")) {
			return link, fault.New(fault.BadArgs, "nth needs a whole number, not %s", value.Show(args.Get("index")))
		}
	}
	for key, v := range args.All() {
		switch v := v.(type) {
		case locator.Locator:
			link.Inner = v
		case value.Regex:
			link.Match = &locator.Match{Text: v.Pattern, Regex: true, Flags: v.Flags}
		case string:
			if key == "name" || key == "text" {
				link.Match = &locator.Match{Text: v, Exact: args.Bool("exact")}
			}
		case bool:
			if link.States == nil && key != "exact" {
				link.States = map[string]bool{}
			}
			if key != "exact" {
				link.States[key] = v
			}
		}
	}
	return link, nil
}
