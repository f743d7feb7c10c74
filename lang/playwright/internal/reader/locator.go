package reader

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"seq/lang/ir"
	"seq/lang/playwright/internal/table"
	"seq/lang/schema"
)

// chain adds a link to a locator, or starts one on a page.
func (r *reader) chain(p *page, receiver ir.Expr, name string, args ...ir.Expr) *ir.Apply {
	link := apply(receiver, name, args...)
	r.note(link, fact{kind: schema.KindLocator, page: p})
	return link
}

func (r *reader) link(receiver ir.Expr, name string, args ...ir.Expr) ir.Expr {
	return r.chain(r.fact(receiver).page, receiver, name, args...)
}

func (r *reader) first(locator ir.Expr) ir.Expr {
	if _, numbered := isCall(locator, "nth"); numbered {
		return locator
	}
	return r.link(locator, "first")
}

// target gives a locator as a step takes it: as the plain selector, if it is an export of one.
func (r *reader) target(v value) ir.Expr {
	if plain := r.fact(v).plain; plain != nil {
		return plain
	}
	return r.data(v)
}

// finder reads the methods that give a locator.
func (r *reader) finder(p *page, receiver ir.Expr, name string, args []value) (ir.Expr, bool) {
	if ours, ok := table.KeyOf(table.Finders, name); ok {
		return r.byText(p, receiver, ours, args), true
	}
	switch name {
	case "getByRole":
		return r.byRole(p, receiver, args), true
	case "locator":
		return r.filter(r.selector(p, receiver, arg(args, 0)), r.options(arg(args, 1))), true
	case "frameLocator":
		if found, isCSS := isCall(r.selector(p, nil, arg(args, 0)), "css"); isCSS && found.Receiver == nil {
			return r.chain(p, receiver, "frame", found.Args[0].Value), true
		}
		return r.link(r.selector(p, receiver, arg(args, 0)), "frame"), true
	case "frame":
		if name := r.at(arg(args, 0), "name"); !isUndefined(name) {
			args = []value{name}
		}
		return r.chain(p, nil, "frame", r.join(text(`iframe[name="`), r.asText(arg(args, 0)), text(`"]`))), true
	}
	if receiver == nil {
		return nil, false
	}
	return r.narrow(receiver, name, args)
}

func (r *reader) narrow(receiver ir.Expr, name string, args []value) (ir.Expr, bool) {
	frame, inFrame := isCall(receiver, "frame")
	switch name {
	case "first", "last", "nth":
		var index []ir.Expr
		if name == "nth" {
			index = append(index, r.data(arg(args, 0)))
		}
		if inFrame && len(frame.Args) > 0 && r.fact(receiver).class != "element" {
			return r.link(r.link(r.chain(r.fact(receiver).page, frame.Receiver, "css", frame.Args[0].Value), name, index...), "frame"), true
		}
		narrowed := r.link(receiver, name, index...)
		if name == "first" {
			r.fact(narrowed).plain = r.fact(receiver).plain
		}
		return narrowed, true
	case "or", "and":
		return r.link(receiver, name, r.data(arg(args, 0))), true
	case "visible":
		return r.link(receiver, name), true
	case "contentFrame":
		return r.link(receiver, "frame"), true
	case "owner":
		r.fact(receiver).class = "element"
		return receiver, true
	case "filter":
		if made, ok := arg(args, 0).(*ir.Apply); ok && r.exact() {
			made.Receiver = receiver
			return r.note(made, *r.fact(receiver)), true
		}
		return r.filter(receiver, r.options(arg(args, 0))), true
	}
	return nil, false
}

func (r *reader) withOptions(link *ir.Apply, options *object, skip string) ir.Expr {
	builtin := schema.Callable(link.Name.Text, link.Receiver != nil)
	only(options, builtin.Params.Names()...)
	for _, key := range options.keys {
		e := r.option(options, key)
		if exact, known := constant[bool](e); key == "exact" && known && !exact && !r.exact() {
			continue
		}
		if e != nil && key != skip {
			link.Args = append(link.Args, named(key, e))
		}
	}
	return link
}

func (r *reader) byText(p *page, receiver ir.Expr, name string, args []value) ir.Expr {
	if isUndefined(arg(args, 0)) {
		cannot("import found no value for the text of %s()", name)
	}
	if attribute := r.testIDAttribute(); name == "testid" && attribute != "" {
		if r.kind(args[0]) == schema.KindRegex {
			cannot("seq matches only data-testid by a regex")
		}
		return r.chain(p, receiver, "css", r.join(text("["+attribute+`="`), args[0], text(`"]`)))
	}
	return r.withOptions(r.chain(p, receiver, name, r.pattern(args[0])), r.options(arg(args, 1)), "")
}

