package devharness

import (
	"fmt"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/jsregex"
)

// holds is the built-in for a condition that is malformed, or whose form is only known in the run.
const holds = "holds"

// longestRegex is devharness's default limit. A longer pattern stays a string, for the run to judge.
const longestRegex = 500

// Condition reads one of devharness's conditions, such as {{!selector:.banner}}, whose tokens have been filled in.
func Condition(text string) (ir.Expr, error) {
	if condition := parseCondition([]ir.Part{{Text: text}}, diag.Span{}); condition != nil {
		return condition, nil
	}
	return nil, fmt.Errorf("%s is no condition: `{{selector:CSS}}`, `{{url:…}}`, `{{cookie:NAME}}`, "+
		"`{{localStorage:KEY}}` or `{{indexedDB:DB/STORE/KEY}}` is due", diag.Quote(text))
}

// condition reads the `if` of a conditional.
func (r *reader) condition(node ir.Expr) ir.Expr {
	text, _ := ir.Text(node)
	parts := r.tokens(text, node.Where())
	if condition := parseCondition(parts, node.Where()); condition != nil {
		return condition
	}
	if _, err := Condition(text); err != nil && len(parts) == 1 && parts[0].Hole == nil {
		r.report(diag.Warning, CodeBadCondition, node.Where(), err.Error())
	}
	return builtin(holds, node.Where(), positional("condition", r.value(node)))
}

func builtin(name string, span diag.Span, args ...ir.Arg) ir.Expr {
	return &ir.Apply{At: ir.At{Span: span}, Name: ir.Name{Text: name, Span: span}, Args: args}
}

func is(x ir.Expr, state string, span diag.Span) ir.Expr {
	return &ir.Is{At: ir.At{Span: span}, X: x, State: ir.Name{Text: state, Span: span}}
}

func binary(left ir.Expr, op string, right ir.Expr, span diag.Span) ir.Expr {
	return &ir.Binary{At: ir.At{Span: span}, Op: ir.Name{Text: op, Span: span}, Left: left, Right: right}
}

// unwrap takes text off both ends of a string with tokens. It returns nil if that is not there, or nothing is left.
func unwrap(parts []ir.Part, prefix, suffix string) []ir.Part {
	if len(parts) == 0 {
		return nil
	}
	parts = slices.Clone(parts)
	var starts, ends bool
	parts[0].Text, starts = strings.CutPrefix(parts[0].Text, prefix)
	parts[len(parts)-1].Text, ends = strings.CutSuffix(parts[len(parts)-1].Text, suffix)
	parts = slices.DeleteFunc(parts, func(part ir.Part) bool { return part.Text == "" && part.Hole == nil })
	if !starts || !ends || len(parts) == 0 {
		return nil
	}
	return parts
}

// parseCondition returns nil if the parts are no condition.
func parseCondition(parts []ir.Part, span diag.Span) ir.Expr {
	inner, negated := unwrap(parts, "{{!", "}}"), true
	if inner == nil {
		inner, negated = unwrap(parts, "{{", "}}"), false
	}
	if value := unwrap(inner, "url:", ""); value != nil {
		return urlCondition(value, negated, span)
	}
	subject := conditionSubject(inner, span)
	switch {
	case subject == nil:
		return nil
	case negated:
		return is(subject, "absent", span)
	}
	return is(subject, "present", span)
}

func conditionSubject(parts []ir.Part, span diag.Span) ir.Expr {
	if value := unwrap(parts, "selector:", ""); value != nil {
		return spliced(value, span)
	}
	if value := unwrap(parts, "cookie:", ""); value != nil {
		return builtin("cookie", span, positional("name", spliced(value, span)))
	}
	if value := unwrap(parts, "localStorage:", ""); value != nil {
		return builtin("localStorage", span, positional("key", spliced(value, span)))
	}
	db, rest, _ := cutAtSlash(unwrap(parts, "indexedDB:", ""))
	store, key, keyed := cutAtSlash(rest)
	if db == nil || store == nil || keyed && key == nil {
		return nil
	}
	args := ir.Args{positional("db", spliced(db, span)), positional("store", spliced(store, span))}
	if keyed {
		args = append(args, positional("key", spliced(key, span)))
	}
	return builtin("indexedDB", span, args...)
}

