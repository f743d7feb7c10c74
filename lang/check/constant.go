package check

import (
	"cmp"
	"slices"
	"strings"

	"seq/lang/ir"
	"seq/lang/jsregex"
)

// isConstant reports whether e is made of literals alone.
func (w *walker) isConstant(e ir.Expr) bool {
	return !ir.LooksAtPage(e) && !ir.Contains(e, func(e ir.Expr) bool {
		switch e.(type) {
		case *ir.Var, *ir.Global, *ir.BadExpr:
			return true
		}
		return w.links[e] != nil || variesByItself(e)
	})
}

// variesByItself reports whether e takes its value from outside the run's variables and pages.
func variesByItself(e ir.Expr) bool {
	if call, ok := e.(*ir.Apply); ok {
		return slices.Contains([]string{"env", "random", "readFile", "fullUrl"}, call.Name.Text)
	}
	_, isNode := e.(*ir.NodeJS)
	return isNode
}

// side is a comparison as seen from one of its operands.
type side struct {
	subject ir.Expr
	op      string
	other   ir.Expr
}

var mirrored = map[string]string{"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// sidesOf returns a comparison as it is written and, if it can be turned round, that way too.
func sidesOf(e *ir.Binary) []side {
	sides := []side{{e.Left, e.Op.Text, e.Right}}
	if op := mirrored[e.Op.Text]; op != "" {
		sides = append(sides, side{e.Right, op, e.Left})
	}
	return sides
}

func compare(a float64, op string, b float64) bool {
	switch op {
	case "<":
		return a < b
	case "<=":
		return a <= b
	case ">":
		return a > b
	case ">=":
		return a >= b
	case "!=":
		return a != b
	}
	return a == b
}

// constantComparison warns of a comparison whose value is the same whatever the page shows.
func (w *walker) constantComparison(e *ir.Binary) {
	if w.silent {
		return
	}
	value, reason := w.sameSides(e)
	if reason == "" {
		value, reason = true, cmp.Or(w.eitherHolds(e), matchesAnything(e))
	}
	for _, s := range sidesOf(e) {
		if reason == "" {
			value, reason = constantValue(s)
		}
	}
	if reason != "" && !w.isConstant(e) {
		w.report(e.Span, codeConstantComparison, "%s is always %t: %s", w.quote(e), value, reason)
	}
}

// sameSides knows `x == x`, and `x != "a" or x != "b"`. The reason is empty for anything else.
func (w *walker) sameSides(e *ir.Binary) (value bool, reason string) {
	if op := e.Op.Text; mirrored[op] != "" && w.same(e.Left, e.Right) {
		return compare(0, op, 0), "its two sides are the same"
	}
	left, _ := e.Left.(*ir.Binary)
	right, _ := e.Right.(*ir.Binary)
	if e.Op.Text != "or" || left == nil || right == nil || left.Op.Text != "!=" || right.Op.Text != "!=" {
		return false, ""
	}
	first, _ := left.Right.(*ir.Literal)
	second, _ := right.Right.(*ir.Literal)
	if first != nil && second != nil && first.Value != second.Value && w.same(left.Left, right.Left) {
		return true, "nothing equals both; did you mean `and`?"
	}
	return false, ""
}

var oppositeStates = map[string]string{"present": "absent", "absent": "present", "visible": "hidden", "hidden": "visible"}

// eitherHolds knows `x is visible or x is hidden`.
func (w *walker) eitherHolds(e *ir.Binary) (reason string) {
	left, _ := e.Left.(*ir.Is)
	right, _ := e.Right.(*ir.Is)
	if e.Op.Text != "or" || left == nil || right == nil || left.Not || !w.same(left.X, right.X) {
		return ""
	}
	if right.Not && right.State.Text == left.State.Text || !right.Not && right.State.Text == oppositeStates[left.State.Text] {
		return "one of the two states holds on every page"
	}
	return ""
}

// matchesAnything knows a regex such as /\d*/, which finds an empty match in every text.
func matchesAnything(e *ir.Binary) (reason string) {
	const longest = 200
	regex, ok := e.Right.(*ir.Regex)
	if !ok || e.Op.Text != "matches" || len(regex.Pattern) > longest || !strings.ContainsAny(regex.Pattern, "*?|") {
		return ""
	}
	// These depend on what stands around the match.
	if strings.ContainsAny(regex.Pattern, "^$") || strings.Contains(regex.Pattern, "(?") || strings.Contains(regex.Pattern, `\B`) {
		return ""
	}
	compiled, err := jsregex.Compile(regex.Pattern, regex.Flags)
	if err != nil {
		return ""
	}
	if matched, err := compiled.Matches(""); err != nil || !matched {
		return ""
	}
	return "the regex matches the empty text, which every text holds; use `+` for `*`, or anchor it with `^` and `$`"
}

// same reports whether two expressions are written alike, and give the same value each time.
func (w *walker) same(a, b ir.Expr) bool {
	written := w.File.Source.Slice(a.Where())
	if w.File.Lenient || written != w.File.Source.Slice(b.Where()) {
		return false
	}
	return !ir.Contains(a, func(e ir.Expr) bool {
		_, isScript := e.(*ir.JS)
		return isScript || variesByItself(e) || w.links[e] != nil
	})
}

// constantValue knows what a built-in can never give. The reason is empty if the comparison can go either way.
func constantValue(s side) (value bool, reason string) {
	if number, ok := ir.Number(s.other); ok && isCount(s.subject) && mirrored[s.op] != "" {
		if number < 0 || number == 0 && (s.op == ">=" || s.op == "<") {
			return compare(0, s.op, number), "a count is never negative"
		}
	}
	text, isText := ir.Text(s.other)
	if isText && isColour(s.subject) && (s.op == "==" || s.op == "!=") && text != "" && !strings.Contains(text, "(") {
		return s.op == "!=", `a computed colour is written as in "rgb(255, 0, 0)"`
	}
	if !isText || !givesText(s.subject) {
		return false, ""
	}
	switch s.op {
	case "==", "!=":
		return s.op == "!=", neverEquals(s.subject, text)
	case "contains":
		if text == "" {
			return true, "every text holds the empty one"
		}
		return false, neverHolds(s.subject, text)
	}
	return false, ""
}

func isCount(e ir.Expr) bool { return isRead(e, "count") || argumentOf(e, "len") != nil }

func isRead(e ir.Expr, what string) bool {
	read, ok := e.(*ir.Read)
	return ok && read.What.Text == what
}

func isColour(e ir.Expr) bool {
	read, ok := e.(*ir.Read)
	if !ok || read.What.Text != "style" {
		return false
	}
	property, _ := ir.Text(read.Args.Get("name"))
	return property == "color" || property == "background-color"
}

func isGlobal(e ir.Expr, name string) bool {
	global, ok := e.(*ir.Global)
	return ok && global.Name == name
}

// givesText reports whether e is one of the built-ins whose texts this file knows about.
func givesText(e ir.Expr) bool {
	return isGlobal(e, "url") || isGlobal(e, "path") || isGlobal(e, "title") || isRead(e, "text") ||
		argumentOf(e, "lower") != nil || argumentOf(e, "upper") != nil
}

func neverEquals(e ir.Expr, text string) (reason string) {
	switch {
	case isGlobal(e, "url") && strings.HasPrefix(text, "/"):
		return "`url` is the whole address, with its scheme and host; did you mean `path`?"
	case isGlobal(e, "path") && strings.Contains(text, "://"):
		return "`path` has no scheme or host; did you mean `url`?"
	case isGlobal(e, "path") && !strings.HasPrefix(text, "/") && text != "" && text != "blank":
		return "a path starts with `/`"
	case isRead(e, "text") && strings.Trim(text, " ") != text:
		return "`text of` has no white space at its ends"
	}
	return neverHolds(e, text)
}

func neverHolds(e ir.Expr, text string) (reason string) {
	switch {
	case isGlobal(e, "path") && strings.ContainsAny(text, "?#"):
		return "`path` has no query or hash; did you mean `url`?"
	case isRead(e, "text") && (strings.Contains(text, "  ") || strings.ContainsAny(text, "\t\r\n")):
		return "`text of` turns each run of white space into one space"
	case argumentOf(e, "lower") != nil && strings.ContainsAny(text, capitals):
		return "`lower` leaves no capitals"
	case argumentOf(e, "upper") != nil && strings.ContainsAny(text, strings.ToLower(capitals)):
		return "`upper` leaves no small letters"
	}
	return ""
}

const capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
