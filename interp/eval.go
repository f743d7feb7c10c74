package interp

import (
	"math"
	"strconv"
	"strings"

	"seq/interp/fault"
	"seq/interp/subprocess"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

func (l *look) eval(e ir.Expr) (value.Value, error) {
	if definition := l.session.links[e]; definition != nil {
		return l.defined(definition, e)
	}
	switch e := e.(type) {
	case *ir.Literal:
		return e.Value, nil
	case *ir.Regex:
		return value.Regex{Pattern: e.Pattern, Flags: e.Flags}, nil
	case *ir.Template:
		return l.template(e)
	case *ir.JS:
		script, err := l.script(e)
		if err != nil {
			return nil, err
		}
		return l.run(script)
	case *ir.NodeJS:
		return l.node(e, subprocess.Code{})
	case *ir.List:
		return l.list(e)
	case *ir.Range:
		return l.numbers(e)
	case *ir.Comprehension:
		return l.comprehension(e)
	case *ir.Object:
		object, err := l.object(e.Fields)
		if err != nil {
			return nil, err
		}
		return value.Bounded(object)
	case *ir.Var:
		return l.variable(e.Name)
	case *ir.Global:
		return l.global(e.Name)
	case *ir.Field:
		return l.path(e.X, &ir.Literal{Value: e.Name.Text})
	case *ir.Index:
		return l.path(e.X, e.Key)
	case *ir.Apply:
		return l.apply(e)
	case *ir.Read:
		return l.read(e)
	case *ir.Is:
		return l.is(e)
	case *ir.Unary:
		return l.unary(e)
	case *ir.Binary:
		return l.binary(e)
	}
	return nil, fault.New(fault.BadArgs, "this expression has a syntax error; check the file first")
}

func (l *look) evalAs(e ir.Expr, due *schema.Type) (value.Value, error) {
	v, err := l.eval(e)
	if due == schema.List {
		v = itemsOf(v)
	}
	if err == nil && value.KindOf(v)&due.Kind == 0 {
		err = Conform(v, due, ir.PrintExpr(e))
	}
	return v, err
}

// test evaluates a condition, which must be a boolean: nothing is truthy.
func (l *look) test(e ir.Expr) (bool, error) {
	explained := len(l.seen)
	v, err := l.evalAs(e, schema.Boolean)
	switch e.(type) {
	case *ir.Is, *ir.Binary, *ir.Unary:
	case *ir.Apply:
		if len(l.seen) == explained {
			l.notice(e, v)
		}
	default:
		l.notice(e, v)
	}
	return v == true, err
}

// notice keeps a value for the explanation of a failure, unless it can be read in the source.
func (l *look) notice(e ir.Expr, v value.Value) {
	computed := false
	ir.Inspect(e, func(e ir.Expr) bool {
		switch e.(type) {
		case *ir.Literal, *ir.Regex, *ir.List, *ir.Object:
		default:
			computed = !ir.IsUndefined(e)
		}
		return !computed
	})
	if computed {
		l.seen = append(l.seen, observation{expr: e, value: v})
	}
}

func (l *look) template(e *ir.Template) (value.Value, error) {
	var text strings.Builder
	for _, part := range e.Parts {
		if part.Hole == nil {
			text.WriteString(part.Text)
			continue
		}
		v, err := l.eval(part.Hole)
		if err != nil {
			return nil, err
		}
		text.WriteString(l.inText(v))
	}
	return value.Bounded(text.String())
}

func (l *look) object(fields ir.Args) (*value.Object, error) {
	object := value.NewObject()
	for _, field := range fields {
		v, err := l.eval(field.Value)
		if err != nil {
			return nil, err
		}
		object.Set(field.Name.Text, v)
	}
	return object, nil
}

func (l *look) variable(name string) (value.Value, error) {
	if v, ok := l.locals[name]; ok {
		return v, nil
	}
	if v, ok := l.lookup(name); ok {
		return v, nil
	}
	return nil, fault.New(fault.Unresolved, "the variable `%s` is not set%s", name, diag.DidYouMean(name, l.Variables().Keys())).
		WithNext("Set it with `let` (in JSON, `saveAs`) on every path that leads here.")
}

func (l *look) path(from, to ir.Expr) (value.Value, error) {
	whole, err := l.eval(from)
	if err != nil {
		return nil, err
	}
	due, countsBack := schema.String.Or(schema.KindNumber), true
	if l.likeJavaScript() {
		_, countsBack = ir.Number(to) // A place that is worked out may be the -1 of a search that found nothing.
		due = schema.Any
	}
	key, err := l.evalAs(to, due)
	if err != nil {
		return nil, err
	}
	if list, isList := whole.([]value.Value); isList && countsBack {
		if back, ok := key.(float64); ok && back < 0 && -back <= float64(len(list)) {
			key = float64(len(list)) + back
		}
	}
	if l.likeJavaScript() {
		return member(whole, value.ScriptText(key), from)
	}
	return descend(whole, value.Text(key), func() string { return "`" + ir.PrintExpr(from) + "`" })
}

// descend takes one step along a path. Text that holds JSON can be descended into.
func descend(whole value.Value, name string, subject func() string) (value.Value, error) {
	if text, ok := whole.(string); ok {
		if parsed, err := value.Parse([]byte(text)); err == nil {
			whole = parsed
		}
	}
	missing := func(format string, args ...any) error {
		return fault.New(fault.Unresolved, "%s "+format, append([]any{subject()}, args...)...).
			WithNext("To ask whether a path leads anywhere, use `is defined`.")
	}
	switch whole := whole.(type) {
	case *value.Object:
		if v, ok := whole.Lookup(name); ok {
			return v, nil
		}
		if err := whole.Unreadable(name); err != nil {
			return nil, err
		}
		return nil, missing("%s", lacksField(whole, name))
	case []value.Value:
		if name == "length" {
			return float64(len(whole)), nil
		}
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(whole) {
			return whole[i], nil
		}
		return nil, missing("is a list of %d, and has no item `%s`", len(whole), name)
	}
	return nil, missing("is %s, which has no `%s`", value.Describe(whole), name)
}

func (l *look) unary(e *ir.Unary) (value.Value, error) {
	if e.Op == "not" {
		holds, err := l.test(e.X)
		return !holds, err
	}
	v, err := l.evalAs(e.X, schema.Number)
	n, _ := v.(float64)
	return -n, err
}

func (l *look) binary(e *ir.Binary) (value.Value, error) {
	op := e.Op.Text
	if op == "and" || op == "or" {
		holds, err := l.test(e.Left)
		if err != nil || holds == (op == "or") {
			return holds, err
		}
		return l.test(e.Right)
	}
	left, err := l.eval(e.Left)
	if err != nil {
		return nil, err
	}
	right, err := l.eval(e.Right)
	if err != nil {
		return nil, err
	}
	switch calculates := strings.ContainsAny(op, "+-*/%"); {
	case calculates && l.likeJavaScript():
		return scriptArithmetic(op, left, right)
	case calculates:
		return arithmetic(op, left, right)
	}
	left = l.session.urls.rebaseCompared(e.Left, left, e.Right)
	right = l.session.urls.rebaseCompared(e.Right, right, e.Left)
	holds, err := l.compare(e, left, right)
	if holds == false && op == "==" {
		l.unequal = observation{expr: e, value: left, wanted: right}
	}
	_, isObject := left.(*value.Object)
	if holds == false && (op == "==" || op == "contains" && isObject) && worthDiffering(left, right) {
		l.seen = append(l.seen, observation{expr: e, value: left, wanted: right})
	} else {
		l.notice(e.Left, left)
		l.notice(e.Right, right)
	}
	return holds, err
}

func arithmetic(op string, left, right value.Value) (value.Value, error) {
	first, firstIsText := left.(string)
	second, secondIsText := right.(string)
	if op == "+" && firstIsText && secondIsText {
		return value.Bounded(first + second)
	}
	a, aIsNumber := left.(float64)
	b, bIsNumber := right.(float64)
	if !aIsNumber || !bIsNumber {
		return nil, mismatch(op, left, right).WithNext("Convert one side with number(…) or string(…).")
	}
	n := calculate(op, a, b)
	if math.IsInf(n, 0) || math.IsNaN(n) {
		return nil, fault.New(fault.BadArgs, "%s %s %s is not a finite number", value.Show(a), op, value.Show(b))
	}
	return n, nil
}

func calculate(op string, a, b float64) float64 {
	switch op {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	}
	return math.Mod(a, b)
}

func mismatch(op string, left, right value.Value) *fault.Error {
	return fault.New(fault.BadArgs, "`%s` cannot take %s and %s", op, value.Describe(left), value.Describe(right))
}
