package devharness

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// devharness's `assert` and `wait` are `expect` and `wait until` only where both give the same
// verdict. They differ in three ways: `gt` and its like turn text into numbers, `text` keeps inner
// white space, and `visible` refuses an opacity of 0. Where devharness is merely stricter, an
// `expect` is still written as an `assert`, with a keyVerb by which seq gives it its own meaning.

// operators pairs devharness's operators with those of .seq.
var operators = [][2]string{
	{"equals", "=="}, {"notEquals", "!="}, {"gt", ">"}, {"gte", ">="}, {"lt", "<"}, {"lte", "<="},
	{"contains", "contains"}, {"matches", "matches"},
}

const (
	inJSON = iota
	inSeq
)

func translateOperator(word string, from, to int) string {
	if i := slices.IndexFunc(operators, func(pair [2]string) bool { return pair[from] == word }); i >= 0 {
		return operators[i][to]
	}
	return ""
}

// expectation returns the condition that the arguments of an assert stand for, or nil.
func (r *reader) expectation(args ir.Args, wasExpect bool, span diag.Span) ir.Expr {
	op := translateOperator(textOf(args, "operator"), inJSON, inSeq)
	left, right, selector, state := args.Get("left"), args.Get("right"), args.Get("selector"), textOf(args, "condition")
	read := &ir.Read{At: ir.At{Span: span}, What: ir.Name{Text: state, Span: span}, X: selector}
	switch {
	case only(args, "left", "operator") && textOf(args, "operator") == "exists" && !isData(left):
		return is(left, "defined", span)
	case only(args, "left", "operator", "right") && (!isData(left) || !isData(right)):
		return r.comparison(left, r.scope.kindOf(left), op, right, span)
	case !isSelector(selector):
		return nil
	case only(args, "selector", "condition"):
		if slices.Contains([]string{"present", "absent", "hittable"}, state) || state == "visible" && wasExpect {
			return is(selector, state, span)
		}
	case state == "count" && only(args, "selector", "condition", "operator", "right"):
		return r.comparison(read, schema.KindNumber, op, right, span)
	case state == "text" && only(args, "selector", "condition", "operator", "right"):
		read.What.Text = "content"
		return textComparison(read, op, right, wasExpect)
	case state == "attribute" && only(args, "selector", "condition", "attribute", "operator", "right"):
		read.What.Text, read.Args = "attr", ir.Args{positional("name", args.Get("attribute"))}
		return r.comparison(read, schema.KindString|schema.KindNull, op, right, span)
	}
	return nil
}

func isSelector(e ir.Expr) bool {
	_, isText := ir.Text(e)
	return isText || e != nil && !isData(e)
}

func (r *reader) comparison(left ir.Expr, kind schema.Kind, op string, right ir.Expr, span diag.Span) ir.Expr {
	other := r.scope.kindOf(right)
	switch op {
	case "==", "!=":
		// Between kinds that are never equal the verdict is the same, but .seq calls it a mistake.
		if kind&other != 0 {
			return binary(left, op, right, span)
		}
	case "contains":
		if kind == schema.KindAny || kind == schema.KindString && other == schema.KindString {
			return binary(left, op, right, span)
		}
	case "matches":
		if kind == schema.KindString && other == schema.KindString {
			return binary(left, op, asRegex(right), span)
		}
	case ">", ">=", "<", "<=":
		if kind == schema.KindNumber && other == schema.KindNumber {
			return binary(left, op, right, span)
		}
	}
	return nil
}

func textComparison(read *ir.Read, op string, right ir.Expr, wasExpect bool) ir.Expr {
	text, isText := ir.Text(right)
	switch {
	case op == "matches":
		op, words := "contains", text
		if strings.HasPrefix(text, "^") {
			op, words = "==", strings.TrimSuffix(text[1:], "$")
		}
		words = strings.NewReplacer(`\s+`, " ", `\\`, `\`, `\`, "").Replace(words)
		if text != "" && spacedPattern(words, op) == text {
			return binary(read, op, &ir.Literal{At: ir.At{Span: right.Where()}, Value: words}, read.Span)
		}
	case isText && !strings.ContainsFunc(text, unicode.IsSpace) && (op == "==" || op == "!=" || op == "contains"),
		wasExpect && !isData(right) && (op == "==" || op == "contains"):
		return binary(read, op, right, read.Span)
	}
	return nil
}

// spacedPattern returns the regex that compares as `content of` does, whatever white space lies
// between the words; or "" if there is no need for one.
func spacedPattern(text, op string) string {
	words := strings.Fields(regexp.QuoteMeta(text))
	switch {
	case len(words) < 2:
		return ""
	case op == "==":
		return "^" + strings.Join(words, `\s+`) + "$"
	}
	return strings.Join(words, `\s+`)
}

// assertArgs returns the arguments of the assert that a condition would be. Callers read the result back.
func assertArgs(condition ir.Expr) ir.Args {
	switch e := condition.(type) {
	case *ir.Is:
		if e.State.Text == "defined" {
			return ir.Args{named("left", e.X), named("operator", literal("exists"))}
		}
		return ir.Args{named("selector", e.X), named("condition", literal(e.State.Text))}
	case *ir.Binary:
		args, op, right := ir.Args{named("left", e.Left)}, e.Op.Text, regexSource(e.Right)
		if read, ok := e.Left.(*ir.Read); ok {
			args = ir.Args{named("selector", read.X), named("condition", literal(read.What.Text))}
			text, _ := ir.Text(right)
			switch read.What.Text {
			case "attr":
				args = with(with(args, "condition", literal("attribute")), "attribute", read.Args.Get("name"))
			case "content":
				args = with(args, "condition", literal("text"))
				if pattern := spacedPattern(text, op); pattern != "" {
					op, right = "matches", literal(pattern)
				}
			}
		}
		return append(args, named("operator", literal(translateOperator(op, inSeq, inJSON))), named("right", right))
	}
	return nil
}

// awaited returns the condition that the arguments of a wait stand for, or nil.
func awaited(args ir.Args, span diag.Span) ir.Expr {
	switch {
	case only(args, "selector") && isSelector(args[0].Value):
		return is(args[0].Value, "present", span)
	case only(args, "selectorGone") && isSelector(args[0].Value):
		return is(args[0].Value, "absent", span)
	}
	return nil
}

// waitArgs is to `wait until` what assertArgs is to `expect`.
func waitArgs(condition ir.Expr) ir.Args {
	e, ok := condition.(*ir.Is)
	switch {
	case !ok:
		return nil
	case e.State.Text == "absent":
		return ir.Args{named("selectorGone", e.X)}
	}
	return ir.Args{named("selector", e.X)}
}
