package puppeteer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Step writes the steps that jsgen leaves to its target.
func (b *block) Step(step ir.Step, _ []ir.Step) {
	switch s := step.(type) {
	case *ir.Call:
		b.call(s)
	case *ir.Expect:
		b.expect(s)
	case *ir.WaitUntil:
		b.waitUntil(s)
	case *ir.Run:
		b.Run(s)
	}
}

func (b *block) call(s *ir.Call) {
	if s.Verb == nil {
		b.Refuse("%q is not a step", s.Name.Text)
		return
	}
	action := s.Verb.Action
	args := slices.DeleteFunc(slices.Clone(s.Args), func(arg ir.Arg) bool { return slices.Contains(idle, arg.Name.Text) || arg.Name.Text == "timeoutMs" })
	for _, name := range slices.Sorted(maps.Keys(s.Verb.Fixed)) {
		args = append(args, ir.Arg{Name: ir.Name{Text: name}, Value: &ir.Literal{Value: s.Verb.Fixed[name]}})
	}
	var given []string
	for _, arg := range args {
		given = append(given, arg.Name.Text)
	}
	found := slices.IndexFunc(rows, func(r row) bool { return r.action == action.FullName() && r.fits(given) })
	switch {
	case found >= 0 && s.SaveAs.Text != "" && !rows[found].gives:
		b.Refuse("the exported `%s` has no result to capture", s.Name.Text)
	case found >= 0 && action.FullName() == "fail":
		b.Line("throw new Error(", b.Expr(args.Get("message")).Text, ");")
	case found >= 0:
		b.Bind(s.SaveAs.Text, b.spell(rows[found], s, args), nil)
	case slices.ContainsFunc(rows, func(r row) bool { return r.action == action.FullName() }):
		b.Refuse("there is no `%s` that takes %s", s.Name.Text, strings.Join(given, ", "))
	default:
		b.Refuse("`%s`: %s", s.Name.Text, cmp.Or(refusalOf(action), "there is no such step"))
	}
}

func (b *block) spell(r row, s *ir.Call, args ir.Args) jsgen.Code {
	method, isMethod := strings.CutPrefix(r.call, "page.")
	var passed []jsgen.Code
	if !isMethod && !r.noPage {
		passed = append(passed, page)
	}
	for _, arg := range strings.Fields(r.args) {
		passed = append(passed, b.positional(s, arg, args)...)
	}
	var options []jsgen.Entry
	names := strings.Fields(r.options)
	for _, arg := range args {
		if slices.Contains(names, arg.Name.Text) {
			options = append(options, jsgen.Entry{Key: arg.Name.Text, Value: b.argument(s, arg.Name.Text, arg.Value)})
		}
	}
	limit := cmp.Or(s.Options.Get("timeout"), s.Args.Get("timeoutMs"))
	if limit != nil && slices.Contains(names, "timeout") {
		options, limit = append(options, jsgen.Entry{Key: "timeout", Value: b.Expr(limit)}), nil
	}
	code := page.Method(method, jsgen.WithOptions(options, passed...)...)
	if !isMethod {
		code = b.Support(r.call, jsgen.WithOptions(options, passed...)...)
	}
	if limit != nil {
		code = b.Support("within", b.Expr(limit), jsgen.Arrow("", code))
	} else if r.call == "logMasked" || r.call == "skip" {
		return code
	}
	return jsgen.Await(code)
}

// positional spells one of a row's args, as nothing if it is missing.
func (b *block) positional(s *ir.Call, arg string, args ir.Args) []jsgen.Code {
	name := strings.TrimSuffix(arg, "?")
	switch value := args.Get(name); {
	case arg[0] == '=':
		return []jsgen.Code{jsgen.Raw(arg[1:])}
	case arg == "x,y":
		return []jsgen.Code{jsgen.Object(jsgen.Entry{Key: "x", Value: b.Expr(args.Get("x"))}, jsgen.Entry{Key: "y", Value: b.Expr(args.Get("y"))})}
	case value == nil:
		return nil
	default:
		if script, ok := value.(*ir.JS); ok && name == "expression" {
			return b.script(script)
		}
		return []jsgen.Code{b.argument(s, name, value)}
	}
}

// argument spells the value of one parameter, by what the schema says of it.
func (b *block) argument(s *ir.Call, name string, value ir.Expr) jsgen.Code {
	param := s.Verb.Action.Params.Named(name)
	script, isScript := value.(*ir.JS)
	text, isText := ir.Text(value)
	switch {
	case param == nil:
	case param.Use == schema.URL:
		return b.address(value)
	case param.Use == schema.InputFile:
		return b.Support("filesIn", jsgen.Raw("import.meta.url"), b.Expr(value))
	case param.Use == schema.Script && isScript:
		if code := b.script(script); len(code) == 1 {
			return code[0]
		}
		return b.Refuse("JavaScript with holes works in `wait until`, but not here")
	case param.Use == schema.Key && isText:
		if keys, unknown := schema.ParseChord(text); unknown == "" {
			return jsgen.String(strings.Join(keys, "+"))
		}
	}
	return b.Expr(value)
}

// address spells a URL. One that is written with its origin goes through the function that applies the base URL.
func (b *block) address(e ir.Expr) jsgen.Code {
	start, _ := ir.Text(e)
	if template, ok := e.(*ir.Template); ok {
		start = template.Parts[0].Text
	}
	if start = strings.ToLower(start); strings.HasPrefix(start, "http://") || strings.HasPrefix(start, "https://") {
		return b.Support("address", b.Expr(e))
	}
	return b.Expr(e)
}

func (b *block) expect(s *ir.Expect) {
	assertion := b.assertion(s.Condition, s.Options.Get("message"))
	if ir.LooksAtPage(s.Condition) {
		assertion = jsgen.Await(b.Support("eventually", jsgen.WithOptions(b.options(s, "timeout"), jsgen.Arrow("", assertion))...))
	}
	b.Bind("", assertion, nil)
}

// assertion spells a condition as the call of node:assert that shows most when it fails.
func (b *block) assertion(condition, message ir.Expr) jsgen.Code {
	b.module.asserts = true
	method, args := "ok", []jsgen.Code(nil)
	if test, ok := condition.(*ir.Binary); ok {
		_, isRegex := test.Right.(*ir.Regex)
		if name := map[string]string{"==": "deepEqual", "!=": "notDeepEqual", "matches": "match"}[test.Op.Text]; name != "" && (name != "match" || isRegex) {
			method, args = name, []jsgen.Code{b.Operand(test.Left, test), b.Operand(test.Right, test)}
		}
	}
	if args == nil {
		args, message = []jsgen.Code{b.Condition(condition)}, cmp.Or(message, ir.Expr(&ir.Literal{Value: ir.PrintExpr(condition)}))
	}
	if message != nil {
		args = append(args, b.Expr(message))
	}
	return jsgen.Raw("assert").Method(method, args...)
}

func (b *block) options(step ir.Step, names ...string) []jsgen.Entry {
	return b.Entries(slices.DeleteFunc(slices.Clone(step.Info().Options), func(arg ir.Arg) bool { return !slices.Contains(names, arg.Name.Text) }))
}

func (b *block) waitUntil(s *ir.WaitUntil) {
	b.WaitUntil(s, jsgen.Arrow("", b.Condition(s.Condition)), b.options(s, "timeout", "message"))
}
