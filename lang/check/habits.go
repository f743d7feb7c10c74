package check

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// This file knows what is valid syntax and yet was written with another language in mind.

// foreignWords gives, for the code of an unknown name, what other languages and tools call ours.
var foreignWords = map[diag.Code]map[string]string{
	codeUnsetVariable: {
		"True": "true", "False": "false", "TRUE": "true", "FALSE": "false", "None": "null", "nil": "null", "NULL": "null",
	},
	codeUnknownType: {
		"int": "number", "integer": "number", "float": "number", "duration": "number",
		"str": "string", "text": "string", "bool": "boolean", "array": "list", "dict": "object", "map": "object",
	},
	codeUnknownBuiltin: {
		"exists": "present", "attached": "present", "missing": "absent", "gone": "absent", "detached": "absent",
		"displayed": "visible", "shown": "visible", "invisible": "hidden", "clickable": "hittable",
		"length": "count", "innerText": "text", "textContent": "content", "attribute": "attr",
		"sort": "sorted", "reverse": "reversed", "some": "any", "btoa": "base64", "encodeURIComponent": "urlEncode", "replaceAll": "replace",
		"substring": "slice", "toLowerCase": "lower", "toUpperCase": "upper", "parseInt": "number", "parseFloat": "number",
	},
	codeUnknownField: {"json": "body", "data": "body", "statusCode": "status", "code": "status", "filename": "name", "class": "className"},
}

// otherStates says how to ask for what other tools have a state for.
var otherStates = map[string]string{
	"expanded":  "Ask the role's locator: `button(\"Menu\", expanded: true) is visible`.",
	"collapsed": "Ask the role's locator: `button(\"Menu\", expanded: false) is visible`.",
	"pressed":   "Ask the role's locator: `button(\"Bold\", pressed: true) is visible`.",
	"selected":  "A checkbox `is checked`. Of a tab or an option, ask the locator: `tab(\"Files\", selected: true) is present`.",
	"empty":     "Compare what it holds: `value of T == \"\"`, `text of T == \"\"` or `len(LIST) == 0`.",
}

// foreignWord returns our name for a word, if that is among the known ones.
func foreignWord(code diag.Code, word string, known func() []string) string {
	if meant := foreignWords[code][word]; meant != "" && (code == codeUnsetVariable || slices.Contains(known(), meant)) {
		return meant
	}
	return ""
}

// reportUnquoted knows `press Control+A` and `goto example.com/a` for text that lacks its quotes.
func (w *walker) reportUnquoted(param *schema.Param, e ir.Expr) bool {
	switch e.(type) {
	case *ir.Var, *ir.Field, *ir.Binary:
	default:
		return false
	}
	written := w.File.Source.Slice(e.Where())
	if w.silent || w.File.Lenient || param.Type.Kind&schema.KindString == 0 || strings.ContainsAny(written, " \t\r\n\"'`([") {
		return false
	}
	var names []*ir.Var
	ir.EachVar(e, func(v *ir.Var) { names = append(names, v) })
	if names == nil || slices.ContainsFunc(names, w.mayBeSet) {
		return false
	}
	first := names[0].Name
	chord, _ := schema.ParseChord(written)
	certain := slices.Contains(param.Type.Enum, written) || param.Use == schema.Key && chord != nil
	if !certain {
		if near, _ := w.nearest(first, w.variableNames); near != "" || written == first {
			return false
		}
	}
	const message = "nothing sets the variable %s before this; if %s is meant as text, it needs quotes"
	d := w.report(e.Where(), codeUnsetVariable, message, diag.Quote(first), diag.Quote(written))
	d.Advice = "Text is written in quotes. A bare word is a variable, which `let` or `param` sets."
	if certain {
		w.offer(d, e.Where(), `"`+written+`"`)
	}
	return true
}

// mayBeSet reports whether anything anywhere gives the name a value.
func (w *walker) mayBeSet(e *ir.Var) bool {
	if w.links[e] != nil || w.local(e) != nil {
		return true
	}
	_, known := w.lookup(key{name: e.Name})
	return known || w.bound[key{name: e.Name}]
}

var regexHole = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{ *([\pL_][\pL\pN_-]*)[\pL\pN_. -]*\}\}`) })

// holeInRegex warns of {{x}} in a regex, where x is a variable.
func (w *walker) holeInRegex(e *ir.Regex) {
	if w.silent || !strings.Contains(e.Pattern, "{{") {
		return
	}
	for _, at := range regexHole().FindAllStringSubmatchIndex(e.Pattern, -1) {
		name := e.Pattern[at[2]:at[3]]
		v, known := w.scope.lookup(key{name: name})
		if l := w.local(&ir.Var{Name: name}); l != nil {
			l.used, known = true, true
		}
		if known {
			w.markUsed(v)
			hole := w.within(e.Span, e.Pattern, diag.Span{Start: at[0], End: at[1]})
			w.report(hole, codeHoleInRegex, "%s stays as it is written: a regex has no holes", diag.Quote(e.Pattern[at[0]:at[1]])).
				Advice = "Write `regex(\"…\")`, whose string may have holes."
			return
		}
	}
}
