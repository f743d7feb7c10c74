package reader

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"seq/lang/convert/playwright/internal/table"
	"seq/lang/ir"
	"seq/lang/schema"
)

// optionsAt gives, for each matcher that looks at a page, the place of its options, from 1.
var optionsAt = map[string]int{
	"toBeVisible": 1, "toBeHidden": 1, "toBeEnabled": 1, "toBeDisabled": 1, "toBeChecked": 1, "toBeFocused": 1, "toBeEditable": 1,
	"toBeAttached": 1, "toBeEmpty": 1, "toBeInViewport": 1,
	"toHaveText": 2, "toContainText": 2, "toHaveValue": 2, "toHaveValues": 2, "toHaveCount": 2,
	"toHaveClass": 2, "toContainClass": 2, "toHaveId": 2, "toHaveURL": 2, "toHaveTitle": 2, "toHaveAccessibleName": 2, "toHaveRole": 2,
	"toBeSeen": 1, "toBeUnseen": 1, "toShowText": 2, "toShowTextContaining": 2,
	"toHaveAttribute": 3, "toHaveCSS": 3, "toHaveJSProperty": 3,
}

// webFirst gives the condition of a matcher that looks at a page, and that page.
func (r *expectReader) webFirst(e *expectation, name string, args []value) (ir.Expr, *page) {
	at := optionsAt[name] - 1
	if _, isOptions := arg(args, 1).(*object); name == "toHaveAttribute" && isOptions {
		at = 1
	}
	options := r.options(arg(args, at))
	e.timeout, args = r.timeout(options), args[:min(at, len(args))]
	only(options, "timeout", "ignoreCase", "useInnerText", "visible", "enabled", "checked", "attached", "editable", "ratio")
	for _, flag := range []string{"visible", "enabled", "checked", "attached", "editable"} {
		if wanted := r.option(options, flag); wanted != nil {
			holds, known := constant[bool](r.knownValue(wanted))
			if !known {
				cannot("the option `%s` is not known until the test runs", flag)
			}
			e.not = e.not == holds
		}
	}
	anyCase := literalIs(r.option(options, "ignoreCase"), true)
	if literalIs(r.option(options, "ignoreCase"), false) && len(args) > 0 {
		args = append(slices.Clone(args[:len(args)-1]), r.heedingCase(args[len(args)-1]))
	}
	args = r.withCheckedValue(name, args, e.not)
	p, isPage := e.subject.(*page)
	var condition ir.Expr
	switch {
	case !isPage && literalIs(r.option(options, "useInnerText"), true):
		p, condition = r.fact(e.subject).page, r.innerTextCondition(e.subject.(ir.Expr), arg(args, 0), name == "toContainText", anyCase)
	case !isPage:
		locator := e.subject.(ir.Expr)
		if name == "toBeInViewport" {
			args = []value{r.at(options, "ratio")}
		}
		p, condition = r.fact(locator).page, r.elementCondition(locator, name, args, anyCase)
	case name == "toHaveTitle":
		condition = r.textIs(r.collapsed(&ir.Global{Name: "title"}, arg(args, 0)), r.normalised(arg(args, 0)), "==", anyCase)
	case name != "toHaveURL":
		cannot("%s is not a matcher for a page", name)
	case anyCase && r.is(arg(args, 0), schema.KindString):
		condition = r.textIs(&ir.Global{Name: "url"}, apply(nil, "fullUrl", r.data(r.pages.address(args[0]))), "==", true)
	case anyCase && r.is(arg(args, 0), schema.KindRegex):
		condition = r.textIs(&ir.Global{Name: "url"}, args[0], "==", true)
	case r.isData(arg(args, 0)) && !r.is(args[0], schema.KindRegex):
		condition = r.pages.urlIs(&ir.Global{Name: "url"}, args[0])
	default:
		condition = r.pages.urlFits(&ir.Global{Name: "url"}, arg(args, 0))
	}
	if e.not {
		condition = negate(condition)
	}
	if !isPage && !r.inExport() {
		condition = r.withStrictness(e.subject.(ir.Expr), name, condition)
	}
	return condition, p
}

