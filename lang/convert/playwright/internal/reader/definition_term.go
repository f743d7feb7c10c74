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

// written gives the meaning of a term from its source, in which its params stand in their order.
func written(params, source string) func(...ir.Expr) ir.Expr {
	return func(args ...ir.Expr) ir.Expr {
		meaning, _ := ir.ParseExpr(sourceOf(source)) // The sources are constants.
		return output.Substitute(meaning, strings.Fields(params), args)
	}
}

func (r *definitionWriter) simpleTerm(name, params, source string, kind schema.Kind, args ...ir.Expr) ir.Expr {
	return r.note(r.term(name, params, written(params, source), args...), fact{kind: kind})
}

// nullish is `== null`. Unlike `is not defined`, it lets a failure to read the value through.
func (r *definitionWriter) nullish(e ir.Expr) ir.Expr {
	return r.simpleTerm("nullish", "it", `it is not defined`, schema.KindBoolean, e)
}

// optional gives what a field is read from after `?.`.
func (r *definitionWriter) optional(e ir.Expr) ir.Expr {
	owner := r.simpleTerm("optional", "it", `{true: it, false: {}}[string(it is defined)]`, schema.KindAny&^schema.KindNull, e)
	if f := r.fact(e); f.class == caughtClass {
		r.fact(owner).class, r.fact(owner).ownWording = f.class, f.ownWording
	}
	return owner
}

// numeric fails on anything but a number.
func (r *definitionWriter) numeric(e ir.Expr) ir.Expr {
	return r.simpleTerm("numeric", "it", `-(-it)`, schema.KindNumber, e)
}

func (r *definitionWriter) isText(e ir.Expr) ir.Expr {
	return r.simpleTerm("isText", "it", `it == string(it)`, schema.KindBoolean, e)
}

func (r *definitionWriter) isList(e ir.Expr) ir.Expr {
	return r.simpleTerm("isList", "it", `startsWith(toJson(it), "[")`, schema.KindBoolean, e)
}

func (r *definitionWriter) isObject(e ir.Expr) ir.Expr {
	return r.simpleTerm("isObject", "it", `startsWith(toJson(it), "{")`, schema.KindBoolean, e)
}

func (r *definitionWriter) isCompound(e ir.Expr) ir.Expr {
	return r.simpleTerm("isCompound", "it", `toJson(it) matches /^[[{]/`, schema.KindBoolean, e)
}

// textual fails on anything but a text.
func (r *definitionWriter) textual(e ir.Expr) ir.Expr {
	return r.simpleTerm("textual", "it", `match(it, /.*/s)`, schema.KindString, e)
}

// hasText is toHaveText for what may be one text or a list of them. It fails on anything else.
func (r *definitionWriter) hasText(locator, wanted ir.Expr) ir.Expr {
	const source = `wanted == string(wanted) and content of target == wanted or
		wanted != string(wanted) and contents of target == [trim(text) for text in wanted]`
	return r.simpleTerm("hasText", "target wanted", source, schema.KindBoolean, locator, wanted)
}

// containsText is hasText for toContainText. Each text of a list is sought after the element that holds the one before.
func (r *definitionWriter) containsText(locator, wanted ir.Expr) ir.Expr {
	const source = "wanted == string(wanted) and content of target contains wanted or wanted != string(wanted) and " +
		"js`{{contents of target}}.reduce((left, text) => left.slice(+text.includes(left[0])), {{[trim(text) for text in wanted]}}).length === 0`"
	return r.simpleTerm("containsText", "target wanted", source, schema.KindBoolean, locator, wanted)
}

// pageError makes the Error that an entry of the console's log tells of.
func (r *definitionWriter) pageError(entry ir.Expr) ir.Expr {
	const source = "js`(([, stack, name = '', message]) => Object.assign(new Error(message), { name, stack }))(\n" +
		"  {{entry.text}}.match(/" + uncaught + `((?:([\w.]+): )?` + untilStack + ".*)/s))`"
	return r.simpleTerm("pageError", "entry", source, schema.KindObject, entry)
}

// has is toHaveProperty, for which a field may be undefined.
func (r *definitionWriter) has(owner, key ir.Expr) ir.Expr {
	const source = `it is defined and (it[key] != undefined or startsWith(toJson(it), "{") and keys(it) contains key)`
	return r.simpleTerm("has", "it key", source, schema.KindBoolean, owner, key)
}

// fieldCount counts the fields that toEqual heeds.
func (r *definitionWriter) fieldCount(e ir.Expr) ir.Expr {
	return r.simpleTerm("fieldCount", "it", `len([key for key in keys(it) where it[key] != undefined])`, schema.KindNumber, e)
}

// sameKeys tells two values that are equal by the fields that are undefined.
func (r *definitionWriter) sameKeys(a, b ir.Expr) ir.Expr {
	const source = "js`((sorted) => sorted({{actual}}) === sorted({{wanted}}))((whole) => JSON.stringify(whole, (_, part) =>\n" +
		"  part?.constructor === Object ? Object.keys(part).sort().map((key) => [key, part[key]]) : part))`"
	return r.simpleTerm("sameKeys", "actual wanted", source, schema.KindBoolean, a, b)
}

// leadingNumber is parseFloat or parseInt: the number that a pattern finds at the start of a text, or NaN.
func (r *definitionWriter) leadingNumber(name, pattern string, e ir.Expr) ir.Expr {
	return r.simpleTerm(name, "it", `number(match("{{it}}", /^\s*(`+pattern+`)?/))`, schema.KindNumber, e)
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
		if r.inExport() || len(steps) > 0 || !every(arms, r.cannotFail) || every(arms, isUndefined) {
			cannot("it needs an `if`")
		}
		chosen = r.note(r.term("either", "condition yes no", meaning, condition, r.data(arms[0]), r.data(arms[1])), r.oneOf(arms))
	})
	return chosen
}

func (r *definitionWriter) cannotFail(v value) bool {
	e, ok := v.(ir.Expr)
	return isUndefined(v) || ok && r.fact(e).page == nil && r.fact(e).class == "" && !ir.Contains(e, func(part ir.Expr) bool {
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
