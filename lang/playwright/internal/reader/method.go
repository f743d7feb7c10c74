package reader

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/dop251/goja/ast"

	"seq/lang/internal/jsgen"
	"seq/lang/ir"
	"seq/lang/playwright/internal/table"
	"seq/lang/schema"
)

func lengthOf(s string) int { return len(utf16.Encode([]rune(s))) }

func parseNumber(s string) (float64, bool) {
	n, err := strconv.ParseFloat(strings.TrimSpace(s), 64)
	return n, err == nil && !math.IsInf(n, 0) && !math.IsNaN(n)
}

// dataMethod calls a method of a locator, or of data that only a run knows.
func (r *reader) dataMethod(e ir.Expr, name string, args []value) value {
	switch class := r.fact(e).class; {
	case r.exact() && name == "entries":
		return &entries{list: e, paired: true, options: r.newObject()}
	case r.exact() && slices.Contains([]string{"trim", "toLowerCase", "toUpperCase"}, name):
	case r.isLocator(e):
		return r.locatorMethod(e, name, args)
	case class == "response":
		return r.responseMethod(e, name, args)
	case class == "download":
		return r.downloadMethod(e, name, args)
	case class == "date" && (name == "getTime" || name == "valueOf"):
		return e
	case class == "date":
		return r.computeMethod(r.script("new Date(", e, ")"), name, args)
	case class == "random" && name == "toString":
		return r.note(apply(nil, "random"), fact{kind: schema.KindString, class: "word"})
	case class == "word" && slices.Contains([]string{"slice", "substring", "substr"}, name):
		return e
	case name == "test" && r.kind(e) == schema.KindRegex:
		return r.matches(r.data(arg(args, 0)), e)
	case name == "push" && r.fact(e).holder != nil:
		r.appendTo(r.fact(e).holder, args)
		return undefined{}
	case name == "forEach" || name == "entries", name == "map" && r.takesSteps(arg(args, 0)):
		return r.listMethod(e, name, args)
	}
	if list, known := r.shape(e).(*array); known && name != "includes" {
		return r.arrayMethod(list, name, args)
	}
	return r.stringMethod(e, name, args)
}

func (r *reader) stringMethod(e ir.Expr, name string, args []value) value {
	if result, ok := r.constantMethod(e, name, args); ok {
		return result
	}
	if builtin, ok := table.KeyOf(jsgen.StringMethods, name); ok {
		if text, isText := e.(*ir.Read); isText && text.What.Text == "text" && builtin == "trim" && !r.exact() {
			return e
		}
		return apply(nil, builtin, e)
	}
	part, known := constant[string](arg(args, 0))
	switch {
	case name == "includes" && len(args) == 1:
		return binary(e, "contains", r.data(args[0]))
	case name == "startsWith" && known:
		return binary(e, "matches", &ir.Regex{Pattern: "^" + quoteRegex(part)})
	case name == "endsWith" && known:
		return binary(e, "matches", &ir.Regex{Pattern: quoteRegex(part) + "$"})
	case name == "toString" && len(args) == 0:
		return r.asText(e)
	case name == "match" && len(args) == 1:
		found := r.computeMethod(e, name, args)
		r.fact(found).match = &match{e, r.data(args[0])}
		return found
	}
	return r.computeMethod(e, name, args)
}

// match is text.match(regex), whose truth and first group seq can spell.
type match struct{ subject, pattern ir.Expr }

func (r *reader) matchCall(v value) *match { return r.fact(v).match }

// group1 reads text.match(regex)[1], or gives nil.
func (r *reader) group1(found ir.Expr, key value) ir.Expr {
	if call := r.matchCall(found); call != nil && literalIs(key, 1.0) {
		if regex, ok := call.pattern.(*ir.Regex); ok && !strings.Contains(regex.Flags, "g") {
			return apply(nil, "match", call.subject, regex)
		}
	}
	return nil
}

// constantMethod works out the common methods of a text that is known.
func (r *reader) constantMethod(e ir.Expr, name string, args []value) (value, bool) {
	s, known := constant[string](e)
	if !known || r.exact() {
		return nil, false
	}
	a, aIsText := constant[string](arg(args, 0))
	b, bIsText := constant[string](arg(args, 1))
	n, isNumber := constant[float64](arg(args, 0))
	switch {
	case name == "toLowerCase":
		return text(strings.ToLower(s)), true
	case name == "toUpperCase":
		return text(strings.ToUpper(s)), true
	case name == "trim":
		return text(strings.TrimSpace(s)), true
	case name == "repeat" && isNumber && n >= 0 && n*float64(len(s)) <= longestText:
		return text(strings.Repeat(s, int(n))), true
	case !aIsText:
	case name == "includes":
		return literal(strings.Contains(s, a)), true
	case name == "startsWith":
		return literal(strings.HasPrefix(s, a)), true
	case name == "endsWith":
		return literal(strings.HasSuffix(s, a)), true
	case name == "replace" && bIsText && !strings.Contains(b, "$"):
		return text(strings.Replace(s, a, b, 1)), true
	case name == "split" && len(args) == 1:
		parts := r.newArray()
		for part := range strings.SplitSeq(s, a) {
			parts.items = append(parts.items, text(part))
		}
		return parts, true
	}
	return nil, false
}

