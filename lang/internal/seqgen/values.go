package seqgen

import (
	"slices"

	"seq/lang/ir"
	"seq/lang/schema"
)

var (
	awkwardNames = []string{
		"title", "url", "request", "reload", "not", "until", "where", "max", "in", "if", "else", "let", "js", "e", "await", "var", "teardown",
		"for", "while", "run", "return", "try", "catch", "node", "timeout",
	}
	texts = []string{
		"Save", "Ada Lovelace", "", " padded ", `say "hi"`, "it's", `both " and '`, `back\slash\`,
		"two\nlines\r\n\ttabbed", "{{not a hole}}", "{", "}}",
		"`tick` $& ${nothing}", "#hash // slashes", "größe 名前 \U0001F600", "\u2028\u00a0\u200b", "</script><!--",
		"A text that is long enough to push its line well past the width at which lists are broken",
	}
	selectors = []string{"#save", ".cart li", `input[name="q"]`, "nav > a:nth-child(2)", `button:has-text('Add')`, `#form\:name`}
	scripts   = []string{"document.title", "`${location.host}` + \"#\"", "\n  const n = {a: {b: 1}};\n  n.a.b // }\n", "'```'.length + `x`"}
)

func literal(value any) ir.Expr { return &ir.Literal{Value: value} }

func named(key string, value ir.Expr) ir.Arg { return ir.Arg{Name: name(key), Value: value} }

func binary(left ir.Expr, op string, right ir.Expr) ir.Expr {
	return &ir.Binary{Op: name(op), Left: left, Right: right}
}

func apply(receiver ir.Expr, builtin string, values ...ir.Expr) *ir.Apply {
	call := &ir.Apply{Receiver: receiver, Name: name(builtin)}
	for i, value := range values {
		param := schema.Callable(builtin, receiver != nil).Params[i]
		call.Args = append(call.Args, ir.Arg{Name: name(param.Name), Positional: true, Value: value})
	}
	return call
}

func (g *generator) text() string {
	if g.oneIn(10) {
		return pick(g, "- list:\n  - item \"a\"\n\n  - {{b}} \\\n", "\nends in\na quote\"", "  all\n  is\n  indented", "a \n\"\"\"\nb")
	}
	return pick(g, texts...)
}

func (g *generator) constant(kind schema.Kind) ir.Expr {
	switch kind {
	case schema.KindNumber:
		return literal(pick(g, 0.0, 1, 2, 42, -3, 0.5, 1e21, 1.5e-9))
	case schema.KindBoolean:
		return literal(g.oneIn(2))
	case schema.KindList:
		return &ir.List{Items: []ir.Expr{literal(g.text()), literal(g.text())}}
	case schema.KindLocator:
		return apply(nil, pick(g, "button", "link", "label", "text", "testid"), literal(pick(g, "Save", "it's", `say "hi"`)))
	default:
		return literal(g.text())
	}
}

// value returns an expression of the kind. A list holds strings.
func (g *generator) value(kind schema.Kind, depth int) ir.Expr {
	if g.wild {
		return g.anything(depth + 1)
	}
	if len(g.variables) > 0 && g.oneIn(2) {
		if candidate := pick(g, g.variables...); candidate.kind == kind {
			return &ir.Var{Name: candidate.name}
		}
	}
	if depth <= 0 || g.oneIn(3) {
		return g.constant(kind)
	}
	if g.oneIn(3) {
		if data := g.data(kind, depth-1); data != nil {
			return data
		}
	}
	switch kind {
	case schema.KindNumber:
		return g.number(depth - 1)
	case schema.KindBoolean:
		return g.condition(depth - 1)
	case schema.KindList:
		return pick[ir.Expr](g, g.read("texts", depth), &ir.List{Items: []ir.Expr{g.value(schema.KindString, depth-1)}})
	case schema.KindLocator:
		return g.chain(depth - 1)
	default:
		return g.string(depth - 1)
	}
}

func (g *generator) read(what string, depth int) ir.Expr {
	return &ir.Read{What: name(what), X: g.target(depth - 1)}
}

func (g *generator) number(depth int) ir.Expr {
	switch g.IntN(4) {
	case 0:
		return g.read("count", depth)
	case 1:
		return apply(nil, "len", g.value(schema.KindList, depth))
	}
	return binary(g.value(schema.KindNumber, depth), pick(g, "+", "-", "*"), g.value(schema.KindNumber, depth))
}

func (g *generator) string(depth int) ir.Expr {
	switch g.IntN(5) {
	case 0:
		return g.read(pick(g, "text", "value"), depth)
	case 1:
		return &ir.Global{Name: pick(g, "url", "title", "path")}
	case 2:
		return binary(g.value(schema.KindString, depth), "+", g.value(schema.KindString, depth))
	}
	return g.template(g.text(), depth)
}

func (g *generator) template(lead string, depth int) ir.Expr {
	parts := []ir.Part{{Text: lead}, {Hole: g.value(pick(g, schema.KindString, schema.KindNumber), depth-1)}, {Text: g.text()}}
	return &ir.Template{Parts: slices.DeleteFunc(parts, func(part ir.Part) bool { return part.Hole == nil && part.Text == "" })}
}

func (g *generator) javascript(depth int) ir.Expr {
	if len(g.variables) == 0 || depth <= 0 || g.oneIn(2) {
		return &ir.JS{Parts: []ir.Part{{Text: pick(g, scripts...)}}}
	}
	if hole := pick(g, g.variables...); hole.kind != schema.KindLocator {
		return &ir.JS{Parts: []ir.Part{{Text: "({a: ["}, {Hole: &ir.Var{Name: hole.name}}, {Text: "]}).a.length"}}}
	}
	return g.javascript(0)
}

func (g *generator) target(depth int) ir.Expr {
	if g.oneIn(2) {
		return literal(pick(g, selectors...))
	}
	return g.value(schema.KindLocator, depth)
}

func (g *generator) chain(depth int) ir.Expr {
	receiver := g.value(schema.KindLocator, depth)
	switch g.IntN(4) {
	case 0:
		return apply(receiver, "nth", literal(float64(g.IntN(3))))
	case 1:
		return apply(receiver, "having", literal("Ada"))
	case 2:
		return apply(receiver, "first")
	}
	call := apply(receiver, "heading", literal("Cart"))
	call.Args = append(call.Args, named("level", literal(2.0)))
	return call
}

// condition returns a boolean that looks at the page, so that it is never one of literals alone.
func (g *generator) condition(depth int) ir.Expr {
	switch n := g.IntN(8); {
	case g.wild:
		return g.anything(depth + 1)
	case n < 2 && depth > 0:
		return binary(g.condition(depth-1), pick(g, "and", "or"), g.condition(depth-1))
	case n == 2 && depth > 0:
		return &ir.Unary{Op: "not", X: g.condition(depth - 1)}
	case n == 3:
		return binary(g.read("text", depth), pick(g, "==", "!=", "contains"), g.value(schema.KindString, depth))
	case n == 4:
		return binary(g.read("count", depth), pick(g, "==", "<", ">="), g.value(schema.KindNumber, depth))
	case n == 5:
		return binary(&ir.Global{Name: "url"}, "matches", g.regex())
	}
	return &ir.Is{X: g.target(depth), Not: g.oneIn(4), State: name(pick(g, "visible", "hidden", "present", "absent", "enabled", "checked"))}
}

func (g *generator) regex() ir.Expr {
	return &ir.Regex{Pattern: pick(g, `^a\/b$`, `[/#"']+`, `\d{2}`, `two words`), Flags: pick(g, "", "i", "su")}
}

func (g *generator) object(depth int) *ir.Object {
	object := &ir.Object{}
	for _, key := range []string{"id", "content-type", "not", "two words", "é"} {
		switch {
		case g.oneIn(2):
		case depth > 0 && g.oneIn(4):
			object.Fields = append(object.Fields, named(key, g.object(depth-1)))
		default:
			object.Fields = append(object.Fields, named(key, g.value(pick(g, schema.KindString, schema.KindNumber, schema.KindList), depth-1)))
		}
	}
	return object
}

// anything returns an expression of any shape, whatever its type.
func (g *generator) anything(depth int) ir.Expr {
	if depth <= 0 {
		return g.leaf()
	}
	inner := func() ir.Expr { return g.anything(depth - 1 - g.IntN(2)) }
	switch g.IntN(17) {
	case 10:
		return &ir.Range{From: inner(), To: inner()}
	case 11:
		return &ir.Comprehension{Value: inner(), Item: name(pick(g, awkwardNames...)), List: inner(), Filter: pick(g, nil, inner())}
	case 12:
		return pick(g, ir.Expr(g.node()), ir.Expr(g.use(name("f"), inner(), inner())))
	case 0:
		return &ir.Unary{Op: pick(g, "not", "-"), X: inner()}
	case 1:
		return &ir.Field{X: inner(), Name: name(pick(g, "body", "not", "content-type", "of", "true", "e1"))}
	case 2:
		return &ir.Index{X: inner(), Key: inner()}
	case 3:
		return &ir.Is{X: inner(), Not: g.oneIn(2), State: name("defined")}
	case 4:
		return &ir.Read{What: name("attr"), Args: ir.Args{{Name: name("name"), Positional: true, Value: inner()}}, X: inner()}
	case 5:
		return apply(inner(), pick(g, "or", "and", "having"), inner())
	case 6:
		return &ir.List{Items: []ir.Expr{inner(), inner(), inner()}[:g.IntN(4)]}
	case 7:
		return g.object(depth - 1)
	case 8:
		return g.template(g.text(), depth-1)
	case 9:
		return g.leaf()
	}
	return binary(inner(), pick(g, "or", "and", "==", "<", "contains", "matches", "+", "-", "*", "/", "%"), inner())
}

func (g *generator) leaf() ir.Expr {
	switch g.IntN(8) {
	case 0:
		return &ir.Var{Name: pick(g, awkwardNames...)}
	case 1:
		return &ir.Global{Name: pick(g, "url", "title")}
	case 2:
		return g.regex()
	case 3:
		return g.javascript(1)
	case 4:
		return pick(g, literal(nil), literal(true), ir.Expr(&ir.Literal{Value: pick(g, 0.5, 1100, -60_000), Duration: true}))
	}
	return g.constant(pick(g, valueKinds...))
}
