package reader

import (
	"regexp"
	"strings"
	"unicode"

	"seq/lang/ir"
	"seq/lang/schema"
)

// textIs compares a text with a string or a regex.
func (r *expectReader) textIs(actual ir.Expr, wanted value, op string, anyCase bool) ir.Expr {
	if isUndefined(wanted) {
		cannot("import found no value to compare with")
	}
	if regex, ok := r.knownValue(wanted).(*ir.Regex); ok && anyCase && !strings.Contains(regex.Flags, "i") {
		wanted = &ir.Regex{Pattern: regex.Pattern, Flags: regex.Flags + "i"}
	}
	if r.kind(wanted) == schema.KindRegex {
		return r.library.matches(actual, wanted)
	}
	if anyCase {
		return binary(apply(nil, "lower", actual), op, r.library.stringMethod(r.data(wanted), "toLowerCase", nil).(ir.Expr))
	}
	return binary(actual, op, r.data(wanted))
}

func (r *expectReader) textCondition(locator ir.Expr, wanted value, partly, anyCase bool) ir.Expr {
	op, target := "==", r.locators.target(locator)
	if partly {
		op = "contains"
	}
	if kind := r.kind(wanted); kind != schema.KindList && kind&schema.KindList != 0 && !anyCase && !r.inExport() {
		if partly {
			return r.definitions.containsText(target, r.data(wanted))
		}
		return r.definitions.hasText(target, r.data(wanted))
	}
	if r.kind(wanted) != schema.KindList {
		return r.textIs(r.contentFor(locator, wanted), r.normalised(wanted), op, anyCase)
	}
	list, known := r.shape(wanted).(*array)
	texts := read("contents", target)
	isText := func(item value) bool { return r.kind(item) != schema.KindRegex }
	switch {
	case !partly && (r.inExport() || !anyCase && (!known || every(list.items, isText))):
		return binary(texts, "==", r.data(r.normalised(wanted)))
	case !known && !anyCase:
		return r.definitions.containsText(target, r.data(wanted))
	case !known:
		return cannot("the list of texts is not known until the test runs")
	case partly:
		return r.inOrder(texts, list, anyCase)
	}
	conditions := []ir.Expr{binary(read("count", target), "==", number(len(list.items)))}
	for i, item := range list.items {
		conditions = append(conditions, r.textCondition(r.locators.link(locator, "nth", number(i)), item, false, anyCase))
	}
	return both("and", conditions...)
}

// heedsSpace matches the parts of a regex that can tell a text from the same with its white space collapsed.
var heedsSpace = regexp.MustCompile(`(?:^|[^\\])[$^ ]|(?:^|[^\\])\.(?:[^*]|$)|\.\*.|\\[sSWDntrux]|\pZ`)

// contentFor gives an element's text as Playwright compares it with what is wanted: raw for a regex, and else collapsed.
func (r *expectReader) contentFor(locator ir.Expr, wanted value) ir.Expr {
	regex, known := r.knownValue(wanted).(*ir.Regex)
	if r.inExport() || r.kind(wanted) != schema.KindRegex || known && !heedsSpace.MatchString(regex.Pattern) {
		return read("content", r.locators.target(locator))
	}
	return r.pages.rawText(locator)
}

var whiteSpace = &ir.Regex{Pattern: `\s+`}

// collapsed is contentFor for the title, which differs from its collapsed self only by such as a no-break space.
func (r *expectReader) collapsed(actual ir.Expr, wanted value) ir.Expr {
	isOneWord := func(s string) bool { return !strings.ContainsFunc(s, unicode.IsSpace) }
	if r.inExport() || r.kind(wanted) == schema.KindRegex || r.isAlways(wanted, isOneWord) && !r.dependsOnParam(r.data(wanted)) {
		return actual
	}
	return apply(nil, "replace", actual, whiteSpace, text(" "))
}

// isAlways reports whether each text that a value may be is known, and passes a test.
func (r *expectReader) isAlways(v value, test func(string) bool) bool {
	samples := r.fact(v).samples
	if len(samples) == 0 {
		samples = []value{v}
	}
	return every(samples, func(sample value) bool {
		if template, ok := sample.(*ir.Template); ok {
			sample = r.withKnownHoles(template)
		}
		written, known := constant[string](sample)
		return known && test(written)
	})
}

// normalised collapses the white space of the text, or the texts, that a matcher wants.
func (r *expectReader) normalised(wanted value) value {
	collapse := func(s string) string { return strings.Join(strings.Fields(strings.ReplaceAll(s, "\u200b", "")), " ") }
	if list, ok := wanted.(*array); ok && !r.inExport() {
		items := r.newArray()
		for _, item := range list.items {
			items.items = append(items.items, r.normalised(item))
		}
		return items
	}
	if r.inExport() || !r.is(wanted, schema.KindString|schema.KindNull) || isUndefined(wanted) {
		return wanted
	}
	if written, known := constant[string](wanted); known && collapse(written) != written {
		return text(collapse(written))
	}
	if r.isAlways(wanted, func(s string) bool { return collapse(s) == s }) {
		return wanted
	}
	return apply(nil, "trim", apply(nil, "replace", r.data(wanted), whiteSpace, text(" ")))
}

func (r *expectReader) innerTextCondition(locator ir.Expr, wanted value, partly, anyCase bool) ir.Expr {
	op := "=="
	if partly {
		op = "contains"
	}
	if r.kind(wanted) == schema.KindList {
		cannot("seq cannot compare the shown texts of several elements")
	}
	shown := ".innerText"
	if r.kind(wanted) != schema.KindRegex {
		shown += `.replace(/\s+/g, " ").trim()`
	}
	return r.textIs(r.compute(schema.KindString, r.pages.element(locator), shown), r.normalised(wanted), op, anyCase)
}

// inOrder says that the texts hold the wanted ones, each in an item of its own and in that order.
func (r *expectReader) inOrder(texts ir.Expr, wanted *array, anyCase bool) ir.Expr {
	var sources []string
	for _, item := range wanted.items {
		switch known := r.knownValue(item).(type) {
		case *ir.Regex:
			if strings.ContainsAny(known.Pattern, "^$") || known.Flags != "" {
				cannot("seq cannot look for this regex in a list of texts")
			}
			sources = append(sources, "(?:"+known.Pattern+")")
		default:
			part := strings.Join(strings.Fields(r.knownText(item, "a text of the list")), " ")
			sources = append(sources, quoteRegex(strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(part)))
		}
	}
	regex := &ir.Regex{Pattern: strings.Join(sources, `.*",".*`)}
	if anyCase {
		regex.Flags = "i"
	}
	return binary(apply(nil, "string", texts), "matches", regex)
}