// regex reads `new RegExp`. One that is put together at run time works only with `matches`, which takes its source.
func (r *reader) regex(source ir.Expr, flags value) ir.Expr {
	if r.kind(source) == schema.KindRegex && isUndefined(flags) {
		return source
	}
	letters := ""
	if !isUndefined(flags) {
		letters = r.settledText(flags, "the flags of the regex")
	}
	known := r.settled(source)
	if template, ok := r.origin(source).(*ir.Template); ok {
		known = r.withSettledHoles(template)
	}
	pattern, isKnown := constant[string](known)
	// A param that holds plain words stays a param, so that its helper needs no variant for each.
	if isKnown && (isLiteral(source) || letters != "i" || quoteRegex(pattern) != pattern) {
		return &ir.Regex{Pattern: escapeSlashes(pattern), Flags: letters}
	}
	return r.note(r.join(source), fact{kind: schema.KindRegex, built: &builtRegex{letters, isKnown}})
}

// builtRegex is a regex whose source only a run knows.
type builtRegex struct {
	flags string
	// words is set when the source is known to have no sign of a regex in it.
	words bool
}

// pattern gives the text or the regex that a locator looks for.
func (r *reader) pattern(v value) ir.Expr {
	if built := r.fact(v).built; built != nil && !built.words {
		cannot("a locator of seq takes no regex that is put together as the test runs")
	} else if template, ok := v.(*ir.Template); ok && built != nil && len(template.Parts) == 1 {
		return template.Parts[0].Hole
	}
	return r.data(v)
}

func escapeSlashes(pattern string) string {
	if pattern == "" {
		return "(?:)"
	}
	var escaped strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\' && i+1 < len(pattern):
			escaped.WriteString(pattern[i : i+2])
			i++
		case c == '/' || c == '\n':
			escaped.WriteString(quoteRegex(string(c)))
		default:
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}

func (r *reader) matches(subject ir.Expr, pattern value) ir.Expr {
	if built := r.fact(pattern).built; built != nil && built.flags != "" {
		return r.compute(schema.KindBoolean, "new RegExp(", pattern, ", ", text(built.flags), ").test(", subject, ")")
	}
	return binary(subject, "matches", r.data(pattern))
}

// listMethod reads the methods that go over a list whose items only a run knows.
func (r *reader) listMethod(list value, name string, args []value) value {
	f, isFunction := arg(args, 0).(*function)
	all, _ := list.(*matches)
	switch {
	case name == "entries":
		return &entries{list: list, paired: true, options: r.newObject()}
	case name == "at" && all != nil:
		return r.index(list, arg(args, 0))
	case name == "forEach" && isFunction:
		r.iterate(iteration{over: list, item: r.paramName(f), body: func(item, index value) ending {
			r.discard(r.callback(f, item, index, list))
			return falls
		}})
		return undefined{}
	case name == "map" && isFunction && all != nil:
		start, one := r.mark(), r.first(all.locator)
		text, ok := r.callback(f, one).(*ir.Read)
		plain := ok && text.What.Text == "text" && text.X == one && len(r.steps) == len(start.steps)
		if r.undo(start); plain {
			return r.look(all.locator, read("texts", all.locator))
		}
		return r.collect(list, f)
	case name == "map" && isFunction:
		return r.collect(list, f)
	}
	return cannot("seq has no `%s` for a list of elements", name)
}

func (r *reader) takesSteps(v value) bool {
	f, ok := v.(*function)
	return ok && (f.scope.module.awaits(f.node.(ast.Expression)) || !r.attempt(func() { r.closure(f) }))
}

// collect reads a map whose function takes steps, as a loop that adds to a list.
func (r *reader) collect(list value, f *function) value {
	first := &ir.Let{Value: &ir.List{}}
	r.emit(first)
	results := r.capture("results", fact{kind: schema.KindList}, &first.Name)
	r.iterate(iteration{over: list, item: r.paramName(f), body: func(item, index value) ending {
		if result := r.callback(f, item, index); !isUndefined(result) {
			next := &ir.Let{Value: r.script("[...", results, ", ", result, "]")}
			r.fact(results).slots = append(r.fact(results).slots, &next.Name)
			r.emit(next)
		}
		return falls
	}})
	return results
}

