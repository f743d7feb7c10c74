package reader

import (
	"slices"
	"strings"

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
