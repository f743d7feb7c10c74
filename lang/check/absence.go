package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"seq/lang/check/internal/css"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// A plain string is CSS, and words such as "Payment failed" are valid CSS that matches nothing.
// Where a match is needed the run says so. This file finds the conditions that would hold in silence.

// absence checks the targets of a condition that holds when they match nothing.
func (w *walker) absence(e ir.Expr) {
	eachMissable(e, true, func(target ir.Expr) { w.requireElements(target, codeInvalidSelector) })
}

// neverFound warns of the targets in a value whose having no match fails nothing: one that is kept, gone through, or branched on.
func (w *walker) neverFound(value ir.Expr) {
	if w.silent {
		return
	}
	ir.Inspect(value, func(e ir.Expr) bool {
		target := cmp.Or(countedTarget(e), listedTarget(e))
		if is, ok := e.(*ir.Is); ok && is.State.Text != "defined" {
			target = is.X
		}
		w.requireElements(target, codeUnknownElement)
		return true
	})
}

// kept checks a value that is kept or returned, and returns its type.
func (w *walker) kept(e ir.Expr) *schema.Type {
	before := w.mistakes
	t := w.expr(e)
	if w.mistakes == before {
		w.absence(e)
		w.neverFound(e)
	}
	return t
}

// eachMissable calls visit for each target whose having no match gives e, or a part of it, the outcome.
func eachMissable(e ir.Expr, outcome bool, visit func(target ir.Expr)) {
	switch e := e.(type) {
	case *ir.Unary:
		eachMissable(e.X, !outcome, visit)
	case *ir.Is:
		withoutMatch := e.State.Text == "absent" || e.State.Text == "hidden"
		if (withoutMatch != e.Not) == outcome && e.State.Text != "defined" {
			visit(e.X)
		}
	case *ir.Binary:
		if e.Op.Text == "and" || e.Op.Text == "or" {
			eachMissable(e.Left, outcome, visit)
			eachMissable(e.Right, outcome, visit)
		} else if target, holds := withoutMatches(e); target != nil && holds == outcome {
			visit(target)
		}
	}
}

// withoutMatches returns the target whose matches a comparison counts or lists, and the comparison's value when there are none.
func withoutMatches(e *ir.Binary) (target ir.Expr, holds bool) {
	for _, side := range sidesOf(e) {
		counted, listed := countedTarget(side.subject), listedTarget(side.subject)
		number, isNumber := ir.Number(side.other)
		list, isList := side.other.(*ir.List)
		switch {
		case counted != nil && isNumber:
			return counted, compare(0, side.op, number)
		case listed != nil && isList && side.op != "contains":
			return listed, compare(0, side.op, float64(len(list.Items)))
		case listed != nil && side.op == "contains":
			return listed, false
		}
	}
	return nil, false
}

func listedTarget(e ir.Expr) ir.Expr {
	if read, ok := e.(*ir.Read); ok && (read.What.Text == "texts" || read.What.Text == "contents") {
		return read.X
	}
	return argumentOf(e, "all")
}

func countedTarget(e ir.Expr) ir.Expr {
	if read, ok := e.(*ir.Read); ok && read.What.Text == "count" {
		return read.X
	}
	if field, ok := e.(*ir.Field); ok && field.Name.Text == "length" {
		return listedTarget(field.X)
	}
	return listedTarget(argumentOf(e, "len"))
}

// argumentOf returns the first argument if e calls the built-in of that name, and else nil.
func argumentOf(e ir.Expr, builtin string) ir.Expr {
	if call, ok := e.(*ir.Apply); ok && call.Receiver == nil && call.Name.Text == builtin && len(call.Args) > 0 {
		return call.Args[0].Value
	}
	return nil
}

// absenceIn checks the steps that wait for an element to be gone, or assert that it is.
func (w *walker) absenceIn(s *ir.Call) {
	switch s.Verb.Action.Tool.Name {
	case "wait":
		w.requireElements(s.Args.Get("selectorGone"), codeInvalidSelector)
	case "assert":
		if condition, _ := ir.Text(s.Args.Get("condition")); condition == "absent" {
			w.requireElements(s.Args.Get("selector"), codeInvalidSelector)
		}
	}
}

var onlyWords = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\p{Lu}[\pL\pN]*(,? [\pL\pN]+)*$`) })

// requireElements reports a plain string that names an element which no page has.
func (w *walker) requireElements(target ir.Expr, code diag.Code) {
	selector, ok := w.selectorText(target)
	if w.silent || !ok || w.elementless[target] {
		return
	}
	unknown := css.UnknownElement(selector)
	if unknown == "" {
		return
	}
	put(&w.elementless, target, true)
	d := w.report(target.Where(), code, "%s is read as a CSS selector, and no element is named %s, so it never matches",
		w.quote(target), diag.Quote(unknown))
	written := w.File.Source.Slice(target.Where())
	d.Advice = "To look for these words, write `text(" + written + ")`. If the page has such an element, write `css(" + written + ")`."
	if text, isText := ir.Text(target); isText && onlyWords().MatchString(text) {
		w.offer(d, target.Where(), "text("+syntax.Quote(text)+")")
	} else if !strings.Contains(selector, " ") {
		d.Message += diag.DidYouMean(unknown, css.Elements())
	}
}

// selectorText returns the text of a string, also through a variable or a definition that holds it.
// A hole becomes a name with a dash, which may be any element's.
func (w *walker) selectorText(e ir.Expr) (string, bool) {
	if definition := w.links[e]; definition != nil {
		e = definition.Value
	} else if v, ok := e.(*ir.Var); ok && w.local(e) == nil {
		held, _ := w.scope.lookup(key{name: v.Name})
		e = held.value
	}
	template, ok := e.(*ir.Template)
	if !ok {
		return ir.Text(e)
	}
	var text strings.Builder
	for _, part := range template.Parts {
		text.WriteString(part.Text)
		if part.Hole != nil {
			text.WriteString("x-x")
		}
	}
	return text.String(), slices.ContainsFunc(template.Parts, func(part ir.Part) bool { return part.Hole == nil })
}
