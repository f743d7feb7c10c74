package reader

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/ir"
	"seq/lang/schema"
)

func lengthOf(s string) int { return len(utf16.Encode([]rune(s))) }

func parseNumber(s string) (float64, bool) {
	n, err := strconv.ParseFloat(strings.TrimSpace(s), 64)
	return n, err == nil && !math.IsInf(n, 0) && !math.IsNaN(n)
}

// dataMethod calls a method of a locator, or of data that only a run knows.
func (r *libraryReader) dataMethod(e ir.Expr, name string, args []value) value {
	r.refuseWording(e)
	r.refuseWording(arg(args, 0))
	if r.fact(e).class == caughtClass && name == "toString" {
		return r.asText(e)
	}
	if changed := r.changeInPlace(e, name, args); changed != nil {
		return changed
	}
	if r.fact(e).class == setClass {
		if result := r.setMethod(e, name, args); result != nil {
			return result
		}
	}
	switch class := r.fact(e).class; {
	case r.inExport() && name == "entries":
		return &entries{list: e, paired: true, options: r.newObject()}
	case r.inExport() && slices.Contains([]string{"trim", "toLowerCase", "toUpperCase"}, name):
	case isNode(e) && name == "forEach":
		return r.listMethod(r.hold(e, "items"), name, args)
	case isNode(e) && !r.inExport():
		return r.nodeCall(r.dataMember(e, name), args)
	case r.isLocator(e):
		return r.pages.locatorMethod(e, name, args)
	case class == "response":
		return r.network.responseMethod(e, name, args)
	case class == "download":
		return r.events.downloadMethod(e, name, args)
	case class == dateClass && (name == "getTime" || name == "valueOf") && r.is(r.fact(e).time, schema.KindNumber):
		return r.fact(e).time
	case class == dateClass && name == "valueOf":
		return r.computeMethod(e, "getTime", nil)
	case name == "join" && (class == textsClass || r.dependsOnParam(e) && r.holdsOnlyTexts(e)):
		return apply(nil, "join", e, r.data(r.orText(arg(args, 0), ",")))
	case class == "random" && name == "toString":
		return r.note(apply(nil, "random"), fact{kind: schema.KindString, class: "word"})
	case class == "word" && slices.Contains([]string{"slice", "substring", "substr"}, name):
		return e
	case name == "test" && r.kind(e) == schema.KindRegex:
		r.refuseState(e)
		return r.matches(r.asText(arg(args, 0)), e)
	case name == "push" && r.fact(e).holder != nil && (!r.fact(e).holder.isCopied || r.isFilledByListener(e)):
		r.appendTo(r.fact(e).holder, args)
		return undefined{}
	case name == "push":
		cannot("seq cannot add to this list")
	case name == "forEach" || name == "entries", (name == "map" || slices.Contains(searches, name)) && r.takesSteps(arg(args, 0)):
		return r.listMethod(e, name, args)
	}
	if slices.Contains(entryMethods, name) && len(args) == 0 && len(r.test.listeners) > 0 {
		// Only an entry of a log, which a listener has stored, has such a method.
		return r.events.storedEventCall(e, name)
	}
	if list, known := r.shape(e).(*array); known && name != "includes" {
		return r.arrayMethod(list, name, args)
	}
	return r.stringMethod(e, name, args)
}

func (r *libraryReader) stringMethod(e ir.Expr, name string, args []value) value {
	if result, ok := r.constantMethod(e, name, args); ok {
		return result
	}
	if builtin, ok := table.KeyOf(jsgen.StringMethods, name); ok {
		return apply(nil, builtin, e)
	}
	part, known := constant[string](arg(args, 1))
	switch {
	case name == "includes" && len(args) == 1 && r.needsOwnIncludes(e, args[0]):
		return r.computeMethod(e, name, []value{r.asScalar(args[0], r.itemKind(e))})
	case name == "includes" && len(args) == 1:
		return r.includes(e, args[0])
	case (name == "startsWith" || name == "endsWith") && len(args) == 1:
		return apply(nil, name, e, r.data(args[0]))
	case name == "replaceAll" && r.is(arg(args, 0), schema.KindString) && known && !strings.Contains(part, "$"):
		return apply(nil, "replace", e, r.data(args[0]), text(part))
	case name == "split" && len(args) == 1 && r.is(args[0], schema.KindString):
		return apply(nil, "split", e, r.data(args[0]))
	case name == "matchAll" && len(args) == 1:
		if r.scope.module.script.Mentions(readsOfMatch) { // A list would leave those fields behind.
			return r.compute(schema.KindList, "[...", e, ".matchAll(", inList{args[0]}, ")].map((it) => ({ ...it, length: it.length }))")
		}
		return r.compute(schema.KindList, "[...", e, ".matchAll(", inList{args[0]}, ")]")
	case name == "toString" && len(args) == 0 && !r.mayBeNullish(e):
		return r.asText(e)
	case name == "match" && len(args) == 1:
		found := r.computeMethod(e, name, args)
		r.fact(found).match = &match{e, r.data(args[0])}
		return found
	}
	return r.computeMethod(e, name, args)
}

// needsOwnIncludes reports whether a value may be a Buffer, or a text that would make a text of the part.
func (r *libraryReader) needsOwnIncludes(whole ir.Expr, part value) bool {
	const textOrList = schema.KindString | schema.KindList
	return r.mayBeNodesOwn(whole) || r.kind(whole)&textOrList == textOrList && !r.is(part, schema.KindString)
}

// includes reads that method of a text or a list, and toContain.
func (r *libraryReader) includes(whole ir.Expr, part value) ir.Expr {
	if r.kind(whole)&schema.KindList == 0 {
		return binary(r.notNull(whole), "contains", r.asText(part))
	}
	r.refuseIdentity(part)
	return binary(whole, "contains", r.data(r.asScalar(part, r.itemKind(whole))))
}

// notNull makes a run fail on an attribute that is not set, which to seq's `contains` and `matches` is a text without the part.
func (r *libraryReader) notNull(e ir.Expr) ir.Expr {
	if attribute, ok := e.(*ir.Read); ok && attribute.What.Text == "attr" {
		return r.note(apply(nil, "slice", e, number(0)), fact{kind: schema.KindString})
	}
	return e
}

// iterable makes a run fail on an object, which has no items.
func (r *libraryReader) iterable(v value) value {
	e, isData := v.(ir.Expr)
	if !isData || r.kind(e)&schema.KindObject == 0 || r.frame == nil || r.inExport() || r.fact(r.origin(e)).match != nil {
		return v
	}
	return r.keep(r.note(apply(nil, "slice", e, number(0)), fact{kind: schema.KindList | schema.KindString}), "items")
}

// asList gives the items that a loop over a value would have.
func (r *libraryReader) asList(v value) value {
	if r.is(v, schema.KindString) {
		return apply(nil, "split", r.data(v), text(""))
	}
	return v
}

// constantMethod works out the common methods of a text that is known.
func (r *libraryReader) constantMethod(e ir.Expr, name string, args []value) (value, bool) {
	s, known := constant[string](e)
	if !known || r.inExport() {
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

func (r *libraryReader) holdsOnlyTexts(v value) bool {
	list, known := r.shape(v).(*array)
	return known && every(list.items, func(item value) bool { return r.kind(item) == schema.KindString })
}
