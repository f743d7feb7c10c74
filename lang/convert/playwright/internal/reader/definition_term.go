package reader

import (
	"strings"

	"seq/lang/convert/playwright/internal/output"
	"seq/lang/ir"
	"seq/lang/schema"
)

// A term is a definition of import's own, for something that Playwright or JavaScript has a word for and seq lacks.

// term gives a use of one. If its name stands for something else, it gives what it means.
func (r *definitionWriter) term(name, params string, meaning func(...ir.Expr) ir.Expr, args ...ir.Expr) ir.Expr {
	if r.owners[name] == nil {
		d := &ir.Definition{Name: ir.Name{Text: name}, Function: true}
		var standIns []ir.Expr
		for param := range strings.FieldsSeq(params) {
			d.Params, standIns = append(d.Params, ir.Name{Text: param}), append(standIns, &ir.Var{Name: param})
		}
		d.Value = meaning(standIns...)
		r.owners[name], r.terms = d, append(r.terms, d)
	}
	if _, isOurs := r.owners[name].(*ir.Definition); !isOurs {
		return meaning(args...)
	}
	use := &ir.Apply{Name: ir.Name{Text: name}}
	for _, given := range args {
		use.Args = append(use.Args, ir.Arg{Positional: true, Value: given})
	}
	return use
}

// truthy is what JavaScript takes a value of any kind for.
func (r *definitionWriter) truthy(e ir.Expr) ir.Expr {
	meaning := func(args ...ir.Expr) ir.Expr {
		return negate(binary(&ir.List{Items: []ir.Expr{literal(nil), literal(false), number(0), text("")}}, "contains", args[0]))
	}
	return r.note(r.term("truthy", "it", meaning, e), fact{kind: schema.KindBoolean})
}

// strictLength makes a `len` fail for an object, which in JavaScript has no length. Any other value stays.
func (r *definitionWriter) strictLength(v value) value {
	length, ok := isCall(v, "len")
	if !ok || r.kind(length.Args[0].Value)&schema.KindObject == 0 {
		return v
	}
	meaning := func(args ...ir.Expr) ir.Expr { return apply(nil, "len", apply(nil, "slice", args[0], number(0))) }
	return r.note(r.term("lengthOf", "it", meaning, length.Args[0].Value), fact{kind: schema.KindNumber})
}

// consoleText is the text of a message as Chromium words it. seq's names the address of a failed load.
func (r *definitionWriter) consoleText(entry ir.Expr) ir.Expr {
	meaning := func(args ...ir.Expr) ir.Expr {
		failed := &ir.Regex{Pattern: `^Failed to load \S+: (?=the server|net::)`}
		return apply(nil, "replace", field(args[0], "text"), failed, text("Failed to load resource: "))
	}
	return r.note(r.term("consoleText", "message", meaning, entry), fact{kind: schema.KindString})
}

// plainChoice reads `condition ? yes : no` if both can be worked out beforehand, and else gives nil.
func (r *definitionWriter) plainChoice(condition ir.Expr, yes, no func() value) (chosen ir.Expr) {
	meaning := func(args ...ir.Expr) ir.Expr {
		arms := &ir.Object{Fields: ir.Args{named("true", args[1]), named("false", args[2])}}
		return &ir.Index{X: arms, Key: apply(nil, "string", args[0])}
	}
	r.try(func() {
		var arms []value
		steps := r.branch(func() { arms = append(arms, yes(), no()) })
		if r.inExport() || len(steps) > 0 || !every(arms, r.cannotFail) {
			cannot("it needs an `if`")
		}
		chosen = r.note(r.term("either", "condition yes no", meaning, condition, r.data(arms[0]), r.data(arms[1])), r.oneOf(arms))
	})
	return chosen
}

func (r *definitionWriter) cannotFail(v value) bool {
	e, ok := v.(ir.Expr)
	return ok && r.fact(e).page == nil && r.fact(e).class == "" && !ir.Contains(e, func(part ir.Expr) bool {
		switch part.(type) {
		case *ir.Literal, *ir.Template, *ir.Var:
			return false
		}
		return true
	})
}

// nameScript lets the result have a term for a script about an element. Reading goes on with the script, which looks at the page.
func (r *definitionWriter) nameScript(name string, code ir.Expr) ir.Expr {
	if written, ok := code.(*ir.JS); ok && output.ScriptShape(written) != "" {
		r.scripts[output.ScriptShape(written)] = name
	}
	return code
}
