package puppeteer

import (
	"slices"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/ir"
	"seq/lang/schema"
)

// readers are the reads and globals that the support file has a function `nameOf` for.
var readers = []string{"text", "texts", "value", "count", "html", "attr", "style", "url", "path", "title"}

// locatorMethods are the methods of the support file's Locator, but for `role`.
var locatorMethods = []string{
	"label", "placeholder", "text", "alt", "title", "testid", "css", "xpath", "frame",
	"nth", "first", "last", "visible", "having", "without", "or", "and",
}

// Page spells an expression that is not plain data.
func (b *block) Page(e ir.Expr) jsgen.Code {
	switch e := e.(type) {
	case *ir.JS:
		return jsgen.Await(b.Support("js", append([]jsgen.Code{page}, b.script(e)...)...))
	case *ir.Global:
		return b.read(e.Name)
	case *ir.Read:
		if name := e.Args.Get("name"); name != nil {
			return b.read(e.What.Text, b.Expr(e.X), b.Expr(name))
		}
		return b.read(e.What.Text, b.Expr(e.X))
	case *ir.Is:
		test := jsgen.Await(b.Support("is", page, b.Expr(e.X), jsgen.String(e.State.Text)))
		if e.Not {
			return jsgen.Not(test)
		}
		return test
	case *ir.Apply:
		return b.apply(e)
	}
	return b.Refuse("there is nothing like `%s`", ir.PrintExpr(e))
}

func (b *block) read(what string, args ...jsgen.Code) jsgen.Code {
	if !slices.Contains(readers, what) {
		return b.Refuse("there is no way to read `%s`", what)
	}
	return jsgen.Await(b.Support(what+"Of", append([]jsgen.Code{page}, args...)...))
}

// script gives the code of a js`…` literal, and after it an object of its holes if it has any.
func (b *block) script(script *ir.JS) []jsgen.Code {
	source, holes := b.Script(script)
	return jsgen.WithOptions(holes, jsgen.Source(source))
}

func (b *block) apply(e *ir.Apply) jsgen.Code {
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
	switch passed = jsgen.WithOptions(options, passed...); {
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
func (b *block) scope(receiver ir.Expr) jsgen.Code {
	switch {
	case receiver == nil:
		b.Used["by"] = true
		return jsgen.Raw("by")
	case b.Is(receiver, schema.KindLocator):
		return b.Expr(receiver)
	}
	return b.Support("inside", b.Expr(receiver))
}
