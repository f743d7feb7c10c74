package reader

import (
	"cmp"
	"slices"

	"seq/lang/convert/playwright/internal/table"
	"seq/lang/ir"
	"seq/lang/schema"
)

// locatorReader reads the methods that give a locator, and Playwright's selectors.
type locatorReader struct{ *evaluator }

// chain adds a link to a locator, or starts one on a page.
func (r *locatorReader) chain(p *page, receiver ir.Expr, name string, args ...ir.Expr) *ir.Apply {
	link := apply(receiver, name, args...)
	r.note(link, fact{kind: schema.KindLocator, page: p})
	return link
}

func (r *locatorReader) link(receiver ir.Expr, name string, args ...ir.Expr) ir.Expr {
	return r.chain(r.fact(receiver).page, receiver, name, args...)
}

func (r *locatorReader) first(locator ir.Expr) ir.Expr {
	if _, numbered := isCall(locator, "nth"); numbered {
		return locator
	}
	return r.link(locator, "first")
}

// target gives a locator as a step takes it: as the plain selector, if it is an export of one.
func (r *locatorReader) target(v value) ir.Expr {
	if plain := r.fact(v).plain; plain != nil {
		return plain
	}
	return r.data(v)
}

// finder reads the methods that give a locator.
func (r *locatorReader) finder(p *page, receiver ir.Expr, name string, args []value) (ir.Expr, bool) {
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
		frame := r.chain(p, nil, "frame", r.join(text(`iframe[name="`), r.asText(arg(args, 0)), text(`"]`)))
		r.fact(frame).class, r.fact(frame).absent = foundClass, literal(nil)
		return frame, true
	}
	if receiver == nil {
		return nil, false
	}
	return r.narrow(receiver, name, args)
}

func (r *locatorReader) narrow(receiver ir.Expr, name string, args []value) (ir.Expr, bool) {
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
		return r.onlyRendered(receiver), true
	case "contentFrame":
		return r.link(receiver, "frame"), true
	case "owner":
		r.fact(receiver).class = "element"
		return receiver, true
	case "filter":
		if made, ok := arg(args, 0).(*ir.Apply); ok && r.inExport() {
			made.Receiver = receiver
			return r.note(made, *r.fact(receiver)), true
		}
		return r.filter(receiver, r.options(arg(args, 0))), true
	}
	return nil, false
}

func (r *locatorReader) withOptions(link *ir.Apply, options *object, skip string) ir.Expr {
	builtin := schema.Callable(link.Name.Text, link.Receiver != nil)
	options = r.without(options, strayOptions)
	only(options, builtin.Params.Names()...)
	for _, key := range options.keys {
		e := r.option(options, key)
		if exact, known := constant[bool](e); key == "exact" && known && !exact && !r.inExport() {
			continue
		}
		if e != nil && key != skip {
			link.Args = append(link.Args, named(key, e))
		}
	}
	return link
}

func (r *locatorReader) byText(p *page, receiver ir.Expr, name string, args []value) ir.Expr {
	if isUndefined(arg(args, 0)) {
		cannot("import found no value for the text of %s()", name)
	}
	if attribute := r.testIDAttribute(); name == "testid" && attribute != r.configuredTestID() {
		if r.kind(args[0]) == schema.KindRegex {
			cannot("seq matches only the config's test id by a regex")
		}
		return r.chain(p, receiver, "css", r.join(text("["+attribute+`="`), args[0], text(`"]`)))
	}
	return r.withOptions(r.chain(p, receiver, name, r.data(args[0])), r.options(arg(args, 1)), "")
}

// testIDAttribute gives the attribute that getByTestId reads in this test.
func (r *locatorReader) testIDAttribute() string {
	used, _ := r.test.options.get("testIdAttribute")
	attribute, _ := constant[string](used)
	return cmp.Or(attribute, r.configuredTestID())
}

// configuredTestID gives the attribute that the config sets, and so seq.toml does.
func (r *locatorReader) configuredTestID() string {
	attribute, _ := constant[string](r.configs.setting("testIdAttribute"))
	return cmp.Or(attribute, usualTestID)
}

const usualTestID = "data-testid"

func (r *locatorReader) byRole(p *page, receiver ir.Expr, args []value) ir.Expr {
	options, name := r.options(arg(args, 1)), "role"
	var positional []ir.Expr
	if role, known := constant[string](arg(args, 0)); known && slices.Contains(schema.Roles, role) {
		name = role
	} else {
		positional = append(positional, r.data(arg(args, 0)))
	}
	if accessibleName := r.option(options, "name"); accessibleName != nil {
		positional = append(positional, r.data(accessibleName))
	}
	return r.withOptions(r.chain(p, receiver, name, positional...), options, "name")
}

// strayOptions lists those of a wait that people also give a locator, where Playwright ignores them.
var strayOptions = []string{"state", "timeout"}

var filters = map[string]string{"has": "having", "hasText": "having", "hasNot": "without", "hasNotText": "without"}

func (r *locatorReader) filter(locator ir.Expr, options *object) ir.Expr {
	options = r.without(options, strayOptions)
	only(options, "has", "hasText", "hasNot", "hasNotText", "visible")
	for _, key := range options.keys {
		switch e := r.option(options, key); {
		case e == nil:
		case key != "visible":
			locator = r.link(locator, filters[key], r.data(e))
		case literalIs(e, true):
			locator = r.onlyRendered(locator)
		default:
			locator = r.link(locator, "and", apply(nil, "css", text(":not(:visible)")))
		}
	}
	return locator
}

// onlyRendered keeps the matches that Playwright takes for visible.
func (r *locatorReader) onlyRendered(locator ir.Expr) ir.Expr {
	return r.link(locator, "and", apply(nil, "css", text(":visible")))
}

func withExact(link *ir.Apply, exact bool) *ir.Apply {
	if exact {
		link.Args = append(link.Args, named("exact", literal(true)))
	}
	return link
}