func cutAtSlash(parts []ir.Part) (before, after []ir.Part, found bool) {
	for i, part := range parts {
		if head, tail, ok := strings.Cut(part.Text, "/"); ok {
			before = append(slices.Clone(parts[:i]), ir.Part{Span: part.Span, Text: head})
			after = append([]ir.Part{{Span: part.Span, Text: tail}}, parts[i+1:]...)
			return unwrap(before, "", ""), unwrap(after, "", ""), true
		}
	}
	return parts, nil, false
}

func urlCondition(value []ir.Part, negated bool, span diag.Span) ir.Expr {
	url := &ir.Global{At: ir.At{Span: span}, Name: "url"}
	var test ir.Expr
	if part := unwrap(value, "contains:", ""); part != nil {
		test = binary(url, "contains", spliced(part, span), span)
	} else if pattern := unwrap(value, "matches:", ""); pattern != nil {
		test = binary(url, "matches", asRegex(spliced(pattern, span)), span)
	}
	switch {
	case test == nil && negated:
		return binary(url, "!=", spliced(value, span), span)
	case test == nil:
		return binary(url, "==", spliced(value, span), span)
	case negated:
		return &ir.Unary{At: ir.At{Span: span}, Op: "not", X: test}
	}
	return test
}

// asRegex turns a string into a regex literal, if one can hold it unchanged.
func asRegex(e ir.Expr) ir.Expr {
	pattern, ok := ir.Text(e)
	if !ok || len(pattern) > longestRegex {
		return e
	}
	regex := &ir.Regex{At: ir.At{Span: e.Where()}, Pattern: pattern}
	if _, err := jsregex.Compile(pattern, ""); err != nil || !printable(regex) {
		return e
	}
	return regex
}

func regexSource(e ir.Expr) ir.Expr {
	if regex, ok := e.(*ir.Regex); ok {
		return literal(regex.Pattern)
	}
	return e
}

// condition writes the `if` of a conditional, or returns nil if devharness has none that means the same.
func (w *writer) condition(e ir.Expr) ir.Expr {
	spelled := literal(w.spellCondition(e))
	if !same(w.reader().condition(spelled), e) {
		return nil
	}
	return spelled
}

func (w *writer) spellCondition(e ir.Expr) string {
	switch e := e.(type) {
	case *ir.Apply:
		return w.spell(e.Args.Get("condition"))
	case *ir.Unary:
		return strings.Replace(w.spellCondition(e.X), "{{", "{{!", 1)
	case *ir.Binary:
		opening := map[string]string{"==": "{{url:", "!=": "{{!url:", "contains": "{{url:contains:", "matches": "{{url:matches:"}
		return opening[e.Op.Text] + w.spell(regexSource(e.Right)) + "}}"
	case *ir.Is:
		opening := "{{"
		if e.State.Text == "absent" {
			opening = "{{!"
		}
		stored, ok := e.X.(*ir.Apply)
		if !ok {
			return opening + "selector:" + w.spell(e.X) + "}}"
		}
		var path []string
		for _, arg := range stored.Args {
			path = append(path, w.spell(arg.Value))
		}
		return opening + stored.Name.Text + ":" + strings.Join(path, "/") + "}}"
	}
	return ""
}

// items reads the `in` of a forEach.
func (r *reader) items(node ir.Expr) ir.Expr {
	if text, ok := ir.Text(node); ok {
		if selector := unwrap(r.tokens(text, node.Where()), "{{selectorAll:", "}}"); selector != nil {
			return builtin("all", node.Where(), positional("target", spliced(selector, node.Where())))
		}
	}
	return r.value(node)
}

// items writes the `in` of a forEach, or returns nil if devharness has no such list.
func (w *writer) items(e ir.Expr) ir.Expr {
	w.foreign = nil
	var written ir.Expr
	if all, ok := e.(*ir.Apply); ok && all.Name.Text == "all" {
		written = literal("{{selectorAll:" + w.spell(all.Args.Get("target")) + "}}")
	} else {
		written = w.value(e)
	}
	if w.foreign != nil || !same(w.reader().items(written), e) {
		return nil
	}
	return written
}
