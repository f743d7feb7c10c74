package interp

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// With Playwright's conventions, expressions compute as those of the imported spec did: with JavaScript's values and conversions.

func (sc *Scope) likeJavaScript() bool { return sc.session.settings.LikePlaywright }

// undefined is the value of what is missing, for a reason that a message can give.
func (sc *Scope) undefined(why string) value.Value {
	if sc.likeJavaScript() {
		return value.Undefined{Why: why}
	}
	return nil
}

// inText is what a value becomes in the hole of a string.
func (sc *Scope) inText(v value.Value) string {
	if sc.likeJavaScript() {
		return value.ScriptText(v)
	}
	return value.Text(v)
}

// addHole hands a value to a script, at the end of its code so far.
func addHole(script *value.Script, v value.Value) {
	if _, isRegex := v.(value.Regex); script.Exact && (isRegex || value.LacksJSON(v)) {
		script.Code += " [" + value.Source(v) + "][0] " // No parenthesis, which could make a call of what stands before it.
		return
	}
	script.Code += " " + value.HoleName(len(script.Args)) + " "
	script.Args = append(script.Args, v)
}

// errNoOwner is the cause of the failure to read a field of null or undefined.
var errNoOwner = errors.New("which has no")

// member is descend as JavaScript has it.
func member(whole value.Value, name string, owner ir.Expr) (value.Value, error) {
	subject := "`" + ir.PrintExpr(owner) + "`"
	missing := func(format string, args ...any) (value.Value, error) {
		return value.Undefined{Why: subject + " " + fmt.Sprintf(format, args...)}, nil
	}
	place, err := strconv.Atoi(name)
	isPlace := err == nil && place >= 0 && strconv.Itoa(place) == name
	switch whole := whole.(type) {
	case nil, value.Undefined:
		return nil, fault.New(fault.EvalError, "%s is %s, %w `%s`", subject, value.Show(whole), errNoOwner, name).
			WithNext("To ask whether a path leads anywhere, use `is defined`.")
	case *value.Object:
		if v, ok := whole.Lookup(name); ok {
			return v, nil
		}
		if err := whole.Unreadable(name); err != nil {
			return nil, err
		}
		return missing("%s", lacksField(whole, name))
	case []value.Value:
		switch {
		case name == "length":
			return float64(len(whole)), nil
		case isPlace && place < len(whole):
			return whole[place], nil
		}
		return missing("is a list of %d, and has no item `%s`", len(whole), name)
	case string:
		switch units := utf16.Encode([]rune(whole)); {
		case name == "length":
			return float64(len(units)), nil
		case isPlace && place < len(units):
			return string(utf16.Decode(units[place : place+1])), nil
		}
	case *value.Instance:
		if v, ok := whole.Fields.Lookup(name); ok {
			return v, nil
		}
		if isPlace && place < len(whole.Items) && whole.Fields.Has("length") {
			return whole.Items[place], nil
		}
		return nil, cannotRead(subject, whole, name)
	case value.Regex:
		return nil, cannotRead(subject, whole, name)
	}
	return missing("is a %s, and has no `%s`", value.KindOf(whole), name)
}

func cannotRead(subject string, whole value.Value, name string) error {
	return fault.New(fault.EvalError, "%s is %s, whose `%s` seq cannot read", subject, value.Show(whole), name).WithNext("Read it in a script.")
}

func lacksField(object *value.Object, name string) string {
	const most = 20
	keys := object.Keys()
	return fmt.Sprintf("has no field `%s`%s (it has: %s)", name, diag.DidYouMean(name, keys), strings.Join(keys[:min(len(keys), most)], ", "))
}

// scriptArithmetic is arithmetic as JavaScript has it.
func scriptArithmetic(op string, left, right value.Value) (value.Value, error) {
	if isBigInt(left) || isBigInt(right) {
		return nil, mismatch(op, left, right).WithNext("Work it out in a script.")
	}
	if op == "+" && (joinsAsText(left) || joinsAsText(right)) {
		return value.Bounded(value.ScriptText(left) + value.ScriptText(right))
	}
	return calculate(op, value.ScriptNumber(left), value.ScriptNumber(right)), nil
}

func isBigInt(v value.Value) bool {
	instance, ok := v.(*value.Instance)
	return ok && instance.Source == instance.Text+"n"
}

func joinsAsText(v value.Value) bool {
	switch v.(type) {
	case nil, value.Undefined, bool, float64:
		return false
	}
	return true
}

// scalar hands on a value that is the same as any equal one. Of two equal lists or objects, seq cannot tell whether they are one.
func scalar(v value.Value) (value.Value, error) {
	if _, isText := v.(string); !isText && !isBigInt(v) && joinsAsText(v) {
		return nil, fault.New(fault.BadArgs, "seq cannot tell whether another value is the very same as %s", value.Describe(v)).
			WithNext("To compare what they hold, use a plain `==`.")
	}
	return v, nil
}

// same is JavaScript's ===.
func same(a, b value.Value) (value.Value, error) {
	if _, isNumber := a.(float64); isNumber {
		return a == b, nil
	}
	if !value.Equal(a, b) {
		return false, nil
	}
	_, err := scalar(a)
	return true, err
}

// itemsOf gives those of a Set or a Buffer, and any other value as it is.
func itemsOf(v value.Value) value.Value {
	if instance, ok := v.(*value.Instance); ok && instance.Items != nil {
		return instance.Items
	}
	return v
}

// isOmitted reports whether the argument of a locator stands for none, as an option that is undefined does.
func isOmitted(builtin *schema.Builtin, param *schema.Param, v value.Value) bool {
	narrows := builtin.Name == "having" || builtin.Name == "without"
	return value.IsUndefined(v) && builtin.Result == schema.Locator && (narrows || !param.Required)
}