// testIDAttribute gives the attribute that getByTestId reads, if it is not the usual one.
func (r *reader) testIDAttribute() string {
	v := r.setting("testIdAttribute")
	if r.test != nil {
		if used, ok := r.test.options.get("testIdAttribute"); ok {
			v = used
		}
	}
	if attribute, _ := constant[string](v); attribute != "data-testid" && !r.exact() {
		return attribute
	}
	return ""
}

func (r *reader) byRole(p *page, receiver ir.Expr, args []value) ir.Expr {
	options, name := r.options(arg(args, 1)), "role"
	var positional []ir.Expr
	if role, known := constant[string](arg(args, 0)); known && slices.Contains(schema.Roles, role) {
		name = role
	} else {
		positional = append(positional, r.data(arg(args, 0)))
	}
	if accessibleName := r.option(options, "name"); accessibleName != nil {
		positional = append(positional, r.pattern(accessibleName))
	}
	return r.withOptions(r.chain(p, receiver, name, positional...), options, "name")
}

var filters = map[string]string{"has": "having", "hasText": "having", "hasNot": "without", "hasNotText": "without"}

func (r *reader) filter(locator ir.Expr, options *object) ir.Expr {
	only(options, "has", "hasText", "hasNot", "hasNotText", "visible")
	for _, key := range options.keys {
		switch e := r.option(options, key); {
		case e == nil:
		case key != "visible":
			locator = r.link(locator, filters[key], r.pattern(e))
		case literalIs(e, true):
			locator = r.link(locator, "visible")
		default:
			locator = r.link(locator, "and", apply(nil, "css", text(":not(:visible)")))
		}
	}
	return locator
}

func literalIs(v value, wanted any) bool {
	e, ok := v.(*ir.Literal)
	return ok && e.Value == wanted
}

// firstHole is the first of the private characters that stand for a template's holes while its text is taken apart.
const firstHole = '\U000F0000'

// holed is a string whose holes are private characters.
type holed struct {
	text  string
	holes []ir.Expr
}

func (r *reader) holed(e ir.Expr) holed {
	template, ok := e.(*ir.Template)
	if !ok {
		if s, known := constant[string](e); known {
			return holed{text: s}
		}
		return holed{text: string(firstHole), holes: []ir.Expr{e}}
	}
	var h holed
	for _, part := range template.Parts {
		if h.text += part.Text; part.Hole != nil {
			h.text += string(firstHole + rune(len(h.holes)))
			h.holes = append(h.holes, part.Hole)
		}
	}
	return h
}

// fill turns a piece of a holed text back into an expression.
func (r *reader) fill(h holed, piece string) ir.Expr {
	var pieces []value
	for _, c := range piece {
		if i := int(c - firstHole); i >= 0 && i < len(h.holes) {
			pieces = append(pieces, h.holes[i])
		} else {
			pieces = append(pieces, text(string(c)))
		}
	}
	if len(pieces) == 1 && !isLiteral(pieces[0]) && r.is(pieces[0], schema.KindString) {
		return pieces[0].(ir.Expr)
	}
	return r.join(pieces...)
}

// mapText changes the text of a string, and leaves its holes.
func (r *reader) mapText(e ir.Expr, change func(string) string) ir.Expr {
	h := r.holed(e)
	return r.fill(h, change(h.text))
}

var (
	engine       = regexp.MustCompile(`(?s)^\*?([a-zA-Z][\w:-]*)\s*=\s*(.*)$`)
	looksXPath   = regexp.MustCompile(`^(\(*//|\.\.)`)
	quotedText   = regexp.MustCompile(`(?s)^(?:"(.*)"|'(.*)')([is]?)$`)
	regexText    = regexp.MustCompile(`(?s)^/(.+)/([a-z]*)$`)
	chainPiece   = regexp.MustCompile(`(?s)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|>>`)
	roleProperty = regexp.MustCompile(`\[\s*([\w-]+)\s*(?:=\s*((?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|/(?:\\.|[^/\\])+/)\s*[a-z]*|[^\]]*))?\]`)
	backslashed  = regexp.MustCompile(`(?s)\\(.)`)
	layoutPseudo = regexp.MustCompile(`:(right-of|left-of|above|below|near|light)\(`)
)

func splitChain(selector string) (parts []string) {
	start := 0
	for _, at := range chainPiece.FindAllStringIndex(selector, -1) {
		if selector[at[0]:at[1]] == ">>" {
			parts, start = append(parts, strings.TrimSpace(selector[start:at[0]])), at[1]
		}
	}
	return append(parts, strings.TrimSpace(selector[start:]))
}