// withCheckedValue makes a run fail on a wanted value of the wrong kind, as Playwright does, where a comparison might hold of it.
func (r *expectReader) withCheckedValue(matcher string, args []value, not bool) []value {
	last := len(args) - 1
	if r.inExport() || optionsAt[matcher] == 1 || last != optionsAt[matcher]-2 || !r.isData(args[last]) || matcher == "toHaveJSProperty" {
		return args
	}
	wanted := args[last]
	switch kind := r.kind(wanted); {
	case matcher == "toHaveCount" && not:
		wanted = r.numeric(wanted)
	case matcher == "toHaveCount", kind&schema.KindList != 0 && strings.HasSuffix(matcher, "Text"):
	case kind&(schema.KindString|schema.KindRegex|schema.KindList) == 0:
		cannot("%s takes a text or a regex", matcher)
	case kind&schema.KindString != 0 && (kind != schema.KindString || r.mayBeUnset(wanted)) && (not || matcher == "toHaveAttribute"):
		wanted = r.definitions.textual(r.data(wanted))
	}
	return append(slices.Clone(args[:last]), wanted)
}

// heedingCase takes the flag i off a regex, or off those of a list.
func (r *expectReader) heedingCase(wanted value) value {
	switch known := r.knownValue(wanted).(type) {
	case *ir.Regex:
		return &ir.Regex{Pattern: known.Pattern, Flags: strings.ReplaceAll(known.Flags, "i", "")}
	case *array:
		items := r.newArray()
		for _, item := range known.items {
			items.items = append(items.items, r.heedingCase(item))
		}
		return items
	}
	return wanted
}

// withStrictness adds what a matcher asks of the number of matches, where seq's own condition asks less.
func (r *expectReader) withStrictness(locator ir.Expr, matcher string, condition ir.Expr) ir.Expr {
	count := read("count", locator)
	switch link, _ := r.origin(locator).(*ir.Apply); matcher {
	case "toBeAttached":
		state, _ := condition.(*ir.Is)
		if state != nil && state.State.Text == "present" && (link == nil || !slices.Contains(picks, link.Name.Text)) {
			return binary(count, "==", number(1))
		}
	case "toHaveAccessibleName", "toHaveRole":
		return both("and", binary(count, "==", number(1)), condition)
	case "toBeInViewport":
		if _, negated := condition.(*ir.Unary); negated {
			return both("or", is(locator, "absent"), condition)
		}
	}
	return condition
}

func (r *expectReader) elementCondition(locator ir.Expr, name string, args []value, anyCase bool) ir.Expr {
	target, wanted := r.locators.target(locator), arg(args, len(args)-1)
	if state, ok := table.KeyOf(table.StateMatchers, name); ok {
		return is(target, state)
	}
	switch name {
	case "toBeHidden":
		return negate(is(target, "rendered"))
	case "toShowText":
		if r.kind(wanted) == schema.KindList {
			return binary(read("texts", target), "==", r.data(wanted))
		}
		return binary(read("text", target), "==", r.data(wanted))
	case "toShowTextContaining":
		return binary(read("text", target), "contains", r.data(wanted))
	case "toBeAttached":
		return r.pages.state(locator, "present")
	case "toBeEmpty":
		return r.isEmpty(locator)
	case "toHaveText", "toContainText":
		return r.textCondition(locator, wanted, name == "toContainText", anyCase)
	case "toHaveValue":
		return r.textIs(read("value", target), wanted, "==", false)
	case "toHaveCount":
		return binary(read("count", target), "==", r.data(wanted))
	case "toHaveAttribute":
		if len(args) == 1 {
			return binary(read("attr", target, r.data(wanted)), "!=", literal(nil))
		}
		return r.attributeIs(locator, r.data(arg(args, 0)), wanted, anyCase)
	case "toHaveCSS":
		return r.textIs(read("style", target, r.data(arg(args, 0))), wanted, "==", false)
	case "toHaveId":
		return r.textIs(r.attributeOrEmpty(locator, "id", wanted), wanted, "==", false)
	case "toHaveClass", "toContainClass":
		return r.classCondition(locator, wanted, name == "toContainClass")
	case "toHaveAccessibleName":
		return is(r.locators.link(locator, "and", r.withName(locator, wanted, anyCase)), "present")
	case "toHaveRole":
		return is(r.locators.link(locator, "and", r.locators.byRole(nil, nil, []value{wanted, includingHidden()})), "present")
	}
	return r.pages.scriptedCondition(locator, name, args)
}

