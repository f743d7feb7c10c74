package playwright

import (
	"slices"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/ir"
	"seq/lang/schema"
)

// matchCount says how many matches of a plain selector are meant.
type matchCount bool

const (
	justOne   matchCount = false
	anyNumber matchCount = true
)

func matchesOfRead(e *ir.Read) matchCount {
	return matchCount(slices.Contains([]string{"count", "texts", "contents"}, e.What.Text))
}

func matchesOfState(e *ir.Is) matchCount {
	return matchCount(slices.Contains([]string{"present", "absent", "hidden"}, e.State.Text) || e.Not && e.State.Text == "visible")
}

// storageAreas are the built-ins that name a cookie or a storage entry.
var storageAreas = []string{"cookie", "localStorage", "sessionStorage", "indexedDB"}

// OnPage spells an expression that needs the page.
func (b *block) OnPage(e ir.Expr) jsgen.Code {
	switch e := e.(type) {
	case *ir.Global:
		return b.global(e.Name)
	case *ir.Read:
		args := []jsgen.Code{b.target(e.X, matchesOfRead(e))}
		if name := e.Args.Get("name"); name != nil {
			args = append(args, b.Expr(name))
		}
		if reader := table.Readers[e.What.Text]; reader != "" {
			return jsgen.Await(b.Support(reader, args...))
		}
		return b.Refuse("Playwright cannot read `%s of`", e.What.Text)
	case *ir.Is:
		name := "is"
		if e.Not {
			name = "isNot"
		}
		return jsgen.Await(b.Support(name, b.target(e.X, matchesOfState(e)), jsgen.String(e.State.Text)))
	case *ir.Apply:
		return b.apply(e)
	}
	return b.Refuse("Playwright has nothing like `%s`", ir.PrintExpr(e))
}

func (b *block) global(name string) jsgen.Code {
	switch name {
	case "url":
		return page.Method("url")
	case "title":
		return jsgen.Await(page.Method("title"))
	case "path":
		return b.Support("pathOf", page)
	case "clipboard":
		return jsgen.Await(b.Support("clipboardOf", page))
	}
	return b.Refuse("Playwright cannot read `%s`", name)
}

func (b *block) apply(e *ir.Apply) jsgen.Code {
	switch name := e.Name.Text; {
	case e.Receiver == nil && name == "all":
		return jsgen.Await(b.Support("allOf", b.target(e.Args.Get("target"), anyNumber)))
	case e.Receiver == nil && slices.Contains(storageAreas, name):
		args := []jsgen.Code{page, jsgen.String(name)}
		for _, param := range schema.Functions.Named(name).Params {
			if arg := e.Args.Get(param.Name); arg != nil {
				args = append(args, b.Expr(arg))
			}
		}
		return b.Support("stored", args...)
	case name == "frame":
		return b.Support("frameElement", b.link(e, false))
	}
	return b.link(e, true)
}

// target spells a locator, a selector or a storage entry as what Playwright's methods and the support file take.
func (b *block) target(e ir.Expr, count matchCount) jsgen.Code {
	_, direct := e.(*ir.Apply)
	if direct && b.Program.Links[e] == nil && b.Is(e, schema.KindLocator|schema.KindStored) || b.isOwnLocator(e) {
		return b.Expr(e)
	}
	if count == justOne {
		return b.Support("find", page, b.Expr(e))
	}
	return b.Support("findAll", page, b.Expr(e))
}

// isOwnLocator reports whether e is certain to hold a locator of the current page. In seq a locator belongs to no page.
func (b *block) isOwnLocator(e ir.Expr) bool {
	if d := b.Program.Links[e]; d != nil {
		return len(d.Params) == 0 && b.Is(e, schema.KindLocator) || schema.Callable(lastLink(d.Value), true) != nil
	}
	if v, ok := e.(*ir.Var); !ok || b.Sequence.Param(v.Name) != nil && b.Sequence.Param(v.Name).Type.Text != "" {
		return false
	}
	return b.Is(e, schema.KindLocator) && !b.runs.changesPage(b.Sequence)
}