func (r *reader) paramName(f *function) string {
	if len(f.params.List) == 0 {
		return "item"
	}
	return r.itemName(f.params.List[0].Target)
}

// pushLater turns a list that import has kept to itself into a variable, since only a run can tell what is added.
func (r *reader) pushLater(list *array, items []value) {
	r.asVariable(list)
	change(r, &r.changed, append(slices.Clip(r.changed), list.holder))
	r.appendTo(list.holder, items)
}

func (r *reader) asVariable(list *array) {
	if list.blank == nil || r.route != nil || len(list.blank.Value.(*ir.List).Items) != len(list.items) {
		cannot("seq cannot add to this list")
	}
	b := list.holder
	revise(r, &list.blank.Name.Text, r.nameOf(b))
	change(r, &b.value, value(r.note(&ir.Var{Name: b.name}, fact{kind: schema.KindList, frame: b.frame, holder: b})))
}

func (r *reader) appendTo(b *binding, items []value) {
	longer := r.script(slices.Concat([]value{"[...", b.value, ", "}, commaSeparated(items), []value{"]"})...)
	r.emit(&ir.Let{Name: ir.Name{Text: b.name}, Value: longer})
}

// arrayMethod works out a method of a list whose items are known, or leaves it to the run.
func (r *reader) arrayMethod(list *array, name string, args []value) (result value) {
	switch name {
	case "forEach", "entries":
		return r.listMethod(list, name, args)
	case "push":
		if r.branches > list.branches || r.route != nil {
			r.pushLater(list, args)
			return undefined{}
		}
		added := r.newArray()
		for _, item := range args {
			added.items = append(added.items, r.stow(item, "item"))
		}
		if r.frame != nil {
			r.frame.escapes = append(r.frame.escapes, added)
		}
		change(r, &list.items, slices.Concat(list.items, added.items))
		return undefined{}
	case "includes":
		if every(list.items, isLiteral) && isLiteral(arg(args, 0)) {
			return literal(slices.ContainsFunc(list.items, func(item value) bool { return literalIs(item, args[0].(*ir.Literal).Value) }))
		}
		return binary(r.data(list), "contains", r.data(arg(args, 0)))
	}
	if r.try(func() { result = r.knownListMethod(list, name, args) }) == "" {
		return result
	}
	return r.computeMethod(r.data(list), name, args)
}

func (r *reader) knownListMethod(list *array, name string, args []value) value {
	items, result := list.items, r.newArray()
	switch name {
	case "map", "flatMap", "filter", "find", "some", "every":
		return r.overItems(list, name, arg(args, 0))
	case "join":
		var pieces []value
		separator := r.orText(arg(args, 0), ",")
		for _, item := range items {
			pieces = append(pieces, separator, item)
		}
		return r.join(pieces[min(1, len(pieces)):]...)
	case "at":
		return itemAt(list, float64(r.place(arg(args, 0), len(items), 0)))
	case "slice":
		from := r.place(arg(args, 0), len(items), 0)
		result.items = items[from:max(from, r.place(arg(args, 1), len(items), len(items)))]
	case "concat":
		result.items = slices.Clone(items)
		for _, more := range args {
			result.items = append(result.items, r.itemsOf(more)...)
		}
	case "keys":
		for i := range items {
			result.items = append(result.items, number(i))
		}
	case "fill":
		result.items = slices.Repeat([]value{arg(args, 0)}, len(items))
	default:
		cannot("import does not work out `%s`", name)
	}
	return result
}

func (r *reader) orText(v value, fallback string) value {
	if isUndefined(v) {
		return text(fallback)
	}
	return v
}

// place gives an index within a length, from the end if it is negative.
func (r *reader) place(v value, length, fallback int) int {
	if isUndefined(v) {
		return fallback
	}
	n, known := constant[float64](r.settled(v))
	if !known {
		cannot("the place is not known until the test runs")
	}
	if n < 0 {
		n += float64(length)
	}
	return int(min(max(n, 0), float64(length)))
}

func (r *reader) overItems(list *array, name string, f value) value {
	results := r.newArray()
	var conditions []ir.Expr
	for i, item := range list.items {
		result := r.callback(f, item, number(i), list)
		switch name {
		case "map":
			results.items = append(results.items, r.hold(result, "item"))
		case "flatMap":
			results.items = append(results.items, r.itemsOf(result)...)
		case "some", "every":
			conditions = append(conditions, r.truth(result))
		default:
			if holds, known := constant[bool](r.truth(result)); !known {
				cannot("which items pass is not known until the test runs")
			} else if holds {
				results.items = append(results.items, item)
			}
		}
	}
	switch name {
	case "find":
		return arg(results.items, 0)
	case "some":
		return both("or", conditions...)
	case "every":
		return both("and", conditions...)
	}
	return results
}
