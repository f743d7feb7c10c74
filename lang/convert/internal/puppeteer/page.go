package puppeteer

import (
	"regexp"
	"slices"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/ir"
	"seq/lang/schema"
)

// readers are the reads and globals that the support file has a function `nameOf` for.
var readers = []string{"text", "texts", "content", "contents", "value", "count", "html", "attr", "style", "url", "path", "title"}

// locatorMethods are the methods of the support file's Locator, but for `role`.
var locatorMethods = []string{
	"label", "placeholder", "text", "alt", "title", "testid", "css", "xpath", "frame",
	"nth", "first", "last", "visible", "having", "without", "or", "and",
}

var layoutSelector = regexp.MustCompile(`:(right-of|left-of|above|below|near)\(`)

// OnPage spells an expression that needs the page.
func (b block) OnPage(e ir.Expr) jsgen.Code {
	switch e := e.(type) {
	case *ir.Global:
		return b.read(e.Name)
	case *ir.Read:
		if name := e.Args.Get("name"); name != nil {
			return b.read(e.What.Text, b.Expr(e.X), b.Expr(name))
		}
		return b.read(e.What.Text, b.Expr(e.X))
	case *ir.Is:
		name := "is"
		if e.Not {
			name = "isNot"
		}
		return jsgen.Await(b.Support(name, page, b.Expr(e.X), jsgen.String(e.State.Text)))
	case *ir.Apply:
		return b.apply(e)
	}
	return b.Refuse("there is nothing like `%s`", ir.PrintExpr(e))
}

func (b block) read(what string, args ...jsgen.Code) jsgen.Code {
	if !slices.Contains(readers, what) {
		return b.Refuse("there is no way to read `%s`", what)
	}
	return jsgen.Await(b.Support(what+"Of", append([]jsgen.Code{page}, args...)...))
}

func (b block) apply(e *ir.Apply) jsgen.Code {
	if selector, _ := ir.Text(e.Args.Get("selector")); layoutSelector.MatchString(selector) {
		return b.Refuse("there is nothing like the layout selector %s", layoutSelector.FindString(selector))
	}
	name := e.Name.Text
	builtin := schema.Callable(name, e.Receiver != nil)
	if builtin == nil {
		return b.Refuse("there is no built-in `%s`", name)
	}
	isRole := slices.Contains(schema.Roles, name)
	var passed []jsgen.Code
	var options []jsgen.Entry
	for i, param := range builtin.Params {
		switch arg := e.Args.Get(param.Name); {
		case arg == nil:
		case i >= builtin.Positional || param.Name == "name" && builtin.Result == schema.Locator:
			options = append(options, jsgen.Entry{Key: param.Name, Value: b.Expr(arg)})
		default:
			passed = append(passed, b.Expr(arg))
		}
	}
	if isRole || builtin.Result == schema.Stored {
		passed = slices.Insert(passed, 0, jsgen.String(name))
	}
	passed = jsgen.WithOptions(options, passed...)
	switch {
	case builtin.Result == schema.Stored:
		return b.Support("stored", passed...)
	case name == "all":
		return jsgen.Await(b.Support("allOf", append([]jsgen.Code{page}, passed...)...))
	case isRole || name == "role":
		return b.scope(e.Receiver).Method("role", passed...)
	case slices.Contains(locatorMethods, name):
		return b.scope(e.Receiver).Method(name, passed...)
	}
	return b.Refuse("there is nothing like %s()", name)
}

// scope spells what a link of a chain is looked up in.
func (b block) scope(receiver ir.Expr) jsgen.Code {
	switch {
	case receiver == nil:
		return b.Use("by")
	case b.Is(receiver, schema.KindLocator):
		return b.Expr(receiver)
	}
	return b.Support("inside", b.Expr(receiver))
}
