package reader

import (
	"regexp"
	"slices"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/script"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// What seq has no words for, but a page can work out, is kept as js`…`.

// pureMethods gives the kind of the result of each method of strings, numbers, lists and dates that changes nothing.
var pureMethods = func() map[string]schema.Kind {
	kinds := map[string]schema.Kind{}
	for kind, names := range map[schema.Kind]string{
		schema.KindString: `replace replaceAll substring substr padStart padEnd charAt repeat trimStart trimEnd normalize toFixed
			toString join toLocaleString toLocaleLowerCase toLocaleUpperCase
			toISOString toUTCString toTimeString toLocaleDateString toLocaleTimeString toDateString`,
		schema.KindNumber: `indexOf lastIndexOf localeCompare findIndex charCodeAt search getTime
			getFullYear getMonth getDate getDay getHours getMinutes getSeconds getMilliseconds getTimezoneOffset
			getUTCFullYear getUTCMonth getUTCDate getUTCDay getUTCHours getUTCMinutes getUTCSeconds getUTCMilliseconds`,
		schema.KindBoolean: `startsWith endsWith includes some every hasOwnProperty`,
		schema.KindList:    `split map filter flat flatMap sort reverse toSorted toReversed`,
		schema.KindAny:     `slice concat at find findLast reduce match pop`,
	} {
		for name := range strings.FieldsSeq(names) {
			kinds[name] = kind
		}
	}
	return kinds
}()

// pureFunctions does the same for JavaScript's own functions; those of Math all give numbers.
var pureFunctions = map[string]schema.Kind{
	"JSON.parse": schema.KindAny, "JSON.stringify": schema.KindString, "Object.keys": schema.KindList,
	"Object.values":  schema.KindList,
	"Object.entries": schema.KindList, "Array.isArray": schema.KindBoolean, "Object.fromEntries": schema.KindObject,
	"Number.isInteger": schema.KindBoolean, "Number.isNaN": schema.KindBoolean, "Object.is": schema.KindBoolean, "isNaN": schema.KindBoolean,
	"encodeURIComponent": schema.KindString, "decodeURIComponent": schema.KindString,
	"encodeURI": schema.KindString, "decodeURI": schema.KindString,
	"btoa": schema.KindString, "atob": schema.KindString, "Date.parse": schema.KindNumber,
	"Number.isFinite": schema.KindBoolean, "isFinite": schema.KindBoolean, "Date.UTC": schema.KindNumber,
	"String.fromCharCode": schema.KindString, "String.fromCodePoint": schema.KindString,
}

// longestHole keeps clear of the language's limit of 1,000 bytes, since names may yet grow.
const longestHole = 800

func sourceOf(text string) *diag.Source { return diag.NewSource("", text) }

// script puts code together: a Go string is source text, and any other piece is a value.
func (r *evaluator) script(pieces ...value) *ir.JS {
	code := &ir.JS{}
	add := func(part ir.Part) {
		if last := len(code.Parts) - 1; part.Hole == nil && last >= 0 && code.Parts[last].Hole == nil {
			code.Parts[last].Text += part.Text
		} else {
			code.Parts = append(code.Parts, part)
		}
	}
	for _, piece := range pieces {
		for _, part := range r.scriptParts(piece) {
			add(part)
		}
	}
	for _, part := range code.Parts {
		if part.Hole == nil && !r.inExport() && (strings.Contains(part.Text, "```") || strings.Contains(part.Text, "{{")) {
			cannot("this JavaScript cannot stand in a js`…` literal")
		}
	}
	return code
}

func (r *evaluator) scriptParts(piece value) []ir.Part {
	if code := r.pages.withHandles(piece); code != nil {
		return code.Parts
	}
	switch piece := piece.(type) {
	case string:
		return []ir.Part{{Text: piece}}
	case sourceParts:
		return piece
	case undefined:
		return []ir.Part{{Text: "undefined"}}
	case inList:
		parts := r.scriptParts(piece.value)
		if f, isFunction := piece.value.(*function); isFunction && parts[0].Text == "("+f.source()+")" {
			parts[0].Text = f.source()
		} else if isFunction && !strings.Contains(parts[0].Text, "("+f.source()+")") { // Its variables have been filled in.
			parts[0].Text = parts[0].Text[1:]
			parts[len(parts)-1].Text = strings.TrimSuffix(parts[len(parts)-1].Text, ")")
		} else if code, isCode := piece.value.(*ir.JS); isCode && r.fact(code).class == "" {
			return code.Parts
		}
		return parts
	case *function:
		return r.closure(piece)
	case *ir.Regex:
		return []ir.Part{{Text: jsgen.Regex(piece.Pattern, piece.Flags).Text}}
	case *ir.Literal:
		if s, isText := piece.Value.(string); !isText || !strings.ContainsAny(s, "{`") {
			return []ir.Part{{Text: jsgen.Literal(piece.Value).At(jsgen.Primary)}}
		}
	case *ir.JS:
		if len(piece.Parts) == 1 && piece.Parts[0].Hole != nil {
			return piece.Parts
		}
		if r.fact(piece).class != "statements" {
			return slices.Concat([]ir.Part{{Text: "("}}, piece.Parts, []ir.Part{{Text: ")"}})
		}
	case host:
		if piece.path == "Boolean" || piece.path == "Number" || piece.path == "String" {
			return []ir.Part{{Text: piece.path}}
		}
	}
	if r.fact(piece).page != nil && r.fact(piece).class != "handle" {
		cannot("JavaScript in a page cannot be handed a locator")
	}
	if regex, ok := r.knownValue(piece).(*ir.Regex); ok {
		return r.scriptParts(regex)
	}
	e := r.data(piece)
	if ir.Contains(e, isScript) || ir.Contains(e, isNode) { // One script cannot stand in the hole of another.
		e = r.data(r.hold(e, "part"))
	}
	if len(ir.PrintExpr(e)) > longestHole && r.frame != nil && !r.inExport() {
		e = r.keep(e, "part")
	}
	return []ir.Part{{Hole: e}}
}

// closure gives a function's source, inside one that hands it the variables which it reads.
func (r *evaluator) closure(f *function) []ir.Part {
	var names []string
	pieces := []value{}
	for _, id := range script.FreeNames(f.node, func() { cannot("the function needs `this`, which no page can be handed") }) {
		if b := f.scope.lookup(id); b != nil && !slices.Contains(names, id) {
			if !r.isData(b.value) {
				r.usable(b.value)
				cannot("the function needs `%s`, which no page can be handed", id)
			}
			names, pieces = append(names, id), append(pieces, b.value)
		}
	}
	source := "(" + f.source() + ")"
	if len(names) == 0 {
		return []ir.Part{{Text: source}}
	}
	if code := r.filledIn(f.scope.module.script.WithPlaceholders(f.node, f.isOwn, names), pieces); code != nil {
		return r.script("(", sourceParts(code.Parts), ")").Parts
	}
	head := "((" + strings.Join(names, ", ") + ") => " + source + ")("
	return r.script(slices.Concat([]value{head}, commaSeparated(pieces), []value{")"})...).Parts
}

// source gives a function's code.
func (f *function) source() string {
	m := f.scope.module
	if m.sources[f.node] == "" {
		m.sources[f.node] = m.script.AsWritten(f.node, f.isOwn)
	}
	return reindented(m.sources[f.node])
}

func (f *function) isOwn(name string) bool { return f.scope.lookup(name) == nil }

// reindented takes off the indentation of the place where some code stood.
func reindented(source string) string {
	last := source[strings.LastIndex(source, "\n")+1:]
	indent := last[:len(last)-len(strings.TrimLeft(last, " "))]
	if strings.Contains(source, "`") {
		return source
	}
	return strings.ReplaceAll(source, "\n"+indent, "\n  ")
}

// filledIn gives code with the values in place of its placeholders, or nil if that could change what it does.
func (r *evaluator) filledIn(code *script.Expression, values []value) *ir.JS {
	if code == nil || len(values) != len(code.Uses) {
		return nil
	}
	for i, v := range values {
		if element, ok := v.(*ir.JS); ok && len(element.Parts) == 1 && element.Parts[0].Hole != nil {
			v = element.Parts[0].Hole
		}
		e, isExpr := v.(ir.Expr)
		isCode := func(e ir.Expr) bool { return isScript(e) || isNode(e) }
		isSameEachTime := ir.VarName(e) != "" && r.is(e, schema.KindString|schema.KindNumber|schema.KindBoolean|schema.KindLocator)
		_, isRegex := r.knownValue(v).(*ir.Regex)
		fits := code.Uses[i] == 1 || code.Uses[i] > 1 && isSameEachTime
		if !isExpr || !fits || isRegex || r.fact(e).kept != nil || ir.Contains(e, isCode) {
			return nil
		}
	}
	var pieces []value
	for _, c := range reindented(code.Code) {
		if at := int(c - script.Placeholder); at >= 0 && at < len(values) {
			pieces = append(pieces, values[at])
		} else if last, isText := arg(pieces, len(pieces)-1).(string); isText {
			pieces[len(pieces)-1] = last + string(c)
		} else {
			pieces = append(pieces, string(c))
		}
	}
	return r.script(pieces...)
}

func commaSeparated(values []value) (pieces []value) {
	for i, v := range values {
		if i > 0 {
			pieces = append(pieces, ", ")
		}
		pieces = append(pieces, inList{v})
	}
	return pieces
}

// inList is a value between commas, where it needs no parentheses.
type inList struct{ value value }

func (r *evaluator) compute(kind schema.Kind, pieces ...value) ir.Expr {
	return r.note(r.script(pieces...), fact{kind: kind})
}

func (r *evaluator) computeMethod(receiver ir.Expr, name string, args []value) ir.Expr {
	kind, known := pureMethods[name]
	if !known {
		if object := r.library.objectInNode(receiver); object != nil {
			return r.library.nodeCall(r.library.nodeScript(object, memberSource(name)), args)
		}
		return cannot("seq has nothing like the method %s", name)
	}
	if slices.ContainsFunc(args, r.library.isSet) {
		cannot("a Set cannot be handed to %s", name)
	}
	if name == "slice" || name == "concat" {
		kind = r.kind(receiver)
	}
	if f, ok := arg(args, 0).(*function); ok && (f.async || makesCollection.MatchString(f.source())) {
		cannot("no page can run the function given to %s", name)
	}
	if r.mayBeNodesOwn(receiver) {
		return r.note(r.library.nodeCall(r.library.nodeScript(receiver, memberSource(name)), args), fact{kind: kind})
	}
	var subject value = receiver
	if _, isNumber := constant[float64](receiver); isNumber {
		subject = r.script(receiver)
	}
	return r.compute(kind, slices.Concat([]value{subject, "." + name + "("}, commaSeparated(args), []value{")"})...)
}

// mayBeNodesOwn reports whether a value may be of a class that no page has, such as Buffer.
func (r *evaluator) mayBeNodesOwn(e ir.Expr) bool {
	root, _ := r.origin(e).(ir.Expr)
	for isPath(root) {
		whole, _ := lastKey(root)
		root, _ = r.origin(whole).(ir.Expr)
	}
	return isNode(root) && r.kind(e)&schema.KindObject != 0
}

func (r *evaluator) computeCall(name string, args []value) ir.Expr {
	kind, known := pureFunctions[name]
	if strings.HasPrefix(name, "Math.") {
		kind, known = schema.KindNumber, true
	}
	if !known {
		return cannot("seq has nothing like `%s`", name)
	}
	return r.compute(kind, slices.Concat([]value{name + "("}, commaSeparated(args), []value{")"})...)
}

// truthyScript asks whether what some code gives is truthy.
func (r *evaluator) truthyScript(code *ir.JS) ir.Expr {
	if r.kind(code) == schema.KindBoolean {
		return code
	}
	return r.script("Promise.resolve(", inList{code}, ").then(Boolean)")
}

// startsDeclaration matches an expression that a script would take for a declaration.
var startsDeclaration = regexp.MustCompile(`^(?:async function|function|class)\b`)

// pageScript gives the code that calls a function in the page, or that a string holds.
func (r *evaluator) pageScript(code value, args ...value) *ir.JS {
	f, ok := code.(*function)
	if !ok {
		source := r.script(r.knownText(code, "the code"))
		r.note(source, fact{class: "statements"})
		return source
	}
	args = slices.DeleteFunc(args, isUndefined)
	if !f.arrow && !startsDeclaration.MatchString(f.source()) {
		cannot("a method cannot be handed to a page")
	}
	call := r.filledIn(f.scope.module.script.AsExpression(f.node, f.isOwn), args)
	if body, bare := strings.CutPrefix(f.source(), "() => "); bare && !strings.HasPrefix(body, "{") {
		call = r.script(body)
	} else if call == nil || len(call.Parts) == 1 && call.Parts[0].Hole != nil {
		call = r.script(slices.Concat([]value{"(" + f.source() + ")("}, commaSeparated(args), []value{")"})...)
	}
	if startsDeclaration.MatchString(call.Parts[0].Text) {
		call = r.script("(", sourceParts(call.Parts), ")")
	}
	if script.GivesBoolean(f.body) {
		r.note(call, fact{gives: schema.KindBoolean})
	}
	return call
}