func isPlainCSS(selector string) bool {
	return len(splitChain(selector)) == 1 && !engine.MatchString(selector) && !looksXPath.MatchString(selector) && !quotedText.MatchString(selector)
}

// selector reads Playwright's selector language.
func (r *reader) selector(p *page, receiver ir.Expr, v value) ir.Expr {
	e := r.data(v)
	if r.exact() {
		return r.exportedSelector(p, receiver, e)
	}
	if r.isLocator(e) {
		return r.graft(p, receiver, e)
	}
	if r.kind(e)&schema.KindString == 0 {
		cannot("import found no selector here")
	}
	h := r.holed(e)
	if strings.HasPrefix(h.text, string(firstHole)) {
		if samples := r.fact(h.holes[0]).samples; !every(samples, func(sample value) bool { return isPlainCSS(r.holed(r.data(sample)).text) }) {
			if len(samples) > 1 {
				cannot("the selectors of this loop are of different kinds")
			}
			h = r.holed(r.join(samples[0], r.fill(h, strings.TrimPrefix(h.text, string(firstHole)))))
		}
	}
	for _, part := range splitChain(h.text) {
		receiver = r.selectorPart(p, receiver, h, part)
	}
	return receiver
}

// graft continues a chain with the links of another.
func (r *reader) graft(p *page, receiver, other ir.Expr) ir.Expr {
	link, ok := r.origin(other).(*ir.Apply)
	if !ok {
		return cannot("the inner locator is not known until the test runs")
	}
	grafted := *link
	if grafted.Receiver = receiver; link.Receiver != nil {
		grafted.Receiver = r.graft(p, receiver, link.Receiver)
	}
	return r.note(&grafted, fact{kind: schema.KindLocator, page: p})
}

func (r *reader) selectorPart(p *page, receiver ir.Expr, h holed, part string) ir.Expr {
	name, body := "css", part
	switch found := engine.FindStringSubmatch(part); {
	case found != nil && !strings.HasPrefix(part, "*"):
		name, body = found[1], found[2]
	case looksXPath.MatchString(part):
		name = "xpath"
	case quotedText.MatchString(part):
		name = "text"
	}
	switch index, err := strconv.Atoi(body); {
	case layoutPseudo.MatchString(body) || strings.HasPrefix(part, "*") && engine.MatchString(part):
	case name == "css" || name == "xpath":
		return r.chain(p, receiver, name, r.fill(h, body))
	case name == "text":
		pattern, exact := r.textPattern(h, body, true)
		return withExact(r.chain(p, receiver, "text", pattern), exact)
	case name == "id" || strings.HasPrefix(name, "data-test"):
		return r.chain(p, receiver, "css", r.fill(h, "["+name+`="`+strings.Trim(body, `"'`)+`"]`))
	case name == "role":
		return r.roleSelector(p, receiver, h, body)
	case name == "nth" && receiver != nil && err == nil:
		return r.link(receiver, "nth", number(index))
	case name == "nth" && receiver != nil:
		return r.link(receiver, "nth", r.toNumber(r.fill(h, body)))
	case name == "visible" && receiver != nil && body == "true":
		return r.link(receiver, "visible")
	}
	return cannot("seq has no locator like %q", part)
}

func withExact(link *ir.Apply, exact bool) *ir.Apply {
	if exact {
		link.Args = append(link.Args, named("exact", literal(true)))
	}
	return link
}

// textPattern reads the text of a selector: bare, in quotes, or a regex.
func (r *reader) textPattern(h holed, body string, quotesAreExact bool) (pattern ir.Expr, exact bool) {
	if found := quotedText.FindStringSubmatch(body); found != nil {
		return r.fill(h, backslashed.ReplaceAllString(found[1]+found[2], "$1")), found[3] == "s" || quotesAreExact && found[3] != "i"
	}
	if found := regexText.FindStringSubmatch(body); found != nil {
		return r.regex(r.fill(h, found[1]), text(found[2])), false
	}
	return r.fill(h, body), false
}

func (r *reader) roleSelector(p *page, receiver ir.Expr, h holed, body string) ir.Expr {
	role, _, _ := strings.Cut(body, "[")
	options := r.newObject()
	for _, found := range roleProperty.FindAllStringSubmatch(body, -1) {
		switch key, written := plainName(found[1]), strings.TrimSpace(found[2]); key {
		case "name":
			pattern, exact := r.textPattern(h, strings.Replace(written, `" `, `"`, 1), true)
			options.put("name", pattern)
			options.put("exact", literal(exact))
		case "level":
			options.put(key, r.toNumber(r.fill(h, written)))
		default:
			options.put(key, literal(written != "false"))
		}
	}
	return r.byRole(p, receiver, []value{text(strings.TrimSpace(role)), options})
}