// scope spells what a link is looked up in.
func (b *block) scope(e *ir.Apply) jsgen.Code {
	if e.Receiver == nil {
		return page
	}
	isFilter := schema.Filters.Named(e.Name.Text) != nil
	if receiver, ok := e.Receiver.(*ir.Apply); ok && b.Program.Links[receiver] == nil && b.Is(receiver, schema.KindLocator) {
		if receiver.Name.Text == "frame" && isFilter {
			return b.apply(receiver)
		}
		return b.link(receiver, e.Name.Text == "first")
	}
	found := b.Expr(e.Receiver)
	if !b.isOwnLocator(e.Receiver) {
		found = b.Support("findAll", page, found)
	}
	// The value may be a chain whose last link is frame().
	if b.runs.keepsFrames(b.Sequence) && !isFilter {
		return b.Support("inside", found)
	}
	return found
}

// link spells a chain up to one of its links. With marked, a css() that starts it says so.
func (b *block) link(e *ir.Apply, marked bool) jsgen.Code {
	name, scope := e.Name.Text, b.scope(e)
	if method := table.Finders[name]; method != "" {
		return scope.Method(method, jsgen.WithOptions(b.entriesBut(e.Args, "text"), b.Expr(e.Args.Get("text")))...)
	}
	switch name {
	case "role":
		return b.byRole(scope, e.Args.Get("role"), b.entriesBut(e.Args, "role"))
	case "css":
		if _, literal := ir.Text(e.Args.Get("selector")); e.Receiver == nil && (marked || !literal) {
			return scope.Method("locator", b.prefixed(table.CSSPrefix, e.Args.Get("selector")))
		}
		return scope.Method("locator", b.Expr(e.Args.Get("selector")))
	case "xpath":
		return scope.Method("locator", b.prefixed("xpath=", e.Args.Get("selector")))
	case "frame":
		if selector := e.Args.Get("selector"); selector != nil {
			return scope.Method("frameLocator", b.Expr(selector))
		}
		return scope.Method("contentFrame")
	case "first", "last":
		return scope.Method(name)
	case "nth":
		return scope.Method(name, b.Expr(e.Args.Get("index")))
	case "or", "and":
		return scope.Method(name, b.Expr(e.Args.Get("other")))
	case "visible":
		return scope.Method("locator", jsgen.String(table.SeenSelector))
	case "having", "without":
		return scope.Method("filter", b.filter(e))
	}
	if !slices.Contains(schema.Roles, name) {
		return b.Refuse("Playwright has no locator like %s()", name)
	}
	return b.byRole(scope, &ir.Literal{Value: name}, b.Entries(e.Args))
}

func (b *block) byRole(scope jsgen.Code, role ir.Expr, options []jsgen.Entry) jsgen.Code {
	if name, known := ir.Text(role); !b.Config.LikePlaywright && (!known || slices.Contains(table.OwnRoles, name)) {
		return b.Support("byRole", jsgen.WithOptions(options, scope, b.Expr(role))...)
	}
	return scope.Method("getByRole", jsgen.WithOptions(options, b.Expr(role))...)
}

func (b *block) entriesBut(args ir.Args, name string) []jsgen.Entry {
	return b.Entries(slices.DeleteFunc(slices.Clone(args), func(arg ir.Arg) bool { return arg.Name.Text == name }))
}

func (b *block) prefixed(prefix string, e ir.Expr) jsgen.Code {
	if text, ok := ir.Text(e); ok {
		return jsgen.String(prefix + text)
	}
	if template, ok := e.(*ir.Template); ok {
		return b.Template(prefix, template.Parts)
	}
	return jsgen.Infix(jsgen.String(prefix), "+", jsgen.Sum, b.Expr(e))
}

// filter spells the options of locator.filter. Where a run must tell a text from a locator, the support file does.
func (b *block) filter(e *ir.Apply) jsgen.Code {
	held := e.Args.Get("text")
	key, function := "has", "having"
	if e.Name.Text == "without" {
		key, function = "hasNot", "without"
	}
	switch {
	case e.Args.Get("exact") != nil:
	case b.Is(held, schema.KindLocator):
		return jsgen.Object(jsgen.Entry{Key: key, Value: b.target(held, anyNumber)})
	case b.Is(held, schema.KindString|schema.KindRegex):
		return jsgen.Object(jsgen.Entry{Key: key + "Text", Value: b.Expr(held)})
	}
	return b.Support(function, jsgen.WithOptions(b.entriesBut(e.Args, "text"), b.Expr(held))...)
}
