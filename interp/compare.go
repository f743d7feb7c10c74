package interp

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"seq/interp/value"
	"seq/lang/ir"
)

// textReads give texts whose white space is collapsed.
var textReads = []string{"text", "texts", "content", "contents"}

// equality returns the rules of a comparison. Where one side is a page's text, both have their spaces collapsed.
func (s *Session) equality(e *ir.Binary) value.Equality {
	rules := value.Equality{Spacing: func(text string) string { return text }, SignedZero: s.settings.LikePlaywright}
	if reads(s.meaning(e.Left), textReads...) || reads(s.meaning(e.Right), textReads...) {
		rules.Spacing = value.Collapse
	}
	return rules
}

func (l *look) compare(e *ir.Binary, left, right value.Value) (value.Value, error) {
	op := e.Op.Text
	rules := l.session.equality(e)
	if op == "==" || op == "!=" {
		return rules.Holds(left, right) == (op == "=="), nil
	}
	// An attribute that is not set holds nothing and matches nothing.
	if left == nil && reads(l.session.meaning(e.Left), "attr") && (op == "contains" || op == "matches") {
		return false, nil
	}
	text, isText := left.(string)
	part, partIsText := right.(string)
	list, isList := itemsOf(left).([]value.Value)
	_, isObject := left.(*value.Object)
	_, partIsObject := right.(*value.Object)
	switch {
	case op == "contains" && isObject && partIsObject:
		return l.includes(left, right, rules), nil
	case op == "contains" && isText && partIsText:
		return strings.Contains(rules.Spacing(text), rules.Spacing(part)), nil
	case op == "contains" && isList:
		rules.SignedZero = false // JavaScript's `includes` finds either.
		return slices.ContainsFunc(list, func(item value.Value) bool { return rules.Holds(item, right) }), nil
	case op == "matches" && isText:
		groups, err := Match(text, right, l.session.settings)
		return groups != nil, err
	case op == "contains" || op == "matches":
		return nil, mismatch(op, left, right)
	}
	return Order(op, left, right)
}

// includes reports whether a value is as the part says. At any depth an object may have more fields, and a list has the same length.
func (l *look) includes(whole, part value.Value, rules value.Equality) bool {
	switch part := part.(type) {
	case *value.Object:
		object, ok := whole.(*value.Object)
		for key, wanted := range part.All() {
			found, has := object.Lookup(key)
			ok = ok && has && l.includes(found, wanted, rules)
		}
		return ok || part.Len() == 0 && l.likeJavaScript() // toMatchObject takes anything for {}.
	case []value.Value:
		list, ok := whole.([]value.Value)
		return ok && slices.EqualFunc(list, part, func(item, wanted value.Value) bool { return l.includes(item, wanted, rules) })
	}
	return rules.Holds(whole, part)
}

// reads reports whether e is one of these reads of a page.
func reads(e ir.Expr, whats ...string) bool {
	read, ok := e.(*ir.Read)
	return ok && slices.Contains(whats, read.What.Text)
}

// Order applies <, <=, > or >= to two numbers or two strings.
func Order(op string, left, right value.Value) (bool, error) {
	a, aIsNumber := left.(float64)
	b, bIsNumber := right.(float64)
	x, xIsText := left.(string)
	y, yIsText := right.(string)
	if alike := aIsNumber && bIsNumber || xIsText && yIsText; !alike {
		return false, mismatch(op, left, right).WithNext("Compare two numbers or two strings; number(…) reads one from a text.")
	}
	if math.IsNaN(a) || math.IsNaN(b) {
		return false, nil
	}
	order := cmp.Or(cmp.Compare(a, b), cmp.Compare(x, y))
	return order < 0 && op[0] == '<' || order > 0 && op[0] == '>' || order == 0 && len(op) == 2, nil
}

// Match applies a regex, or a string that holds the source of one, and returns the match and its groups or nil.
func Match(text string, pattern value.Value, settings Settings) ([]string, error) {
	regex, ok := pattern.(value.Regex)
	if source, isText := pattern.(string); isText {
		if err := checkRegexLength(source, settings); err != nil {
			return nil, err
		}
		regex, ok = value.Regex{Pattern: source}, true
	}
	if !ok {
		return nil, mismatch("matches", text, pattern)
	}
	compiled, err := compileRegex(regex)
	if err != nil {
		return nil, err
	}
	groups, err := compiled.Find(text)
	if err != nil {
		return nil, slowRegex(regex, err)
	}
	return groups, nil
}