func includingHidden() *object {
	return &object{keys: []string{"includeHidden"}, values: []value{literal(true)}}
}

// attributeIs does not hold of an attribute that is missing, of which seq gives null.
func (r *expectReader) attributeIs(locator, name ir.Expr, wanted value, anyCase bool) ir.Expr {
	actual := read("attr", r.locators.target(locator), name)
	fits := r.textIs(actual, wanted, "==", anyCase)
	if r.inExport() || !anyCase && r.kind(wanted) != schema.KindRegex {
		return fits
	}
	return both("and", binary(actual, "!=", literal(nil)), fits)
}

// attributeOrEmpty reads `id` or `class`, which to Playwright are empty where they are missing.
func (r *expectReader) attributeOrEmpty(locator ir.Expr, name string, wanted value) ir.Expr {
	if written, _ := constant[string](r.knownValue(wanted)); written != "" {
		return read("attr", r.locators.target(locator), text(name))
	}
	code := r.compute(schema.KindString, r.pages.element(locator), ".getAttribute(", text(name), `) ?? ""`)
	return r.definitions.nameScript(name+"Of", code)
}

// withName finds the elements of a locator's own role that have an accessible name.
func (r *expectReader) withName(locator, name value, anyCase bool) ir.Expr {
	if anyCase {
		cannot("seq cannot compare an accessible name while it ignores case")
	}
	for link, ok := r.origin(locator).(*ir.Apply); ok; link, ok = r.origin(link.Receiver).(*ir.Apply) {
		if slices.Contains(schema.Roles, link.Name.Text) {
			return withExact(apply(nil, link.Name.Text, r.data(name)), r.kind(name) != schema.KindRegex)
		}
		if schema.Filters.Named(link.Name.Text) == nil {
			break
		}
	}
	return cannot("seq reads an accessible name only through a role")
}

// isEmpty holds of a field without a value, and of any other element without text.
func (r *expectReader) isEmpty(locator ir.Expr) ir.Expr {
	field := r.locators.link(locator, "and", apply(nil, "css", text("input, textarea")))
	noValue := both("or", is(field, "absent"), binary(read("value", locator), "==", text("")))
	return both("and", binary(read("content", locator), "==", text("")), noValue)
}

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

func (r *expectReader) classCondition(locator ir.Expr, wanted value, partly bool) ir.Expr {
	if list, ok := r.shape(wanted).(*array); ok {
		conditions := []ir.Expr{binary(read("count", locator), "==", number(len(list.items)))}
		for i, item := range list.items {
			conditions = append(conditions, r.classCondition(r.locators.link(locator, "nth", number(i)), item, partly))
		}
		return both("and", conditions...)
	}
	if !partly {
		return r.textIs(r.attributeOrEmpty(locator, "class", wanted), wanted, "==", false)
	}
	var conditions []ir.Expr
	for name := range strings.FieldsSeq(r.knownText(wanted, "the class")) {
		conditions = append(conditions, r.compute(schema.KindBoolean, r.pages.element(locator), ".classList.contains(", text(name), ")"))
	}
	return both("and", conditions...)
}
